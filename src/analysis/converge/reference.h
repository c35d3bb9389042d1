/* The run that stands in for the true motion, and how far it can be trusted. */
#ifndef TT_ANALYSIS_CONVERGE_REFERENCE_H
#define TT_ANALYSIS_CONVERGE_REFERENCE_H

#include "analysis/converge/member_run.h"
#include "analysis/discrepancy.h"

/* A reference that may be further out than this tells nothing. */
#define TT_MOST_UNCERTAINTY 0.01

/* Its uncertainty is its largest difference so far from a run at twice its step, or infinity where
 * they cannot be compared. That is nearly the other run's whole error, so it errs on the high side.
 */
typedef struct tt_reference {
    tt_member_run run;
    tt_scales scales;
    double *uncertainties; /* at each time */
    double end_uncertainty;
    bool converged; /* a finer step would be no better */
} tt_reference;

/* Halves the study's step until that no longer helps, at least once and at most `most_halvings`
 * times. */
tt_status tt_reference_find(const tt_test_member *member, tt_executor *executor, int most_halvings,
                            tt_reference *reference, tt_error *error);

/* How many times, from the start, have an uncertainty no larger than `most`. */
size_t tt_reference_reach(const tt_reference *reference, double most);

#endif
