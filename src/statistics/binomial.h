/* Exact bounds on a share, by Clopper and Pearson (1934). */
#ifndef TT_STATISTICS_BINOMIAL_H
#define TT_STATISTICS_BINOMIAL_H

#include "study/design.h"

/* The ends of the two-sided 95% interval, where `count` of so many members have some property.
 * Members that share their draws are worth one trial together. */
double tt_share_low(const tt_design *design, uint64_t count, uint64_t members);
double tt_share_high(const tt_design *design, uint64_t count, uint64_t members);

#endif
