/* Sobol indices, from the members (A), a second set of draws (B), and for each drawn input the
 * members with that one input taken from the second set (M).
 *
 * By Jansen (1999), with V = E (A - B)^2, the total index is E (A - M)^2 / V, and the first-order
 * one is 1 - E (B - M)^2 / V = E (M - A)(2B - A - M) / V. Only differences enter, so a large mean
 * costs no digits, and an input with no effect gets exactly 0. */
#ifndef TT_STATISTICS_SENSITIVITY_H
#define TT_STATISTICS_SENSITIVITY_H

#include "output/summary.h"
#include "statistics/tree.h"

/* Of each sample: A, B, and then each M. */
static inline size_t tt_sensitivity_runs(const tt_design *design)
{
    return design->sensitive_count > 0 ? 2 + design->draw_count : 0;
}

/* The columns whose means those are. */
static inline size_t tt_contrast_count(const tt_design *design)
{
    return design->sensitive_count * (1 + 2 * design->draw_count);
}

/* `values` is [run][sensitive output][sample], with NaN where a run failed. Such a sample is left
 * out altogether. */
tt_status tt_contrasts_add(tt_tree *contrasts, const tt_design *design, uint64_t first,
                           size_t count, const double *values, tt_error *error);

tt_status tt_infer_indices(const tt_tree *contrasts, tt_summary *summary, tt_error *error);

#endif
