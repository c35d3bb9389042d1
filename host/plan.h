/* How each member is integrated. With its inputs and the kernel, this settles its result. */
#ifndef TT_HOST_PLAN_H
#define TT_HOST_PLAN_H

#include <stddef.h>
#include <stdint.h>

typedef enum tt_precision {
    TT_DOUBLE,
    TT_FLOAT,
    TT_PRECISIONS
} tt_precision;

static inline const char *tt_precision_name(tt_precision precision)
{
    return precision == TT_DOUBLE ? "double" : "single";
}

typedef struct tt_plan {
    double duration;
    double step; /* duration / steps */
    uint64_t steps;
    uint64_t extremes; /* a bit for each of the model's quantities whose min or max is recorded */
    uint64_t moments;  /* the same for mean and std */
} tt_plan;

typedef enum tt_record_kind {
    TT_RECORD_MIN,
    TT_RECORD_MAX,
    TT_RECORD_MEAN,
    TT_RECORD_STD
} tt_record_kind;

#endif
