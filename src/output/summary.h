/* What a run came to. */
#ifndef TT_OUTPUT_SUMMARY_H
#define TT_OUTPUT_SUMMARY_H

#include "output/accuracy.h"
#include "output/chunk.h"

/* Of one output, over the members that did not fail. NaN where there are too few of them. */
typedef struct tt_statistic {
    double mean, deviation; /* the deviation divides by n - 1 */
    double min, max;
    uint64_t min_member, max_member; /* the first to have each */
} tt_statistic;

struct tt_summary {
    tt_design *design; /* owned */
    uint64_t counts[TT_MEMBER_STATUSES];
    uint64_t first_with[TT_MEMBER_STATUSES]; /* the first member with each status, if any has it */
    tt_statistic *statistics;                /* one for each of the design's outputs */

    tt_accuracy accuracy;

    char backend[16]; /* "cpu" or "opencl" */
    char device[160]; /* "AVX2, 2 threads", or an OpenCL device's name */
    tt_precision precision;
    double seconds;

    char *text;
};

/* Takes the design, even if it fails. All else starts at zero. */
tt_status tt_summary_create(tt_design *design, tt_summary **summary, tt_error *error);

/* Composes `text` from the other fields. */
tt_status tt_summary_compose(tt_summary *summary, tt_error *error);

#endif
