/* Where a job integrates: its target, with the kernels of the methods that it has run. Above host/,
 * only this opens a back end or asks what kind it is. */
#ifndef TT_INTEGRATE_EXECUTOR_H
#define TT_INTEGRATE_EXECUTOR_H

#include "integrate/job.h"

enum {
    TT_MOST_KERNELS = 16 /* more than any model has methods */
};

/* It serves one design. Give it a job and a target, and close it when done. */
typedef struct tt_executor {
    tt_job *job;
    tt_target target;
    double work;   /* of the whole run in nanoseconds, if it is for one */
    double weight; /* what a call of tt_integrate counts as in the job's progress, in members */

    const tt_target
        *fallback; /* serves, in double precision, if the target has no compiler; or NULL */
    struct tt_compiled_kernel *kernel; /* the latest to be asked for */
    struct {
        const tt_method *method;
        struct tt_compiled_kernel *kernel;
    } loaded[TT_MOST_KERNELS];
    size_t loaded_count;
} tt_executor;

/* For a few members in double precision, which has the same bits everywhere: the CPU, or if that
 * has no compiler for the model, the device that `chosen` names. */
tt_executor tt_executor_in_double(tt_job *job, const tt_target *chosen);

/* Readies the method's kernel. Integrating does so too. */
tt_status tt_executor_load(tt_executor *executor, const tt_design *design, const tt_method *method,
                           tt_error *error);

/* It may be used again. */
void tt_executor_close(tt_executor *executor);

/* Whether it is an accelerator, which a few members would leave idle. */
bool tt_executor_is_device(const tt_executor *executor);

/* ---- Once it has been loaded ---- */

/* Another, in double precision: on the same device if that has it. */
tt_executor tt_executor_doubled(const tt_executor *executor);

/* As many members as keep it busy and fit its memory, in multiples of `unit`. `resident` says that
 * they will stay on the device if they can. */
size_t tt_executor_batch_size(const tt_executor *executor, const tt_design *design,
                              const tt_plan *plan, size_t unit, bool resident);

/* Fills the summary's back end, device and precision. */
void tt_executor_describe(const tt_executor *executor, tt_summary *summary);

#endif
