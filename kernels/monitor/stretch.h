/* Following a stretch of equal steps at once, where a program reads only the model's own
 * quantities.
 *
 * A cheap step costs less than monitoring it. So the steps only widen each quantity's range, and
 * one box round them all is tested afterwards. If that cannot rule out a crossing, the caller takes
 * the same steps again one by one. No result depends on which way a step was followed. */
#ifndef TT_KERNELS_MONITOR_STRETCH_H
#define TT_KERNELS_MONITOR_STRETCH_H

#include "kernels/monitor/records.h"
#include "kernels/monitor/trigger.h"

/* Between these, a stretch grows with the steps before it, which bounds the share wasted. */
enum {
    SHORTEST_STRETCH = 32,
    LONGEST_STRETCH = 128
};

/* Of one quantity. If a record follows it, the range has the turns of parabolas between steps. */
typedef struct {
    lanes least, most, before_last, last;
} range;

/* Only a cheap step gains enough to pay for the stretches that are taken twice, and only such steps
 * are given this many packs. */
INLINE bool follows_stretches(const monitor *m)
{
    if (TT_PACKS < 8)
        return false;
    const bool takes_its_records = ORDER <= 2 ? true : PROGRAM(m)->record_count == 0;
    return PROGRAM(m)->stretches && takes_its_records;
}

INLINE void begin_ranges(const monitor *m, range *ranges)
{
    EACH_WANTED (q, m) {
        EACH (i) {
            ranges[q].least[i] = TT_INFINITY;
            ranges[q].most[i] = -TT_INFINITY;
        }
    }
    EACH_RECORD (k, m) {
        const rows r = signal_rows(m, k);
        const real sign = sign_of_signal(record_at(m, k));
        range *own = &ranges[record_at(m, k).quantity];
        EACH (i) {
            own->before_last[i] = sign * row_get(r, BEFORE_LAST, i);
            own->last[i] = sign * row_get(r, LAST, i);
        }
    }
}

INLINE bool is_recorded(const monitor *m, int quantity)
{
    bool found = false;
    EACH_RECORD (k, m)
        found |= record_at(m, k).quantity == quantity;
    return found;
}

/* In two loops, so that the processor can overlap many members' divisions. */
INLINE void widen_by_parabolas(range *r, const dd_lanes *values)
{
    lanes turn;
    EACH (i) {
        const real next = dd_value(values, i);
        turn[i] = turn_of_parabola(r->before_last[i], r->last[i], next);
        r->before_last[i] = r->last[i];
        r->last[i] = next;
    }
    EACH (i) {
        r->least[i] = lesser(lesser(r->least[i], r->last[i]), turn[i]);
        r->most[i] = greater(greater(r->most[i], r->last[i]), turn[i]);
    }
}

INLINE void widen_by_samples(range *r, const dd_lanes *values)
{
    EACH (i) {
        const real next = r->last[i] = dd_value(values, i);
        r->least[i] = lesser(r->least[i], next);
        r->most[i] = greater(r->most[i], next);
    }
}

/* A NaN could come only with a step that fails. */
INLINE void widen_ranges(const monitor *m, const method_state *s, range *ranges)
{
    dd_lanes values[QUANTITIES];
    if (PROGRAM(m)->wanted)
        observe_for_monitor(s, PROGRAM(m)->wanted, values);
    EACH_WANTED (q, m) {
        if (is_recorded(m, q))
            widen_by_parabolas(&ranges[q], &values[q]);
        else
            widen_by_samples(&ranges[q], &values[q]);
    }
}

INLINE void load_last_sample(const monitor *m, const range *ranges)
{
    EACH_WANTED (q, m)
        EACH (i)
            register_set(m, TT_QUANTITY_REGISTERS + q, i, ranges[q].last[i]);
}

/* Two made-up samples give a box that holds those of all the steps: a variable goes from its least
 * value to its greatest, and at both it runs backward at its greatest speed. */
INLINE void make_up_samples(const monitor *m, const range *ranges, int j)
{
    const int now = PROGRAM(m)->sampled[j];
    const int earlier = PROGRAM(m)->earlier + j;
    const range *r = &ranges[now - TT_QUANTITY_REGISTERS];
    const real is_rate = splat((scalar)PROGRAM(m)->sampled_as_rate[j]);
    EACH (i) {
        const real low = lesser(register_get(m, earlier, i), r->least[i]);
        const real high = greater(register_get(m, earlier, i), r->most[i]);
        const real backward = lesser(low, -high);
        register_set(m, earlier, i, pick(is_rate == K(1.0), backward, low));
        register_set(m, now, i, pick(is_rate == K(1.0), backward, high));
    }
}

/* The time of the last step is in its register. Leaves the earlier sample as it was. */
OUT_OF_LINE bool is_stretch_clear(const monitor *m, const range *ranges, const masks live)
{
    lanes kept[QUANTITIES + 1];
    load_last_sample(m, ranges);
    for (int j = 0; j < PROGRAM(m)->sampled_count; j++) {
        EACH (i)
            kept[j][i] = register_get(m, PROGRAM(m)->earlier + j, i);
        if (PROGRAM(m)->sampled[j] != TT_NOW)
            make_up_samples(m, ranges, j);
    }
    run_routine(m, TT_FOLLOW);
    for (int j = 0; j < PROGRAM(m)->sampled_count; j++)
        EACH (i)
            register_set(m, PROGRAM(m)->earlier + j, i, kept[j][i]);
    return !is_any_near(m, live);
}

/* Leaves the registers as monitor_step would have, after each of the steps. */
OUT_OF_LINE void keep_stretch(const monitor *m, const range *ranges, const masks live)
{
    for (int k = 0; k < PROGRAM(m)->record_count; k++) {
        const rows r = signal_rows(m, k);
        const range *own = &ranges[record_at(m, k).quantity];
        const real sign = sign_of_signal(record_at(m, k));
        EACH (i) {
            const real best = greater(sign * own->least[i], sign * own->most[i]);
            row_set_where(live[i], r, BEST_SAMPLE, i, greater(row_get(r, BEST_SAMPLE, i), best));
            row_set_where(live[i], r, BEFORE_LAST, i, sign * own->before_last[i]);
            row_set_where(live[i], r, LAST, i, sign * own->last[i]);
        }
    }
    if (!has_triggers(m))
        return;
    load_last_sample(m, ranges);
    run_routine(m, TT_FOLLOW);
    keep_sample(m, live);
}

#endif
