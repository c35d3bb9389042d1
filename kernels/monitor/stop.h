/* Stops a member where one of its event functions first rises above 0.
 *
 * Marching only notices that a step holds a crossing, and leaves the member at the start of that
 * step. The report then locates the crossings of a whole block at once. */
#ifndef TT_KERNELS_MONITOR_STOP_H
#define TT_KERNELS_MONITOR_STOP_H

#include "kernels/monitor/root.h"

/* An event function's rows: how far it moved in each of the two steps before, or NaN if there
 * was no such step. One would not do, since a signal that turns round may end where it began. */
enum {
    LAST_MOVE = OWN_ROWS,
    EARLIER_MOVE
};

INLINE void start_event(rows r)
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

INLINE real event_move(rows r, int i)
{
    return absolute(row_get(r, NEXT, i) - row_get(r, LAST, i));
}

/* Whether the function might be above 0 somewhere in the step, were it to keep up its pace. */
INLINE mask is_within_reach(rows r, int i, real growth)
{
    const real nearest = greater(row_get(r, LAST, i), row_get(r, NEXT, i));
    const real pace =
        greater(greater(event_move(r, i), stretched(row_get(r, LAST_MOVE, i), growth)),
                stretched(row_get(r, EARLIER_MOVE, i), growth));
    return is_false(mul_add(SAFETY_FACTOR, pace, nearest) <= K(0.0));
}

OUT_OF_LINE void add_those_near_stopping(const monitor *m, const lanes growth, masks members)
{
    for (int k = m->record_count; k < m->event_end; k++) {
        const rows r = signal_rows(m, k);
        EACH (i)
            members[i] |= is_within_reach(r, i, growth[i]);
    }
}

INLINE void note_event(rows r, const masks live)
{
    EACH (i) {
        row_set_where(live[i], r, EARLIER_MOVE, i, row_get(r, LAST_MOVE, i));
        row_set_where(live[i], r, LAST_MOVE, i, event_move(r, i));
        row_set_where(live[i], r, LAST, i, row_get(r, NEXT, i));
    }
}

/* Finds a point of the step at which a signal is above 0, if there is one: it may poke through
 * between the ends. The point is the middle of the bracket. */
OUT_OF_LINE void find_positive_point(const monitor *m, int k, const masks chosen, peak_bracket *h)
{
    const rows r = signal_rows(m, k);
    EACH (i) {
        const real first = row_get(r, LAST, i);
        const real last = row_get(r, NEXT, i);
        probe_set(&h->left, i, K(0.0), first);
        probe_set(&h->middle, i, pick(last > first, K(1.0), K(0.0)), greater(last, first));
        probe_set(&h->right, i, K(1.0), last);
        h->floor[i] = K(0.0);
        h->searching[i] = chosen[i] & is_within_reach(r, i, step_growth(m->state, i));
    }
    search_peak(m, k, m->state, 0, h);
}

OUT_OF_LINE void stop_if_above(const monitor *m, const masks chosen, const probed_points *highest,
                               lanes status)
{
    const rows state = m->state;
    EACH (i) {
        const mask crossed = chosen[i] & (highest->value[i] > K(0.0));
        const real reach = lesser(highest->at[i], row_get(state, CROSSING_BOUND_ROW, i));
        row_set_where(crossed, state, CROSSING_BOUND_ROW, i, reach);
        status[i] = pick(crossed, STATUS(STOPPED), status[i]);
    }
}

/* In abs(x) < 1e-6 the event function has a peak at each zero of x, and no search could be sure of
 * the first in a step where x also turns round. But x itself, as an auxiliary function, is smooth.
 */
INLINE void check_auxiliary_event(const monitor *m, int k, const masks near, lanes status)
{
    const rows r = signal_rows(m, k);
    masks rising;
    EACH (i)
        rising[i] = near[i] & (row_get(r, LAST, i) <= K(0.0));
    peak_bracket h;
    root_bracket b;
    find_positive_point(m, k, rising, &h);
    EACH (i) {
        rising[i] &= h.middle.value[i] > K(0.0);
        b.newest.at[i] = pick(rising[i], h.middle.at[i], K(0.0));
    }
    if (!any_member(rising))
        return;
    find_roots(m, k, k + 1, &b);
    probe_highest(m, m->record_count, m->event_end, &b.newest);
    stop_if_above(m, rising, &b.newest, status);
}

INLINE void detect_crossings(const monitor *m, const masks live, lanes status)
{
    masks near;
    lanes growth;
    EACH (i) {
        near[i] = is_nan(K(0.0));
        growth[i] = step_growth(m->state, i);
    }
    add_those_near_stopping(m, growth, near);
    EACH (i)
        near[i] &= live[i];
    for (int k = m->event_end; k < m->signal_count; k++)
        check_auxiliary_event(m, k, near, status);

    /* Only another event function could have crossed before the one that an auxiliary has shown. */
    if (m->event_end == m->record_count + 1)
        EACH (i)
            near[i] &= status[i] != STATUS(STOPPED);
    for (int k = m->record_count; k < m->event_end; k++) {
        peak_bracket h;
        find_positive_point(m, k, near, &h);
        stop_if_above(m, near, &h.middle, status);
    }
}

/* Sets the fraction of each member that has stopped: the last before the crossing, where what is
 * undefined beyond it still has a value. One whose last step failed has stopped after all, if
 * shorter steps bring it to the crossing. */
OUT_OF_LINE void locate_crossings(tt_program_ref script, rows state, lanes status, lanes fraction)
{
    const monitor m = monitor_of(script, state);
    masks ended;
    EACH (i)
        ended[i] = (status[i] != STATUS(OK)) & (row_get(state, CROSSING_BOUND_ROW, i) > K(0.0));
    if (m.signal_count == m.record_count || !any_member(ended))
        return;

    root_bracket b;
    EACH (i)
        b.newest.at[i] = pick(ended[i], row_get(state, CROSSING_BOUND_ROW, i), K(0.0));
    find_roots(&m, m.record_count, m.event_end, &b);
    EACH (i) {
        const real highest = greater_or_nan(b.newest.value[i], b.other.value[i]);
        const mask noticed = ended[i] & (status[i] == STATUS(STOPPED));
        const mask found = (ended[i] & (highest > K(0.0))) | (noticed & (highest <= K(0.0)));
        const real before = pick(is_past_the_end(b.newest.value[i]), b.other.at[i], b.newest.at[i]);
        fraction[i] = pick(found, before, fraction[i]);
        status[i] = pick(found, STATUS(STOPPED), pick(noticed, STATUS(DIVERGED), status[i]));
    }
}

#endif
