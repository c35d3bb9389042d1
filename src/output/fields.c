#include "output/summary.h"

#define NUMBER(field) offsetof(tt_statistic, field), false, NULL, 1
#define COUNT(field) offsetof(tt_statistic, field), true, NULL, 1
#define QUANTILES(field) offsetof(tt_statistic, field), false, "probability", TT_QUANTILES
#define INDEX(field) offsetof(tt_indices, field), false, NULL, 1

const tt_field tt_statistic_fields[] = {
    {"n", "members that are counted", COUNT(count)},
    {"mean", "mean over the members that did not fail", NUMBER(mean)},
    {"mean_interval", "half the width of the mean's 95% interval", NUMBER(interval)},
    {"std", "standard deviation, dividing by n - 1", NUMBER(deviation)},
    {"min", "least value", NUMBER(min)},
    {"max", "greatest value", NUMBER(max)},
    {"min_member", "first member with the least value, or -1", COUNT(min_member)},
    {"max_member", "first member with the greatest value, or -1", COUNT(max_member)},
    {"quantiles", "quantile", QUANTILES(quantiles)},
    {"quantile_error", "bound on its distance from the members' exact quantile",
     QUANTILES(quantile_errors)},
    {"quantile_low", "lower end of the quantile's 95% interval", QUANTILES(quantile_lows)},
    {"quantile_high", "upper end of the quantile's 95% interval", QUANTILES(quantile_highs)},
    {"edges", "edge of a bin", offsetof(tt_statistic, edges), false, "edge", TT_BINS + 1},
    {"histogram", "members in the bin", offsetof(tt_statistic, histogram), true, "bin", TT_BINS},
    {0},
};

const tt_field tt_index_fields[] = {
    {"first_order", "first-order Sobol index", INDEX(first)},
    {"first_order_interval", "half the width of its 95% interval", INDEX(first_interval)},
    {"total", "total Sobol index", INDEX(total)},
    {"total_interval", "half the width of its 95% interval", INDEX(total_interval)},
    {0},
};
