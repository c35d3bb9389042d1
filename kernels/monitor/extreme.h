/* The greatest value of a signal over time.
 *
 * A step that is higher than its neighbours, and near enough to the record, is a peak to search.
 * Partial steps cost the same for one member as for the block, so the peak waits in a saved state
 * until some member needs its place again. No bit depends on when that is: peaks are chosen against
 * the best sample, and searched against the member's earlier peaks. */
#ifndef TT_KERNELS_MONITOR_EXTREME_H
#define TT_KERNELS_MONITOR_EXTREME_H

#include "kernels/monitor/peak_search.h"
#include "kernels/monitor/tangents.h"

enum {
    BEFORE_LAST = OWN_ROWS, /* NaN in the first step */
    BEST_SAMPLE,
    BEST_PEAK,
    WAITING_LEFT, /* the values round the saved peak, whose middle is NaN if there is none */
    WAITING_MIDDLE,
    WAITING_RIGHT
};

/* At order 2 a parabola through three steps is as good as a search, unless a formula has made kinks
 * or bounds that it would not respect. */
INLINE bool takes_parabolas(tt_record record)
{
    return ORDER <= 2 ? record.plain : false;
}

INLINE void start_extreme(rows r)
{
    for (int row = BEFORE_LAST; row <= WAITING_RIGHT; row++)
        EACH (i)
            row_set(r, row, i, NOT_A_NUMBER);
    EACH (i) {
        row_set(r, BEST_SAMPLE, i, row_get(r, NEXT, i));
        row_set(r, BEST_PEAK, i, splat(-INFINITY));
    }
}

/* For one that has been finished, and so has no peak waiting. */
INLINE void clear_extreme(rows r, int i, mask chosen)
{
    row_set_where(chosen, r, BEST_SAMPLE, i, splat(-INFINITY));
    row_set_where(chosen, r, BEST_PEAK, i, splat(-INFINITY));
}

/* From the value that has been probed, with the best so far. */
INLINE void reopen_extreme(rows r, const masks chosen)
{
    EACH (i) {
        const real value = row_get(r, PROBED, i);
        row_set_where(chosen[i], r, BEST_SAMPLE, i,
                      greater_or_nan(row_get(r, BEST_SAMPLE, i), value));
        row_set_where(chosen[i], r, BEFORE_LAST, i, NOT_A_NUMBER);
        row_set_where(chosen[i], r, LAST, i, value);
    }
}

/* The parabola turns at -slope/curve steps from the middle value. Where that lies among the three
 * this is its turning value, and otherwise the last of them. */
INLINE real turn_of_parabola(real before, real last, real next)
{
    const real slope = K(0.5) * (next - before);
    const real curve = (next - last) - (last - before);
    const real turn = mul_add(K(-0.5) * slope, slope / curve, last);
    return pick(absolute(slope) < absolute(curve), turn, next);
}

INLINE void note_value(rows r, int i, mask live, real value)
{
    const real best = greater_or_nan(row_get(r, BEST_SAMPLE, i), value);
    row_set_where(live, r, BEST_SAMPLE, i, best);
    row_set_where(live, r, BEFORE_LAST, i, row_get(r, LAST, i));
    row_set_where(live, r, LAST, i, row_get(r, NEXT, i));
}

INLINE void note_extreme(rows r, tt_record record, const masks live)
{
    if (takes_parabolas(record)) {
        EACH (i) {
            const real before = row_get(r, BEFORE_LAST, i);
            const real next = row_get(r, NEXT, i);
            const real turn = turn_of_parabola(before, row_get(r, LAST, i), next);
            note_value(r, i, live[i], greater(turn, next));
        }
        return;
    }
    EACH (i)
        note_value(r, i, live[i], row_get(r, NEXT, i));
}

INLINE mask is_peak_to_search(rows r, int i, real growth)
{
    const real last = row_get(r, LAST, i);
    const real rise = last - row_get(r, BEFORE_LAST, i);
    const real fall = last - row_get(r, NEXT, i);
    const real utmost = mul_add(
        SAFETY_FACTOR, greater(stretched(fall, K(1.0) / growth), stretched(rise, growth)), last);
    return is_false(rise <= K(0.0)) & (fall >= K(0.0)) &
           is_false(utmost < row_get(r, BEST_SAMPLE, i));
}

/* A search goes back one step, unless the value there is NaN. */
INLINE void set_step_before(peak_bracket *h, rows from, int i, real before, real last)
{
    const real back = K(-1.0) / step_growth(from, i);
    const mask first = is_nan(before);
    probe_set(&h->left, i, pick(first, K(0.0), back), pick(first, last, before));
}

INLINE void search_and_vary_peak(const monitor *m, int k, rows from, peak_bracket *h)
{
    masks searched;
    EACH (i)
        searched[i] = h->searching[i];
    search_peak(m, k, from, h);
    WITH_TANGENTS(vary_peak(m, k, from, h, searched));
    (void)searched;
}

OUT_OF_LINE void search_saved_peaks(const monitor *m, int k)
{
    const rows r = signal_rows(m, k);
    peak_bracket h;
    EACH (i) {
        const real middle = row_get(r, WAITING_MIDDLE, i);
        set_step_before(&h, saved_state_rows(m, k), i, row_get(r, WAITING_LEFT, i), middle);
        probe_set(&h.middle, i, K(0.0), middle);
        probe_set(&h.right, i, K(1.0), row_get(r, WAITING_RIGHT, i));
        h.floor[i] = row_get(r, BEST_PEAK, i);
        h.searching[i] = is_false(is_nan(middle));
    }
    search_and_vary_peak(m, k, saved_state_rows(m, k), &h);
    WITH_TANGENTS(keep_latest_peak(m, k));
    EACH (i) {
        row_set(r, BEST_PEAK, i, greater(h.middle.value[i], h.floor[i]));
        row_set(r, WAITING_MIDDLE, i, NOT_A_NUMBER);
    }
}

INLINE void save_peaks(const monitor *m, int k, const masks live)
{
    const rows r = signal_rows(m, k);
    const rows saved = saved_state_rows(m, k);
    const rows state = m->state;
    masks arriving;
    masks clashing;
    EACH (i) {
        arriving[i] = live[i] & is_peak_to_search(r, i, step_growth(state, i));
        clashing[i] = arriving[i] & is_false(is_nan(row_get(r, WAITING_MIDDLE, i)));
    }
    if (!any_member(arriving))
        return;
    if (any_member(clashing))
        search_saved_peaks(m, k);
    EACH (i) {
        row_set_where(arriving[i], r, WAITING_LEFT, i, row_get(r, BEFORE_LAST, i));
        row_set_where(arriving[i], r, WAITING_MIDDLE, i, row_get(r, LAST, i));
        row_set_where(arriving[i], r, WAITING_RIGHT, i, row_get(r, NEXT, i));
    }
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set_where(arriving[i], saved, row, i, row_get(state, row, i));
}

/* NEXT is the value at the end, a fraction past the stored member. What no step has yet examined
 * is a peak at that member, or between the step before it and the end. */
INLINE void finish_extreme(const monitor *m, int k, const masks sound, const lanes fraction,
                           lanes value)
{
    const rows r = signal_rows(m, k);
    search_saved_peaks(m, k);
    peak_bracket h;
    EACH (i) {
        const real last = row_get(r, LAST, i);
        const real end = row_get(r, NEXT, i);
        const mask at_end = (end > last) | (fraction[i] < SLOPE_FRACTION);
        const real before = row_get(r, BEFORE_LAST, i);
        const mask falling = last < before;
        set_step_before(&h, m->state, i, pick(falling, NOT_A_NUMBER, before), last);
        probe_set(&h.middle, i, pick(at_end, fraction[i], K(0.0)), greater(end, last));
        probe_set(&h.right, i, fraction[i], end);
        h.floor[i] = greater_or_nan(row_get(r, BEST_SAMPLE, i), row_get(r, BEST_PEAK, i));
        h.floor[i] = greater_or_nan(h.floor[i], end);
        h.searching[i] = sound[i] & (is_false(falling) | (end > last));
    }
    search_and_vary_peak(m, k, m->state, &h);
    EACH (i)
        value[i] = greater_or_nan(h.floor[i], h.middle.value[i]);
}

#endif
