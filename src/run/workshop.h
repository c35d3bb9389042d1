/* What a stint works with, and where its work goes. */
#ifndef TT_RUN_WORKSHOP_H
#define TT_RUN_WORKSHOP_H

#include "integrate/group.h"
#include "integrate/job.h"
#include "run/employer.h"

typedef struct tt_workshop {
    const tt_assignment *assignment;
    tt_device_kernel *integrator;
    tt_job *job;
    tt_employer *employer;
    tt_accumulator *accumulator;
    tt_writer *const *writers; /* take the results directly, if there is no journal */
    size_t writer_count;
    tt_error *warning; /* for the caller's thread to pass on; or NULL */
} tt_workshop;

#endif
