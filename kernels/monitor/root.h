/* Locates where the highest of some signals rises through 0, by Chandrupatla's method on partial
 * steps from the stored member. */
#ifndef TT_KERNELS_MONITOR_ROOT_H
#define TT_KERNELS_MONITOR_ROOT_H

#include "kernels/monitor/peak_search.h"

/* How closely a step that fails is searched for a crossing before the failure. */
#define FRACTION_BEFORE_FAILURE K(0x1p-10)

/* `newest` and `other` lie on each side of the end: the crossing, or else where steps start to fail
 * and values are NaN. */
typedef struct {
    probed_points newest, other;
    lanes share;      /* of the way from the newest to the other, at which to probe next */
    lanes least_move; /* the least distance of a probe from either */
    masks open;
} root_bracket;

INLINE mask is_past_the_end(real value)
{
    return is_false(value <= K(0.0));
}

OUT_OF_LINE void probe_highest(const monitor *m, int first, int end, probed_points *p)
{
    probe(m, m->state, p->at);
    read_probe(m, first, p->value);
    for (int k = first + 1; k < end; k++) {
        lanes value;
        read_probe(m, k, value);
        EACH (i)
            p->value[i] = greater_or_nan(p->value[i], value[i]);
    }
}

/* Inverse quadratic interpolation where that is monotonic, and otherwise a half. */
INLINE real interpolate_share(probed_point a, probed_point b, probed_point dropped)
{
    const real along = (a.at - b.at) / (dropped.at - b.at);
    const real up = (a.value - b.value) / (dropped.value - b.value);
    const mask monotonic = (up * up < along) & ((K(1.0) - up) * (K(1.0) - up) < K(1.0) - along);
    const real first = a.value / (b.value - a.value) * (dropped.value / (b.value - dropped.value));
    const real second = (dropped.at - a.at) / (b.at - a.at) *
                        (a.value / (dropped.value - a.value)) *
                        (b.value / (dropped.value - b.value));
    return pick(a.value == K(0.0), K(0.0), pick(monotonic, first + second, K(0.5)));
}

/* Returns where to probe next, or 0 for a member whose bracket has closed. */
INLINE real next_root_probe(root_bracket *b, int i)
{
    const real way = b->other.at[i] - b->newest.at[i];
    const mask failing = is_nan(b->newest.value[i]) | is_nan(b->other.value[i]);
    b->open[i] &= absolute(way) > pick(failing, FRACTION_BEFORE_FAILURE, FINEST_FRACTION);
    const real least = lesser(b->least_move[i] / absolute(way), K(0.5));
    const real share = lesser(greater(b->share[i], least), K(1.0) - least);
    return pick(b->open[i], mul_add(share, way, b->newest.at[i]), K(0.0));
}

/* Rounding makes a function flat near its root, so the least move grows until it gets across. */
INLINE void narrow_root_bracket(root_bracket *b, int i, const probed_points *probed)
{
    const probed_point p = probe_get(probed, i);
    const probed_point newest = probe_get(&b->newest, i);
    const probed_point other = probe_get(&b->other, i);
    const mask same_side = is_past_the_end(p.value) == is_past_the_end(newest.value);
    const mask shortest = b->share[i] * absolute(other.at - newest.at) <= b->least_move[i];
    const probed_point kept = probe_pick(same_side, other, newest);
    b->least_move[i] *= pick(same_side & shortest, K(8.0), K(1.0));
    b->share[i] = interpolate_share(p, kept, probe_pick(same_side, newest, other));
    probe_set_where(b->open[i], &b->other, i, kept);
    probe_set_where(b->open[i], &b->newest, i, p);
}

INLINE void open_bracket(const monitor *m, int first, int end, root_bracket *b)
{
    EACH (i)
        probe_set(&b->other, i, K(0.0), splat(-INFINITY));
    for (int k = first; k < end; k++) {
        const rows r = signal_rows(m, k);
        EACH (i)
            b->other.value[i] = greater(b->other.value[i], row_get(r, LAST, i));
    }
    probe_highest(m, first, end, &b->newest);
    EACH (i) {
        const real secant = b->newest.value[i] / (b->newest.value[i] - b->other.value[i]);
        b->share[i] = pick(secant < K(1.0), secant, K(0.5));
        b->least_move[i] = K(0.5) * FINEST_FRACTION;
        b->open[i] = (b->newest.at[i] > K(0.0)) & is_past_the_end(b->newest.value[i]);
    }
}

/* Searches from 0 to `newest.at`, which is all that the caller sets. */
OUT_OF_LINE void find_roots(const monitor *m, int first, int end, root_bracket *b)
{
    probed_points next;
    open_bracket(m, first, end, b);
    for (int count = 0; count < MOST_PROBES; count++) {
        EACH (i)
            next.at[i] = next_root_probe(b, i);
        if (!any_member(b->open))
            return;
        probe_highest(m, first, end, &next);
        EACH (i)
            narrow_root_bracket(b, i, &next);
    }
}

#endif
