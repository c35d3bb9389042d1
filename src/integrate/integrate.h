/* Some members, by a plan, read at some times. The pilot, the error estimate, `converge`,
 * `linearize` and `replay` all integrate through this. */
#ifndef TT_INTEGRATE_INTEGRATE_H
#define TT_INTEGRATE_INTEGRATE_H

#include "integrate/integrator.h"

/* Of members that make one batch. They need not be any of the design's own. */
typedef struct tt_inputs {
    uint64_t first; /* the number that their snapshots bear */
    size_t count;
    double **columns; /* one for each of the model's inputs */
} tt_inputs;

/* The design's members from `first`, in the arena. */
tt_status tt_inputs_of(const tt_design *design, uint64_t first, size_t count, tt_arena *arena,
                       tt_inputs *inputs, tt_error *error);

/* Gets the snapshot at each time in turn, which lasts until it returns. */
typedef struct tt_observer {
    tt_status (*observe)(void *context, uint64_t index, const tt_snapshot *snapshot,
                         tt_error *error);
    void *context;
} tt_observer;

tt_status tt_integrate(tt_executor *executor, const tt_design *design, const tt_plan *plan,
                       const tt_inputs *inputs, tt_times times, tt_observer observer,
                       tt_error *error);

/* The same, keeping the snapshots in `kept[0 .. times.count)`, with their numbers in the arena and
 * no inputs. */
tt_status tt_integrate_into(tt_executor *executor, const tt_design *design, const tt_plan *plan,
                            const tt_inputs *inputs, tt_times times, tt_arena *arena,
                            tt_snapshot *kept, tt_error *error);

#endif
