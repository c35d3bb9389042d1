/* How often each check is violated, and which inputs set its violators apart. They are ranked by
 * the two-sample statistic of Anderson and Darling, which weighs the tails. So it finds the cause
 * of a few violations, even an input that is at fault at both its ends. */
#ifndef TT_STATISTICS_CHECKS_H
#define TT_STATISTICS_CHECKS_H

#include "output/summary.h"
#include "statistics/set.h"

/* The sets have the varying inputs: first of all that did not fail, then of each check's violators.
 */
static inline size_t tt_check_set_count(const tt_design *design)
{
    return design->check_count > 0 ? 1 + design->check_count : 0;
}

tt_status tt_checks_add(tt_statistics_set *sets, const tt_design *design,
                        const tt_snapshot *snapshot, const bool *counted, tt_error *error);

/* The summary already has its counts and its outputs' statistics. */
tt_status tt_infer_checks(const tt_statistics_set *sets, tt_summary *summary, tt_error *error);

#endif
