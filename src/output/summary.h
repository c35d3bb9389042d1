/* What a run came to. */
#ifndef TT_OUTPUT_SUMMARY_H
#define TT_OUTPUT_SUMMARY_H

#include "output/accuracy.h"
#include "output/snapshot.h"

enum {
    TT_BINS = 64,
    TT_ELLIPSES = 3
};

/* 0.5, 0.95 and 0.99. */
extern const double tt_ellipse_probabilities[TT_ELLIPSES];

/* Of one output, over the members that did not fail. NaN where there are too few of them. Intervals
 * are at 95%, for the distribution that the draws come from, and NaN if there are no draws. */
typedef struct tt_statistic {
    double mean, deviation; /* the deviation divides by n - 1 */
    double min, max;
    uint64_t min_member, max_member; /* the first to have each; UINT64_MAX for none */
    uint64_t count;
    double interval; /* half the mean's */
    double quantiles[TT_MOST_QUANTILES];
    double quantile_errors[TT_MOST_QUANTILES]; /* at most, from the members' exact quantiles */
    double quantile_lows[TT_MOST_QUANTILES], quantile_highs[TT_MOST_QUANTILES];
    double edges[TT_BINS + 1];
    uint64_t histogram[TT_BINS];
    double mean_low, mean_high; /* binomial bounds, if it is only ever 0 or 1; or NaN */
} tt_statistic;

/* Of one output to one draw, each with half its interval. */
typedef struct tt_indices {
    double first, first_interval;
    double total, total_interval;
} tt_indices;

/* Of one check. The bounds are on the share of all the members, of which a failure may be one. */
typedef struct tt_violations {
    uint64_t count, members, failed;
    uint64_t first_member; /* UINT64_MAX for none */
    double low, high;
} tt_violations;

/* How one input differs between a check's violators and the other members that did not fail. */
typedef struct tt_separation {
    double distance;  /* Kolmogorov and Smirnov's; NaN unless there are some of each */
    double statistic; /* Anderson and Darling's, likewise */
    double violators_mean, violators_deviation;
    double mean, deviation; /* of both together */
} tt_separation;

typedef struct tt_ellipse {
    uint64_t count;
    double centre[2];
    double angle; /* of the major axis, from the first output towards the second */
    double semi_major[TT_ELLIPSES], semi_minor[TT_ELLIPSES];
    double inside[TT_ELLIPSES]; /* the share of the members */
    double radius[TT_ELLIPSES]; /* of the circle about the centre that holds each probability */
    double cep, radius_error;
} tt_ellipse;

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
    tt_violations *violations;               /* [check] */
    tt_separation *separations;              /* [check][input column] */
    tt_ellipse ellipse;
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
    size_t length;         /* 0 stands for the design's count of quantiles */
    bool optional;         /* JSON leaves out a NaN, and an older file may lack it */
} tt_field;

static inline size_t tt_field_length(const tt_field *field, const tt_design *design)
{
    return field->length > 0 ? field->length : design->quantile_count;
}

/* Of the structs above. Each ends in one with no name. */
extern const tt_field tt_statistic_fields[], tt_index_fields[], tt_violation_fields[],
    tt_separation_fields[], tt_ellipse_fields[];

#endif
