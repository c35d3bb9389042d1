/* Gives each member of a batch an estimate of its own error, and a finer run if it needs one.
 *
 * The members go through the levels in order, those that are due at a level together. What becomes
 * of one depends on it alone. A verifier can pause between any two launches, and be packed. */
#ifndef TT_ANALYSIS_VERIFY_VERIFIER_H
#define TT_ANALYSIS_VERIFY_VERIFIER_H

#include "analysis/verify/verdict.h"
#include "integrate/integrate.h"

/* How a design's members are verified in a precision. In single, more steps would seldom help. */
static inline tt_verifying tt_verifying_of(const tt_design *design, tt_precision precision)
{
    return design->tolerance > 0 && precision == TT_DOUBLE ? TT_REFINING : TT_MEASURING;
}

/* `executor` is the integrator's. `finer`, which may be NULL, is another in double precision. */
tt_status tt_verifier_open(tt_verifier *verifier, tt_integrator *integrator, tt_verifying mode,
                           tt_executor *executor, tt_executor *finer, tt_error *error);
void tt_verifier_close(tt_verifier *verifier);

/* For the members that the integrator has just started. */
void tt_verifier_start(tt_verifier *verifier);

/* Leaves the results in the integrator's snapshot, with every column of the design. Returns
 * TT_CANCELLED if the poll stops it, and may then be called again. */
tt_status tt_verifier_work(tt_verifier *verifier, tt_poll poll, tt_error *error);

/* The second goes on from the first, once it has been started with the same members. */
tt_status tt_verifier_pack(tt_verifier *verifier, tt_text *bytes, tt_error *error);
tt_status tt_verifier_unpack(tt_verifier *verifier, tt_reader *reader, tt_error *error);

/* A few members that have been verified in one go. Close it whatever has failed. */
typedef struct tt_verified {
    tt_plan plan;
    tt_integrator integrator;
    tt_verifier verifier;
} tt_verified;

tt_status tt_verify(tt_executor *executor, tt_executor *finer, const tt_design *design,
                    const tt_plan *plan, const tt_inputs *inputs, tt_verifying mode,
                    tt_verified *verified, tt_error *error);
void tt_verified_close(tt_verified *verified);

#endif
