/* Stops a member where one of its margins first rises above 0.
 *
 * Marching only notices that a step holds a crossing, and leaves the member at the start of that
 * step. The report then locates the crossings of a whole block at once. */
#ifndef TT_KERNELS_WATCH_STOP_H
#define TT_KERNELS_WATCH_STOP_H

#include "kernels/watch/climb.h"

/* A margin's row: a fading memory of how far it moves in a step. NaN before the first. */
enum {
    PACE = OWN_ROWS
};

/* How closely a step that fails is searched for a crossing before the failure. */
#define FRACTION_BEFORE_FAILURE K(0x1p-10)

INLINE void start_margin(rows r, lanes fate)
{
    EACH (i) {
        const mask crossed = (fate[i] == FATE(OK)) & (row_get(r, NEXT, i) > K(0.0));
        fate[i] = pick(crossed, FATE(STOPPED), fate[i]);
        row_set(r, PACE, i, NOT_A_NUMBER);
    }
}

INLINE real margin_move(rows r, int i)
{
    return absolute(row_get(r, NEXT, i) - row_get(r, LAST, i));
}

/* Whether the margin might be above 0 somewhere in the step, were it to keep up its pace. */
INLINE mask is_within_reach(rows r, int i)
{
    const real nearest = greater(row_get(r, LAST, i), row_get(r, NEXT, i));
    const real pace = greater(margin_move(r, i), row_get(r, PACE, i));
    return is_false(mul_add(CAUTION, pace, nearest) <= K(0.0));
}

INLINE void note_margin(rows r, const masks live)
{
    EACH (i) {
        row_set(r, PACE, i, greater(K(0.5) * row_get(r, PACE, i), margin_move(r, i)));
        row_set_where(live[i], r, LAST, i, row_get(r, NEXT, i));
    }
}

/* A margin that is not above 0 at either end of a step may yet poke through between them. */
INLINE void look_for_crossing(const watch *w, int k, const masks live, lanes fate)
{
    const rows r = signal_rows(w, k);
    const rows state = w->state;
    hill h;
    EACH (i) {
        const real first = row_get(r, LAST, i);
        const real last = row_get(r, NEXT, i);
        spot_set(&h.left, i, K(0.0), first);
        spot_set(&h.middle, i, pick(last > first, K(1.0), K(0.0)), greater(last, first));
        spot_set(&h.right, i, K(1.0), last);
        h.floor[i] = K(0.0);
        h.climbing[i] = live[i] & is_within_reach(r, i);
    }
    climb(w, k, state, 0, &h);
    EACH (i) {
        const mask crossed = live[i] & (h.middle.height[i] > K(0.0));
        const real reach = lesser(h.middle.at[i], row_get(state, REACH_ROW, i));
        row_set_where(crossed, state, REACH_ROW, i, reach);
        fate[i] = pick(crossed, FATE(STOPPED), fate[i]);
    }
}

/* ---- Locating a crossing, by Chandrupatla's method ---- */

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

OUT_OF_LINE void probe_margins(const watch *w, spots *p)
{
    probe(w, w->state, p->at);
    read_probe(w, w->record_count, p->height);
    for (int k = w->record_count + 1; k < w->signal_count; k++) {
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

INLINE void open_bracket(const watch *w, const masks ended, bracket *b)
{
    const rows state = w->state;
    EACH (i) {
        spot_set(&b->other, i, K(0.0), splat(-INFINITY));
        b->newest.at[i] = pick(ended[i], row_get(state, REACH_ROW, i), K(0.0));
    }
    for (int k = w->record_count; k < w->signal_count; k++) {
        const rows r = signal_rows(w, k);
        EACH (i)
            b->other.height[i] = greater(b->other.height[i], row_get(r, LAST, i));
    }
    probe_margins(w, &b->newest);
    EACH (i) {
        const real secant = b->newest.height[i] / (b->newest.height[i] - b->other.height[i]);
        b->share[i] = pick(secant < K(1.0), secant, K(0.5));
        b->nudge[i] = K(0.5) * FINEST_FRACTION;
        b->open[i] = ended[i] & is_past_the_end(b->newest.height[i]);
    }
}

/* Sets the fraction of each member that has stopped: the last before the crossing, where what is
 * undefined beyond it still has a value. One whose last step failed has stopped after all, if
 * shorter steps bring it to the crossing. */
OUT_OF_LINE void locate_crossings(tt_script script, rows state, lanes fate, lanes fraction)
{
    const watch w = watch_of(script, state);
    masks ended;
    EACH (i)
        ended[i] = (fate[i] != FATE(OK)) & (row_get(state, REACH_ROW, i) > K(0.0));
    if (w.signal_count == w.record_count || !any_member(ended))
        return;

    bracket b;
    spots next;
    open_bracket(&w, ended, &b);
    for (int probes = 0; probes < MOST_PROBES; probes++) {
        EACH (i)
            next.at[i] = next_in_bracket(&b, i);
        if (!any_member(b.open))
            break;
        probe_margins(&w, &next);
        EACH (i)
            narrow_bracket(&b, i, &next);
    }
    EACH (i) {
        const real highest = greater_or_nan(b.newest.height[i], b.other.height[i]);
        const mask noticed = ended[i] & (fate[i] == FATE(STOPPED));
        const mask found = (ended[i] & (highest > K(0.0))) | (noticed & (highest <= K(0.0)));
        const real before =
            pick(is_past_the_end(b.newest.height[i]), b.other.at[i], b.newest.at[i]);
        fraction[i] = pick(found, before, fraction[i]);
        fate[i] = pick(found, FATE(STOPPED), pick(noticed, FATE(DIVERGED), fate[i]));
    }
}

#endif
