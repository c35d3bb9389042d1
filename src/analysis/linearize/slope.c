/* Large nudges meet curvature and small ones rounding, and an unstable motion can move the gap
 * between them by many powers of ten. So every rung is extrapolated, and its error judged by the
 * finer rungs. Large nudges can also agree on a wrong answer, as when the output saturates; so the
 * search starts from the finest, and takes a coarser rung only if it agrees with the best so far.
 */
#include "analysis/linearize/slope.h"

#include <float.h>
#include <math.h>

enum {
    ESTIMATES = TT_NUDGES - 1,
    WITNESSES = 3
};

/* The relative error of a good derivative. */
#define MOST_ERROR 1e-3

const char *tt_trust_name(tt_trust trust)
{
    static const char *const names[TT_TRUSTS] = {"ok",        "zero", "step",  "kink",
                                                 "unsettled", "edge", "failed"};
    return names[trust];
}

static double rounding(const tt_differences *d, int rung)
{
    const double size = fmax(d->size, fmax(fabs(d->above[rung]), fabs(d->below[rung])));
    return 2 * DBL_EPSILON * size / d->nudges[rung];
}

/* NaN if the rung or one of its witnesses is of no use. */
static double error_at(const tt_differences *d, const double *estimates, int rung)
{
    double spread = 0;
    for (int k = 1; k <= WITNESSES; k++) {
        const double gap = fabs(estimates[rung] - estimates[rung + k]);
        if (!isfinite(gap))
            return NAN;
        spread = fmax(spread, k == WITNESSES ? gap / TT_NUDGE_RATIO : gap);
    }
    return spread + rounding(d, rung + 1);
}

static tt_slope settle(const tt_differences *d, const double *estimates)
{
    tt_slope best = {NAN, HUGE_VAL, NAN, TT_SLOPE_FAILED};
    double leeway = HUGE_VAL;
    for (int rung = ESTIMATES - WITNESSES; rung-- > 0;) {
        const double error = error_at(d, estimates, rung);
        if (!(error < best.error) || fabs(estimates[rung] - best.value) > leeway)
            continue;
        best = (tt_slope){estimates[rung], error, NAN, TT_SLOPE_GOOD};
        /* A tiny nudge can be rounded away at every step, and then all its witnesses agree on 0. */
        leeway = 4 * (error + d->steps * rounding(d, rung));
    }
    return best;
}

tt_slope tt_slope_find(const tt_differences *d)
{
    double slopes[TT_NUDGES];
    double bends[TT_NUDGES]; /* the slope above less the slope below, which hides from the first */
    for (int k = 0; k < TT_NUDGES; k++) {
        slopes[k] = (d->above[k] - d->below[k]) / (2 * d->nudges[k]);
        bends[k] = ((d->above[k] - d->nominal) + (d->below[k] - d->nominal)) / d->nudges[k];
    }
    for (int k = 0; k < ESTIMATES; k++) { /* Richardson: their errors go as h^2 and as h */
        const double ratio = d->nudges[k] / d->nudges[k + 1];
        slopes[k] = slopes[k + 1] + (slopes[k + 1] - slopes[k]) / (ratio * ratio - 1);
        bends[k] = bends[k + 1] + (bends[k + 1] - bends[k]) / (ratio - 1);
    }
    tt_slope slope = settle(d, slopes);
    if (slope.trust == TT_SLOPE_FAILED)
        return slope;
    const tt_slope bend = settle(d, bends);
    const double allowed = MOST_ERROR * fabs(slope.value);
    if (fabs(bend.value) > fmax(100 * bend.error, fmax(allowed, d->negligible)))
        return (tt_slope){slope.value, slope.error + fabs(bend.value) / 2, NAN, TT_SLOPE_KINK};
    if (slope.error >= allowed)
        slope.trust = slope.error <= d->negligible ? TT_SLOPE_ZERO : TT_SLOPE_UNSETTLED;
    if (slope.trust == TT_SLOPE_ZERO && fabs(slope.value) > d->negligible)
        slope.trust = TT_SLOPE_UNSETTLED;
    /* A symmetric jump, or symmetric chaos, leaves central differences exactly 0. */
    if (slope.trust == TT_SLOPE_ZERO && fabs(bend.value) > fmax(bend.error, d->negligible))
        slope.trust = TT_SLOPE_UNSETTLED;
    return slope;
}
