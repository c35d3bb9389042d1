/* What a batch needs to know of a plan. With its inputs and the kernel, this settles its result. */
#ifndef TT_HOST_STEPPING_H
#define TT_HOST_STEPPING_H

#include "host/routines.h"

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

typedef struct tt_stepping {
    double duration;
    double step; /* duration / steps */
    uint64_t steps;
    const tt_program *program; /* what to monitor; or NULL */
    bool own_clocks;           /* members will be started with those */
    size_t extra_inputs;       /* after the kernel's own, which only a program reads */
    bool saves_firings;        /* if the program has any */
    /* For an adaptive kernel, as in tt_launch. With any bits, `step` is only the longest. */
    int tolerance_bits;
    uint64_t most_steps;
} tt_stepping;

static inline bool tt_stepping_has_triggers(const tt_stepping *stepping)
{
    return stepping->program && stepping->program->trigger_count > 0;
}

static inline bool tt_stepping_stops(const tt_stepping *stepping)
{
    for (int k = 0; stepping->program && k < stepping->program->trigger_count; k++)
        if (stepping->program->trigger[k].stops)
            return true;
    return false;
}

#endif
