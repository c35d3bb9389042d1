/* What two samples and the bounds between them say of the triggers.
 *
 * A trigger is crossed where its condition comes to differ from its side. An event's falling back
 * to false changes nothing else, so that crossing is only noted, and never located. */
#ifndef TT_KERNELS_MONITOR_TRIGGER_H
#define TT_KERNELS_MONITOR_TRIGGER_H

#include "kernels/monitor/registers.h"

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares k
#define EACH_TRIGGER(k, m) for (int k = 0; k < PROGRAM(m)->trigger_count; k++)

INLINE bool has_triggers(const monitor *m)
{
    return PROGRAM(m)->trigger_count > 0;
}

INLINE tt_trigger trigger_at(const monitor *m, int k)
{
    return PROGRAM(m)->trigger[k];
}

INLINE rows trigger_rows(const monitor *m, int k)
{
    return rows_after(m->registers, PROGRAM(m)->triggers + k * TT_TRIGGER_REGISTERS);
}

/* One trigger in one pack. */
typedef struct {
    rows r;
    int i;
    real side;
    real way;  /* 1 or -1: the sign in which its function moves toward a crossing */
    mask acts; /* whether that crossing has to be located */
} approach;

INLINE approach approach_to(const monitor *m, int k, int i)
{
    const real side = register_get(m, trigger_at(m, k).side, i);
    const real is_switch = splat((scalar)(k < PROGRAM(m)->switch_count));
    return (approach){trigger_rows(m, k), i, side, mul_add(K(-2.0), side, K(1.0)),
                      side <= is_switch};
}

INLINE real toward(approach a, int row)
{
    return a.way * row_get(a.r, row, a.i);
}

INLINE mask differs(approach a)
{
    return row_get(a.r, TT_TRUTH, a.i) == K(1.0) - a.side;
}

/* A member that has rebounded starts just beyond the surface, and crosses only by going further. */
INLINE mask is_crossed(approach a)
{
    return differs(a) & (toward(a, TT_VALUE) > toward(a, TT_EARLIER_VALUE));
}

INLINE mask has_no_value(approach a)
{
    return is_nan(row_get(a.r, TT_VALUE, a.i));
}

/* Whether the samples tell all: the function is monotone between them, or stays short of 0 by its
 * own bound, or by the lines from both ends at its extreme rates. */
INLINE mask is_decided(approach a, real span)
{
    const mask rising = a.way > K(0.0);
    const real least_rate = pick(rising, toward(a, TT_LEAST_RATE), toward(a, TT_MOST_RATE)) * span;
    const real most_rate = pick(rising, toward(a, TT_MOST_RATE), toward(a, TT_LEAST_RATE)) * span;
    const real first = toward(a, TT_EARLIER_VALUE);
    const real meeting = ((toward(a, TT_VALUE) - first) - least_rate) / (most_rate - least_rate);
    const real short_of = greater(first, row_get(a.r, TT_NOISE, a.i));
    const mask stays =
        (pick(rising, toward(a, TT_MOST_VALUE), toward(a, TT_LEAST_VALUE)) <= short_of) |
        (mul_add(most_rate, meeting, first) <= short_of);
    return (least_rate >= K(0.0)) | (most_rate <= K(0.0)) | (stays & is_false(is_crossed(a)));
}

/* The same from the function's own values and rates, for when its terms cancel so nearly that the
 * bounds on them tell nothing, as those of a conserved quantity do. */
INLINE mask seems_clear(approach a, real span)
{
    const real first = toward(a, TT_EARLIER_VALUE);
    const real last = toward(a, TT_VALUE);
    const real bend = greater(absolute(span * toward(a, TT_EARLIER_RATE) - (last - first)),
                              absolute(span * toward(a, TT_RATE) - (last - first)));
    return greater(first, last) + bend < K(0.0);
}

/* After TT_FOLLOW. */
INLINE bool is_any_near(const monitor *m, const masks live)
{
    masks near;
    EACH (i)
        near[i] = live[i] & is_false(register_get(m, TT_NEAREST, i) < K(0.0));
    return any_member(near);
}

/* What is known of a span, over all the triggers. */
typedef struct {
    masks undecided, crossed; /* the second, by a trigger that acts */
    masks broken;             /* a function has no value at the end */
} finding;

/* After TT_FOLLOW. `lenient` may be null. */
OUT_OF_LINE void judge_span(const monitor *m, const mask *lenient, finding *found)
{
    run_routine(m, TT_BOUND);
    if (lenient)
        run_routine(m, TT_TANGENTS);
    EACH (i)
        found->undecided[i] = found->crossed[i] = found->broken[i] = NO_LANE;
    EACH_TRIGGER (k, m) {
        EACH (i) {
            const approach a = approach_to(m, k, i);
            const real span = register_get(m, TT_SPAN, i);
            mask decided = is_decided(a, span);
            if (lenient)
                decided |= lenient[i] & seems_clear(a, span);
            found->undecided[i] |= is_false(decided);
            found->crossed[i] |= a.acts & is_crossed(a);
            found->broken[i] |= has_no_value(a);
        }
    }
    EACH (i)
        found->undecided[i] &= is_false(register_get(m, TT_NEAREST, i) < K(0.0));
}

/* After judge_span, for members that pass over the span. */
OUT_OF_LINE void rearm_events(const monitor *m, const masks passing)
{
    for (int k = PROGRAM(m)->switch_count; k < PROGRAM(m)->trigger_count; k++)
        EACH (i)
            register_set_where(passing[i] & is_crossed(approach_to(m, k, i)), m,
                               trigger_at(m, k).side, i, K(0.0));
}

/* Makes the sample the earlier one. */
INLINE void keep_sample(const monitor *m, const masks chosen)
{
    const rows registers = m->registers;
    UNROLL_PROGRAM
    for (int j = 0; j < PROGRAM(m)->sampled_count; j++) {
        const int from = PROGRAM(m)->sampled[j];
        const int to = PROGRAM(m)->earlier + j;
        EACH (i)
            row_set_where(chosen[i], registers, to, i, row_get(registers, from, i));
    }
    UNROLL_PROGRAM
    EACH_TRIGGER (k, m) {
        const rows r = trigger_rows(m, k);
        EACH (i)
            row_set_where(chosen[i], r, TT_EARLIER_VALUE, i, row_get(r, TT_VALUE, i));
    }
}

#endif
