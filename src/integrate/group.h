/* A batch that holds a design's members, and reads out as the design's columns. */
#ifndef TT_INTEGRATE_GROUP_H
#define TT_INTEGRATE_GROUP_H

#include "host/batch.h"
#include "output/chunk.h"

typedef struct tt_group {
    const tt_design *design;
    tt_batch *batch;

    double **outputs;
    tt_chunk chunk; /* the members in hand, as of the last look */
    tt_arena arena;
} tt_group;

/* Of one of the design's outputs. */
tt_column_source tt_column_source_of(const tt_design *design, size_t index);

/* Close it even if this fails. */
tt_status tt_group_open(tt_group *group, const tt_design *design, tt_device_kernel *integrator,
                        size_t capacity, tt_error *error);
void tt_group_close(tt_group *group);

/* Samples the inputs of `count` members from `first`, into the group's lanes from `lane`. */
tt_status tt_group_sample(tt_group *group, size_t lane, uint64_t first, size_t count,
                          tt_error *error);

/* The same into any columns, by tt_design_inputs or its like. */
typedef tt_status tt_inputs_fn(const tt_design *design, uint64_t first, size_t count,
                               double *const *inputs, tt_error *error);
tt_status tt_sample_in_parallel(const tt_design *design, tt_inputs_fn *sample, uint64_t first,
                                size_t count, double *const *inputs, size_t lane, tt_error *error);

/* Starts the first `count` lanes. `first` is only the number that the chunk bears. */
tt_status tt_group_start(tt_group *group, uint64_t first, size_t count, tt_error *error);

/* Goes on to a moment, and fills the chunk. A member that has ended gives its own last time. */
tt_status tt_group_look(tt_group *group, tt_moment moment, tt_poll poll, tt_error *error);

/* Copies the statuses and outputs of the last look. */
tt_status tt_group_keep(const tt_group *group, tt_arena *arena, tt_chunk *kept, tt_error *error);

static inline tt_moment tt_last_moment(const tt_plan *plan)
{
    return (tt_moment){.time = plan->duration, .step = plan->steps};
}

#endif
