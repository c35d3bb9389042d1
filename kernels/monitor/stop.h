/* Stops a member where one of its margins first rises above 0.
 *
 * Marching only notices that a step holds a crossing, and leaves the member at the start of that
 * step. The report then locates the crossings of a whole block at once. */
#ifndef TT_KERNELS_MONITOR_STOP_H
#define TT_KERNELS_MONITOR_STOP_H

#include "kernels/monitor/root.h"

/* A margin's or a gate's rows: how far it moved in each of the two steps before, or NaN if there
 * was no such step. One would not do, since a signal that turns round may end where it began. */
enum {
    LAST_MOVE = OWN_ROWS,
    EARLIER_MOVE
};

INLINE void start_margin(rows r)
{
    EACH (i) {
        row_set(r, LAST_MOVE, i, NOT_A_NUMBER);
        row_set(r, EARLIER_MOVE, i, NOT_A_NUMBER);
    }
}

INLINE void stop_at_start(rows r, lanes status)
{
    EACH (i) {
        const mask crossed = (status[i] == STATUS(OK)) & (row_get(r, NEXT, i) > K(0.0));
        status[i] = pick(crossed, STATUS(STOPPED), status[i]);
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
    const real pace =
        greater(greater(margin_move(r, i), row_get(r, LAST_MOVE, i)), row_get(r, EARLIER_MOVE, i));
    return is_false(mul_add(CAUTION, pace, nearest) <= K(0.0));
}

OUT_OF_LINE void add_those_near_stopping(const watch *w, masks members)
{
    for (int k = w->record_count; k < w->margin_end; k++) {
        const rows r = signal_rows(w, k);
        EACH (i)
            members[i] |= is_within_reach(r, i);
    }
}

INLINE void note_margin(rows r, const masks live)
{
    EACH (i) {
        row_set(r, EARLIER_MOVE, i, row_get(r, LAST_MOVE, i));
        row_set(r, LAST_MOVE, i, margin_move(r, i));
        row_set_where(live[i], r, LAST, i, row_get(r, NEXT, i));
    }
}

/* Finds a point of the step at which a signal is above 0, if there is one: it may poke through
 * between the ends. The point is the middle of the hill. */
OUT_OF_LINE void look_for_height(const watch *w, int k, const masks chosen, hill *h)
{
    const rows r = signal_rows(w, k);
    EACH (i) {
        const real first = row_get(r, LAST, i);
        const real last = row_get(r, NEXT, i);
        spot_set(&h->left, i, K(0.0), first);
        spot_set(&h->middle, i, pick(last > first, K(1.0), K(0.0)), greater(last, first));
        spot_set(&h->right, i, K(1.0), last);
        h->floor[i] = K(0.0);
        h->climbing[i] = chosen[i] & is_within_reach(r, i);
    }
    climb(w, k, w->state, 0, h);
}

OUT_OF_LINE void stop_if_above(const watch *w, const masks chosen, const spots *margin,
                               lanes status)
{
    const rows state = w->state;
    EACH (i) {
        const mask crossed = chosen[i] & (margin->height[i] > K(0.0));
        const real reach = lesser(margin->at[i], row_get(state, REACH_ROW, i));
        row_set_where(crossed, state, REACH_ROW, i, reach);
        status[i] = pick(crossed, STATUS(STOPPED), status[i]);
    }
}

/* In abs(x) < 1e-6 the margin has a peak at each zero of x, and no climb could be sure of the first
 * in a step where x also turns round. But x itself, as a gate, is smooth. */
INLINE void look_at_gate(const watch *w, int k, const masks near, lanes status)
{
    const rows r = signal_rows(w, k);
    masks rising;
    EACH (i)
        rising[i] = near[i] & (row_get(r, LAST, i) <= K(0.0));
    hill h;
    bracket b;
    look_for_height(w, k, rising, &h);
    EACH (i) {
        rising[i] &= h.middle.height[i] > K(0.0);
        b.newest.at[i] = pick(rising[i], h.middle.at[i], K(0.0));
    }
    if (!any_member(rising))
        return;
    find_roots(w, k, k + 1, &b);
    probe_highest(w, w->record_count, w->margin_end, &b.newest);
    stop_if_above(w, rising, &b.newest, status);
}

INLINE void look_for_crossings(const watch *w, const masks live, lanes status)
{
    masks near;
    EACH (i)
        near[i] = is_nan(K(0.0));
    add_those_near_stopping(w, near);
    EACH (i)
        near[i] &= live[i];
    for (int k = w->margin_end; k < w->signal_count; k++)
        look_at_gate(w, k, near, status);

    /* Only another margin could have crossed before the one that a gate has shown. */
    if (w->margin_end == w->record_count + 1)
        EACH (i)
            near[i] &= status[i] != STATUS(STOPPED);
    for (int k = w->record_count; k < w->margin_end; k++) {
        hill h;
        look_for_height(w, k, near, &h);
        stop_if_above(w, near, &h.middle, status);
    }
}

/* Sets the fraction of each member that has stopped: the last before the crossing, where what is
 * undefined beyond it still has a value. One whose last step failed has stopped after all, if
 * shorter steps bring it to the crossing. */
OUT_OF_LINE void locate_crossings(tt_script script, rows state, lanes status, lanes fraction)
{
    const watch w = watch_of(script, state);
    masks ended;
    EACH (i)
        ended[i] = (status[i] != STATUS(OK)) & (row_get(state, REACH_ROW, i) > K(0.0));
    if (w.signal_count == w.record_count || !any_member(ended))
        return;

    bracket b;
    EACH (i)
        b.newest.at[i] = pick(ended[i], row_get(state, REACH_ROW, i), K(0.0));
    find_roots(&w, w.record_count, w.margin_end, &b);
    EACH (i) {
        const real highest = greater_or_nan(b.newest.height[i], b.other.height[i]);
        const mask noticed = ended[i] & (status[i] == STATUS(STOPPED));
        const mask found = (ended[i] & (highest > K(0.0))) | (noticed & (highest <= K(0.0)));
        const real before =
            pick(is_past_the_end(b.newest.height[i]), b.other.at[i], b.newest.at[i]);
        fraction[i] = pick(found, before, fraction[i]);
        status[i] = pick(found, STATUS(STOPPED), pick(noticed, STATUS(DIVERGED), status[i]));
    }
}

#endif
