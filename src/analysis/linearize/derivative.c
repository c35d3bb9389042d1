/* Large perturbations meet curvature and small ones rounding, and an unstable motion can move the
 * gap between them by many powers of ten. So every level is extrapolated, and its error judged by
 * the finer levels. Large perturbations can also agree on a wrong answer, as when the output
 * saturates; so the search starts from the finest, and takes a coarser level only if it agrees with
 * the best so far.
 */
#include "analysis/linearize/derivative.h"

#include <float.h>
#include <math.h>

enum {
    ESTIMATES = TT_PERTURBATIONS - 1,
    NEIGHBOURS = 3
};

/* The relative error of a good derivative. */
#define MOST_ERROR 1e-3

const char *tt_reliability_name(tt_reliability reliability)
{
    static const char *const names[TT_RELIABILITIES] = {"ok",        "zero", "step",  "kink",
                                                        "unsettled", "edge", "failed"};
    return names[reliability];
}

static double rounding(const tt_stencil *d, int level)
{
    const double size = fmax(d->size, fmax(fabs(d->above[level]), fabs(d->below[level])));
    return 2 * DBL_EPSILON * size / d->perturbations[level];
}

/* NaN if the level or one of its finer neighbours is of no use. */
static double error_at(const tt_stencil *d, const double *estimates, int level)
{
    double spread = 0;
    for (int k = 1; k <= NEIGHBOURS; k++) {
        const double difference = fabs(estimates[level] - estimates[level + k]);
        if (!isfinite(difference))
            return NAN;
        spread = fmax(spread, k == NEIGHBOURS ? difference / TT_PERTURBATION_RATIO : difference);
    }
    return spread + rounding(d, level + 1);
}

static tt_derivative best_estimate(const tt_stencil *d, const double *estimates)
{
    tt_derivative best = {NAN, HUGE_VAL, NAN, TT_DERIVATIVE_FAILED};
    double leeway = HUGE_VAL;
    for (int level = ESTIMATES - NEIGHBOURS; level-- > 0;) {
        const double error = error_at(d, estimates, level);
        if (!(error < best.error) || fabs(estimates[level] - best.value) > leeway)
            continue;
        best = (tt_derivative){estimates[level], error, NAN, TT_DERIVATIVE_GOOD};
        /* A tiny perturbation can be rounded away at every step, and then all its finer neighbours
         * agree on 0. */
        leeway = 4 * (error + d->steps * rounding(d, level));
    }
    return best;
}

tt_derivative tt_derivative_find(const tt_stencil *d)
{
    double central[TT_PERTURBATIONS];
    double jumps[TT_PERTURBATIONS]; /* forward less backward differences, which show a kink */
    for (int k = 0; k < TT_PERTURBATIONS; k++) {
        central[k] = (d->above[k] - d->below[k]) / (2 * d->perturbations[k]);
        jumps[k] = ((d->above[k] - d->nominal) + (d->below[k] - d->nominal)) / d->perturbations[k];
    }
    for (int k = 0; k < ESTIMATES; k++) { /* Richardson: their errors go as h^2 and as h */
        const double ratio = d->perturbations[k] / d->perturbations[k + 1];
        central[k] = central[k + 1] + (central[k + 1] - central[k]) / (ratio * ratio - 1);
        jumps[k] = jumps[k + 1] + (jumps[k + 1] - jumps[k]) / (ratio - 1);
    }
    tt_derivative derivative = best_estimate(d, central);
    if (derivative.reliability == TT_DERIVATIVE_FAILED)
        return derivative;
    const tt_derivative jump = best_estimate(d, jumps);
    const double allowed = MOST_ERROR * fabs(derivative.value);
    if (fabs(jump.value) > fmax(100 * jump.error, fmax(allowed, d->negligible)))
        return (tt_derivative){derivative.value, derivative.error + fabs(jump.value) / 2, NAN,
                               TT_DERIVATIVE_KINK};
    if (derivative.error >= allowed)
        derivative.reliability =
            derivative.error <= d->negligible ? TT_DERIVATIVE_ZERO : TT_DERIVATIVE_UNSETTLED;
    if (derivative.reliability == TT_DERIVATIVE_ZERO && fabs(derivative.value) > d->negligible)
        derivative.reliability = TT_DERIVATIVE_UNSETTLED;
    /* A symmetric jump, or symmetric chaos, leaves central differences exactly 0. */
    if (derivative.reliability == TT_DERIVATIVE_ZERO &&
        fabs(jump.value) > fmax(jump.error, d->negligible))
        derivative.reliability = TT_DERIVATIVE_UNSETTLED;
    return derivative;
}
