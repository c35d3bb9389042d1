/* What a run came to. */
#ifndef TT_OUTPUT_SUMMARY_H
#define TT_OUTPUT_SUMMARY_H

#include "output/accuracy.h"
#include "output/snapshot.h"

enum {
    TT_QUANTILES = 13,
    TT_MEDIAN = TT_QUANTILES / 2,
    TT_BINS = 64
};

/* From 0.001 to 0.999. */
extern const double tt_probabilities[TT_QUANTILES];

/* Of one output, over the members that did not fail. NaN where there are too few of them. Intervals
 * are at 95%, for the distribution that the draws come from, and NaN if there are no draws. */
typedef struct tt_statistic {
    double mean, deviation; /* the deviation divides by n - 1 */
    double min, max;
    uint64_t min_member, max_member; /* the first to have each; UINT64_MAX for none */
    uint64_t count;
    double interval; /* half the mean's */
    double quantiles[TT_QUANTILES];
    double quantile_errors[TT_QUANTILES]; /* at most, from the members' exact quantiles */
    double quantile_lows[TT_QUANTILES], quantile_highs[TT_QUANTILES];
    double edges[TT_BINS + 1];
    uint64_t histogram[TT_BINS];
} tt_statistic;

/* Of one output to one draw, each with half its interval. */
typedef struct tt_indices {
    double first, first_interval;
    double total, total_interval;
} tt_indices;

/* Which of `count` parts of an ensemble. A count of 0 is the whole, and not a shard. */
typedef struct tt_shard {
    uint64_t index, count;
} tt_shard;

struct tt_summary {
    tt_design *design; /* owned */
    tt_plan plan;
    int arithmetic_version; /* under which the run was begun */
    uint64_t fingerprint;   /* of all that settles the results */
    tt_shard shard;

    uint64_t counts[TT_MEMBER_STATUSES];
    uint64_t first_with[TT_MEMBER_STATUSES]; /* the first member with each status, if any has it */
    tt_cause cause;                          /* of the first that is unresolved */
    tt_statistic *statistics;                /* one for each of the design's outputs */
    double *covariance;                      /* [output][output] */
    tt_statistic *over_time;                 /* [save time][quantity]; or NULL */
    tt_indices *indices;                     /* [sensitive output][draw] */
    uint64_t sensitivity_samples;            /* those of which no run failed */
    tt_accuracy accuracy;

    char backend[16]; /* "cpu" or "opencl" */
    char device[192]; /* "AVX2, 2 threads", or an OpenCL device's name */
    tt_precision precision;
    double seconds;

    char *text, *json;
    tt_arena arena;
};

/* Save times x quantities. Each takes some kilobytes of memory. */
#define TT_MOST_CELLS_OVER_TIME ((uint64_t)1 << 16)

/* In a netCDF result. */
static inline bool tt_has_statistics_over_time(const tt_design *design, const tt_plan *plan)
{
    return design->save.count > 0 && design->members > 1 &&
           plan->save_times.count * design->model->variable_count <= TT_MOST_CELLS_OVER_TIME;
}

/* Fewer than the design's in a shard. */
uint64_t tt_summary_members(const tt_summary *summary);

/* Takes the design, even if it fails. The plan starts as the design's own, and all else at zero. */
tt_status tt_summary_create(tt_design *design, tt_summary **summary, tt_error *error);

/* Composes `text` and `json` from the other fields. */
tt_status tt_summary_compose(tt_summary *summary, tt_error *error);

void tt_summary_write_text(const tt_summary *summary, tt_text *text);
void tt_summary_write_json(const tt_summary *summary, tt_text *text);

/* The fields of statistics and indices: the one table behind netCDF variables and JSON keys. */

/* A double or a 64-bit count in a struct, or an array of them. */
typedef struct tt_field {
    const char *name, *meaning;
    size_t offset;
    bool is_count;
    const char *dimension; /* of an array; or NULL */
    size_t length;
} tt_field;

/* Of tt_statistic and of tt_indices. Each ends in one with no name. */
extern const tt_field tt_statistic_fields[], tt_index_fields[];

#endif
