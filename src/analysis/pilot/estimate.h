/* The error of a run's results, estimated on the sample by Richardson's method. */
#ifndef TT_ANALYSIS_PILOT_ESTIMATE_H
#define TT_ANALYSIS_PILOT_ESTIMATE_H

#include "analysis/pilot/trial.h"

/* For a run on `backend`, as `chosen` describes it. */
tt_status tt_estimate(const tt_design *design, const tt_target *chosen,
                      tt_device_kernel *integrator, tt_job *job, tt_accuracy *accuracy,
                      tt_error *error);

/* The errors of the sample's `results`, as their differences from a better run times `factor`. */
tt_accuracy tt_accuracy_of(const tt_sample *sample, const tt_chunk *results, const tt_trial *better,
                           double factor);

/* By how much the error of a run exceeds its difference from one with twice the steps. */
static inline double tt_richardson_factor(const tt_method *method)
{
    return 1 + 1 / (double)((1 << method->order) - 1);
}

#endif
