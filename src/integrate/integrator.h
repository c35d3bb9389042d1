/* A batch of a design's members on their way through a plan, read as the design's columns. It can
 * stop and go on at any time, which a run needs; all else goes through tt_integrate. */
#ifndef TT_INTEGRATE_INTEGRATOR_H
#define TT_INTEGRATE_INTEGRATOR_H

#include "host/batch.h"
#include "integrate/executor.h"
#include "output/snapshot.h"

typedef struct tt_integrator {
    const tt_design *design;
    const tt_plan *plan;
    size_t capacity;
    size_t firing_columns; /* of the snapshot, which are filled at the end of the plan */
    tt_batch *batch;
    tt_snapshot snapshot; /* as of the last reading; its inputs are the caller's to fill */
    /* Only where members have clocks of their own. */
    tt_member_clock *clocks;
    tt_own_clock *batch_clocks;
    tt_own_goal *goals;
    double *progress; /* the snapshot's `time` */
    tt_arena arena;
} tt_integrator;

/* Close it even if this fails. */
tt_status tt_integrator_open_saving(tt_integrator *integrator, tt_executor *executor,
                                    const tt_design *design, const tt_plan *plan, size_t capacity,
                                    bool saves_firings, tt_error *error);

static inline tt_status tt_integrator_open(tt_integrator *integrator, tt_executor *executor,
                                           const tt_design *design, const tt_plan *plan,
                                           size_t capacity, tt_error *error)
{
    return tt_integrator_open_saving(integrator, executor, design, plan, capacity, false, error);
}

void tt_integrator_close(tt_integrator *integrator);

/* Starts the first `count` lanes. `first` is only the number that the snapshot bears. */
tt_status tt_integrator_start(tt_integrator *integrator, uint64_t first, size_t count,
                              tt_error *error);

/* The same for some of another's members, which are given by their lanes there. */
tt_status tt_integrator_start_from(tt_integrator *integrator, const tt_snapshot *other,
                                   const size_t *chosen, size_t count, tt_error *error);

/* Returns TT_CANCELLED if the poll stops it, and may then be called again. */
tt_status tt_integrator_advance(tt_integrator *integrator, tt_instant until, tt_poll poll,
                                tt_error *error);

/* Fills the snapshot, for the instant that it has advanced to. This changes no later result. */
tt_status tt_integrator_read(tt_integrator *integrator, tt_instant now, tt_error *error);

/* The same but cheaper: it fills only the statuses, and points at a column for each of the saved
 * quantities. */
tt_status tt_integrator_read_quantities(tt_integrator *integrator, double **quantities,
                                        tt_error *error);

/* From a time in the snapshot's `time` to the seconds for which a member has run by then. */
static inline double tt_elapsed(const tt_integrator *integrator, size_t lane, double time)
{
    const double whole = integrator->plan->duration;
    const double own = integrator->clocks ? integrator->clocks[lane].duration : whole;
    return own == whole ? time : own * (time / whole);
}

/* Where a batch has one of the design's outputs. */
tt_column_source tt_column_source_of(const tt_design *design, size_t index);

/* Where it has a tt_cause, if the design has a program. The discrete variables follow. */
static inline size_t tt_cause_output(const tt_design *design)
{
    return TT_OUT_MODEL + design->model->variable_count + (size_t)design->program->record_count;
}

/* Calls tt_design_inputs or its like on every thread, for the columns' lanes from `lane`. */
typedef tt_status tt_inputs_fn(const tt_design *design, uint64_t first, size_t count,
                               double *const *inputs, tt_error *error);
tt_status tt_fill_inputs(const tt_design *design, tt_inputs_fn *fill, uint64_t first, size_t count,
                         double *const *inputs, size_t lane, tt_error *error);

#endif
