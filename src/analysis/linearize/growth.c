/* The length of each perturbation of the state over time, and how fast it grows. */
#include "analysis/linearize/linearization.h"

#include <math.h>

enum {
    LEAST_LOOKS = 8
};

/* A doubtful part does not matter if it is small beside the whole. */
static tt_slope size_of(const tt_slope *state, size_t count)
{
    tt_slope size = {0};
    tt_trust worst = TT_SLOPE_GOOD;
    for (size_t i = 0; i < count; i++) {
        size.value = hypot(size.value, state[i].value);
        size.error = hypot(size.error, state[i].error);
        size.halved = hypot(size.halved, state[i].halved);
        worst = state[i].trust > worst ? state[i].trust : worst;
    }
    if (!(size.error < 1e-3 * size.value))
        size.trust = worst > TT_SLOPE_STEP ? worst : TT_SLOPE_ZERO;
    else if (!(fabs(size.halved - size.value) <= TT_STEP_CHANGE * size.value))
        size.trust = TT_SLOPE_STEP;
    return size;
}

/* The least-squares slope of the logarithm of the size, over the looks from `first` to `last`. */
static double rate_over(const tt_linearization *l, const tt_cause *cause, size_t first, size_t last,
                        bool halved)
{
    double middle = 0;
    for (size_t i = first; i <= last; i++)
        middle += (double)l->looks[i] / (double)(last - first + 1);
    double above = 0;
    double below = 0;
    for (size_t i = first; i <= last; i++) {
        const double t = ((double)l->looks[i] - middle) * l->design->plan.step;
        above += t * log(halved ? cause->sizes[i].halved : cause->sizes[i].value);
        below += t * t;
    }
    return above / below;
}

/* Over the later half of the time for which the size is known, when the fastest mode leads. */
static tt_growth_rate fit(const tt_linearization *l, const tt_cause *cause)
{
    size_t known = 0;
    while (known < l->look_count && cause->sizes[known].trust <= TT_SLOPE_STEP)
        known++;
    tt_growth_rate g = {NAN, NAN, NAN, NAN, .trust = TT_SLOPE_UNSETTLED};
    while (known > 0 && cause->sizes[known - 1].trust == TT_SLOPE_ZERO) {
        known--;
        g.trust = TT_SLOPE_ZERO;
    }
    if (known < LEAST_LOOKS) {
        if (known < l->look_count)
            g.trust = cause->sizes[known].trust;
        return g;
    }
    const size_t last = known - 1;
    size_t first = last / 2;
    for (size_t i = first; i < last; i++)
        if (cause->sizes[i].trust == TT_SLOPE_ZERO)
            first = i + 1;
    if (last - first < LEAST_LOOKS / 2)
        return g;
    g.rate = rate_over(l, cause, first, last, false);
    g.halved = rate_over(l, cause, first, last, true);
    g.from = tt_step_time(&l->design->plan, l->looks[first]);
    g.to = tt_step_time(&l->design->plan, l->looks[last]);
    /* Growth as any power of t has rates over these two halves that differ by a third. */
    const double early = rate_over(l, cause, first, (first + last) / 2, false);
    const double late = rate_over(l, cause, (first + last) / 2, last, false);
    const double span = g.to - g.from;
    g.steady = fabs(g.rate) * span > 1 && fabs(late - early) < 0.15 * fabs(g.rate);
    const bool holds = fabs(g.halved - g.rate) <= TT_STEP_CHANGE * fmax(fabs(g.rate), 1 / span);
    g.trust = holds ? TT_SLOPE_GOOD : TT_SLOPE_STEP;
    return g;
}

void tt_linearization_fit_growth(tt_linearization *l)
{
    for (size_t c = 0; c < l->cause_count; c++) {
        tt_cause *cause = &l->causes[c];
        for (size_t look = 0; look < l->look_count; look++) /* the state follows the time */
            cause->sizes[look] =
                size_of(tt_slopes_at(l, cause, look) + 1, l->design->model->state_count);
        cause->growth = fit(l, cause);
    }
}
