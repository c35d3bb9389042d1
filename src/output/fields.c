#include "output/summary.h"

#define SCALAR(type, field) offsetof(type, field), .length = 1
#define WHOLE(type, field) SCALAR(type, field), .is_count = true
#define NUMBER(field) SCALAR(tt_statistic, field)
#define COUNT(field) WHOLE(tt_statistic, field)
#define QUANTILES(field) offsetof(tt_statistic, field), .dimension = "probability"
#define INDEX(field) SCALAR(tt_indices, field)
#define LEVELS(field) offsetof(tt_ellipse, field), .dimension = "probability", .length = TT_ELLIPSES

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
    {"edges", "edge of a bin", offsetof(tt_statistic, edges), .dimension = "edge",
     .length = TT_BINS + 1},
    {"histogram", "members in the bin", offsetof(tt_statistic, histogram), true, "bin",
     .length = TT_BINS},
    {"mean_low", "lower binomial 95% bound, if it is only ever 0 or 1", NUMBER(mean_low),
     .optional = true},
    {"mean_high", "upper binomial 95% bound, if it is only ever 0 or 1", NUMBER(mean_high),
     .optional = true},
    {0},
};

const tt_field tt_index_fields[] = {
    {"first_order", "first-order Sobol index", INDEX(first)},
    {"first_order_interval", "half the width of its 95% interval", INDEX(first_interval)},
    {"total", "total Sobol index", INDEX(total)},
    {"total_interval", "half the width of its 95% interval", INDEX(total_interval)},
    {0},
};

const tt_field tt_violation_fields[] = {
    {"violations", "members that violate the check", WHOLE(tt_violations, count)},
    {"n", "members, with those that failed", WHOLE(tt_violations, members)},
    {"failed", "members that failed, and so may violate it", WHOLE(tt_violations, failed)},
    {"first_member", "first member that violates it, or -1", WHOLE(tt_violations, first_member)},
    {"low", "lower 95% bound on the share that violates it", SCALAR(tt_violations, low)},
    {"high", "upper 95% bound on the share that violates it", SCALAR(tt_violations, high)},
    {0},
};

const tt_field tt_separation_fields[] = {
    {"distance", "Kolmogorov-Smirnov distance between violators and the rest",
     SCALAR(tt_separation, distance)},
    {"anderson_darling", "their Anderson-Darling statistic", SCALAR(tt_separation, statistic)},
    {"violators_mean", "mean over the violators", SCALAR(tt_separation, violators_mean)},
    {"violators_std", "their standard deviation", SCALAR(tt_separation, violators_deviation)},
    {"mean", "mean over the members that did not fail", SCALAR(tt_separation, mean)},
    {"std", "their standard deviation", SCALAR(tt_separation, deviation)},
    {0},
};

const tt_field tt_ellipse_fields[] = {
    {"n", "members that have both outputs", WHOLE(tt_ellipse, count)},
    {"centre", "mean", offsetof(tt_ellipse, centre), .dimension = "output", .length = 2},
    {"angle", "radians from the first output's axis to the major axis", SCALAR(tt_ellipse, angle)},
    {"semi_major", "longer semi-axis, for a normal distribution", LEVELS(semi_major)},
    {"semi_minor", "shorter semi-axis, for a normal distribution", LEVELS(semi_minor)},
    {"inside", "share of the members inside the ellipse", LEVELS(inside)},
    {"radius", "quantile of the members' distance from the centre", LEVELS(radius)},
    {"cep", "median of the members' distance from the centre", SCALAR(tt_ellipse, cep)},
    {"radius_error", "bound on the error of binning in radius and cep",
     SCALAR(tt_ellipse, radius_error)},
    {0},
};
