/* One run of the sample, kept at times that all its runs share. */
#ifndef TT_ANALYSIS_PILOT_TRIAL_H
#define TT_ANALYSIS_PILOT_TRIAL_H

#include "analysis/discrepancy.h"
#include "analysis/pilot/sample.h"

enum {
    TT_LOOKS = 16,
    TT_END = TT_LOOKS - 1
};

/* A method, and the back end that runs it. */
typedef struct tt_stepper {
    const tt_method *method;
    tt_device_kernel *integrator;
} tt_stepper;

typedef struct tt_trial {
    const tt_method *method;
    uint64_t steps;
    tt_chunk looks[TT_LOOKS];
    tt_scales scales;
} tt_trial;

/* Each member's largest error up to each look. It is infinite at the end if the member failed in
 * either run, or stopped in only one. */
typedef struct tt_gaps {
    double at[TT_LOOKS][TT_MOST_SAMPLED];
} tt_gaps;

/* In double precision, which has the same bits everywhere: on the CPU, or if that has no compiler
 * for the model, on the OpenCL device that `chosen` names. The caller closes the back end. */
tt_status tt_stepper_open(const tt_sample *sample, const tt_target *chosen, const tt_method *method,
                          tt_stepper *stepper, tt_error *error);

tt_status tt_trial_run(tt_sample *sample, tt_stepper stepper, uint64_t steps, tt_trial *trial,
                       tt_error *error);

/* The same with the last bit of the step changed, so that it differs by its rounding alone. */
tt_status tt_trial_run_twin(tt_sample *sample, tt_stepper stepper, uint64_t steps, tt_trial *trial,
                            tt_error *error);

void tt_trial_compare(const tt_trial *run, const tt_trial *better, tt_gaps *gaps);

/* Runs that are further apart than this have parted, and their difference measures nothing. */
#define TT_PARTED 0.1

/* About twice as many, but sharing no factor. Steps that nest would all put a jump in the loads at
 * the same wrong time, and so agree. */
static inline uint64_t tt_finer_steps(uint64_t steps)
{
    return 2 * steps + 1 + steps % 2;
}

/* In nanoseconds, by the table of costs. */
double tt_trial_cost(const tt_sample *sample, const tt_method *method, double steps);

static inline bool tt_trial_failed(const tt_trial *trial, size_t member)
{
    return tt_member_failed((tt_member_status)trial->looks[TT_END].status[member]);
}

#endif
