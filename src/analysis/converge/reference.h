/* The run that stands in for the true motion, and how far it can be trusted. */
#ifndef TT_ANALYSIS_CONVERGE_REFERENCE_H
#define TT_ANALYSIS_CONVERGE_REFERENCE_H

#include "analysis/converge/course.h"
#include "analysis/discrepancy.h"

/* A reference that may be further out than this tells nothing. */
#define TT_MOST_DOUBT 0.01

/* Its doubt is its largest difference so far from a run at twice its step, or infinity where they
 * cannot be compared. That is nearly the other run's whole error, so it errs on the high side. */
typedef struct tt_reference {
    tt_course course;
    tt_scales scales;
    double *doubts; /* at each look */
    double end_doubt;
    bool settled; /* a finer step would be no better */
} tt_reference;

/* The variational method of highest order that can serve the design. */
const tt_method *tt_reference_method(const tt_design *design);

/* Halves the study's step until that no longer helps, at least once and at most `most_halvings`
 * times. */
tt_status tt_reference_find(const tt_runner *runner, int most_halvings, tt_reference *reference,
                            tt_error *error);

/* How many looks, from the start, have a doubt no larger than `most`. */
size_t tt_reference_reach(const tt_reference *reference, double most);

#endif
