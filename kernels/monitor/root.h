/* Locates where the highest of some signals rises through 0, by Chandrupatla's method on side steps
 * from the stored member. */
#ifndef TT_KERNELS_MONITOR_ROOT_H
#define TT_KERNELS_MONITOR_ROOT_H

#include "kernels/monitor/climb.h"

/* How closely a step that fails is searched for a crossing before the failure. */
#define FRACTION_BEFORE_FAILURE K(0x1p-10)

/* `newest` and `other` lie on each side of the end: the crossing, or else where steps start to fail
 * and heights are NaN. */
typedef struct {
    spots newest, other;
    lanes share; /* of the way from the newest to the other, at which to probe next */
    lanes nudge; /* the least distance of a probe from either */
    masks open;
} bracket;

INLINE mask is_past_the_end(real height)
{
    return is_false(height <= K(0.0));
}

OUT_OF_LINE void probe_highest(const watch *w, int first, int end, spots *p)
{
    probe(w, w->state, p->at);
    read_probe(w, first, p->height);
    for (int k = first + 1; k < end; k++) {
        lanes height;
        read_probe(w, k, height);
        EACH (i)
            p->height[i] = greater_or_nan(p->height[i], height[i]);
    }
}

/* Inverse quadratic interpolation where that is monotonic, and otherwise a half. */
INLINE real interpolate_share(spot a, spot b, spot dropped)
{
    const real along = (a.at - b.at) / (dropped.at - b.at);
    const real up = (a.height - b.height) / (dropped.height - b.height);
    const mask monotonic = (up * up < along) & ((K(1.0) - up) * (K(1.0) - up) < K(1.0) - along);
    const real first =
        a.height / (b.height - a.height) * (dropped.height / (b.height - dropped.height));
    const real second = (dropped.at - a.at) / (b.at - a.at) *
                        (a.height / (dropped.height - a.height)) *
                        (b.height / (dropped.height - b.height));
    return pick(a.height == K(0.0), K(0.0), pick(monotonic, first + second, K(0.5)));
}

/* Answers where to probe next, or 0 for a member whose bracket has closed. */
INLINE real next_in_bracket(bracket *b, int i)
{
    const real way = b->other.at[i] - b->newest.at[i];
    const mask failing = is_nan(b->newest.height[i]) | is_nan(b->other.height[i]);
    b->open[i] &= absolute(way) > pick(failing, FRACTION_BEFORE_FAILURE, FINEST_FRACTION);
    const real least = lesser(b->nudge[i] / absolute(way), K(0.5));
    const real share = lesser(greater(b->share[i], least), K(1.0) - least);
    return pick(b->open[i], mul_add(share, way, b->newest.at[i]), K(0.0));
}

/* Rounding makes a margin flat near its root, so a nudge that does not get across it grows. */
INLINE void narrow_bracket(bracket *b, int i, const spots *probed)
{
    const spot p = spot_get(probed, i);
    const spot newest = spot_get(&b->newest, i);
    const spot other = spot_get(&b->other, i);
    const mask same_side = is_past_the_end(p.height) == is_past_the_end(newest.height);
    const mask nudged = b->share[i] * absolute(other.at - newest.at) <= b->nudge[i];
    const spot kept = spot_pick(same_side, other, newest);
    b->nudge[i] *= pick(same_side & nudged, K(8.0), K(1.0));
    b->share[i] = interpolate_share(p, kept, spot_pick(same_side, newest, other));
    spot_set_where(b->open[i], &b->other, i, kept);
    spot_set_where(b->open[i], &b->newest, i, p);
}

INLINE void open_bracket(const watch *w, int first, int end, bracket *b)
{
    EACH (i)
        spot_set(&b->other, i, K(0.0), splat(-INFINITY));
    for (int k = first; k < end; k++) {
        const rows r = signal_rows(w, k);
        EACH (i)
            b->other.height[i] = greater(b->other.height[i], row_get(r, LAST, i));
    }
    probe_highest(w, first, end, &b->newest);
    EACH (i) {
        const real secant = b->newest.height[i] / (b->newest.height[i] - b->other.height[i]);
        b->share[i] = pick(secant < K(1.0), secant, K(0.5));
        b->nudge[i] = K(0.5) * FINEST_FRACTION;
        b->open[i] = (b->newest.at[i] > K(0.0)) & is_past_the_end(b->newest.height[i]);
    }
}

/* Searches from 0 to `newest.at`, which is all that the caller sets. */
OUT_OF_LINE void find_roots(const watch *w, int first, int end, bracket *b)
{
    spots next;
    open_bracket(w, first, end, b);
    for (int probes = 0; probes < MOST_PROBES; probes++) {
        EACH (i)
            next.at[i] = next_in_bracket(b, i);
        if (!any_member(b->open))
            return;
        probe_highest(w, first, end, &next);
        EACH (i)
            narrow_bracket(b, i, &next);
    }
}

#endif
