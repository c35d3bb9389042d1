/* A tangent always has a value, even at a kink or a jump, or where chaos has magnified rounding
 * until it belongs to some other motion. In each case the nearest neighbours disagree with it. */
#include "analysis/linearize/derivative.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

/* The relative error of a good derivative. */
#define MOST_ERROR 1e-3
/* Of an output's size. A change of less, for an input's whole scale, may be called none; and one of
 * more between neighbours, beyond what their slopes explain, is a jump. */
#define NEGLIGIBLE 1e-7

const char *tt_reliability_name(tt_reliability reliability)
{
    static const char *const names[TT_RELIABILITIES] = {"ok",        "zero", "step",  "kink",
                                                        "unsettled", "edge", "failed"};
    return names[reliability];
}

double tt_negligible_derivative(const tt_neighbourhood *n)
{
    return NEGLIGIBLE * n->size / n->scale;
}

/* NaN if any is. */
static double spread_of_slopes(const tt_neighbourhood *n)
{
    double spread = 0;
    for (int k = TT_ABOVE; k < TT_NEIGHBOURHOOD; k++) {
        const double difference = fabs(n->slopes[k] - n->slopes[TT_NOMINAL]);
        spread = difference > spread || isnan(difference) ? difference : spread;
    }
    return spread;
}

static bool jumps(const tt_neighbourhood *n, double steepest)
{
    const double change = fabs(n->values[TT_ABOVE] - n->values[TT_BELOW]);
    return !(change <= 4 * n->gap * steepest + NEGLIGIBLE * n->size);
}

/* Each side has a slope of its own. */
static bool is_kink(const tt_neighbourhood *n)
{
    const double *slopes = n->slopes;
    const double within = fabs(slopes[TT_FURTHER_ABOVE] - slopes[TT_ABOVE]) +
                          fabs(slopes[TT_FURTHER_BELOW] - slopes[TT_BELOW]);
    return within < MOST_ERROR * fabs(slopes[TT_ABOVE] - slopes[TT_BELOW]);
}

tt_derivative tt_derivative_judge(const tt_neighbourhood *n)
{
    const double value = n->slopes[TT_NOMINAL];
    const double rounding = DBL_EPSILON * sqrt(n->steps);
    tt_derivative found = {value, spread_of_slopes(n) + rounding * fabs(value), NAN,
                           TT_DERIVATIVE_GOOD};
    const bool is_resolved =
        found.error < MOST_ERROR * fabs(value) && fabs(value) > 16 * rounding * n->size / n->scale;
    if (!isfinite(value))
        found.reliability = TT_DERIVATIVE_FAILED;
    else if (jumps(n, fabs(value) + found.error))
        found.reliability = TT_DERIVATIVE_UNSETTLED;
    else if (!is_resolved && fabs(value) + found.error <= tt_negligible_derivative(n))
        found.reliability = TT_DERIVATIVE_ZERO;
    else if (!is_resolved)
        found.reliability = is_kink(n) ? TT_DERIVATIVE_KINK : TT_DERIVATIVE_UNSETTLED;
    return found;
}
