/* How each member is integrated. With its inputs and the kernel, this settles its result. */
#ifndef TT_HOST_PLAN_H
#define TT_HOST_PLAN_H

#include "kernels/program.h"

#include <stdbool.h>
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

static inline size_t tt_number_bytes(tt_precision precision)
{
    return precision == TT_DOUBLE ? sizeof(double) : sizeof(float);
}

static inline double tt_number_at(const void *row, size_t index, tt_precision precision)
{
    return precision == TT_DOUBLE ? ((const double *)row)[index]
                                  : (double)((const float *)row)[index];
}

typedef struct tt_plan {
    double duration;
    double step; /* duration / steps */
    uint64_t steps;
    const tt_program *program; /* what to record and when to stop; or NULL */
} tt_plan;

static inline bool tt_plan_stops(const tt_plan *plan)
{
    return plan->program && plan->program->signal_count > plan->program->record_count;
}

#endif
