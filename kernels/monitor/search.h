/* Finds the first crossing in a step, by partial steps from the stored member.
 *
 * Bisection, left half first, isolates a span in which every trigger is decided and some are
 * crossed. Newton's method then closes in on the first of those. A search keeps its place in the
 * registers, so it finds the same crossing in whichever launch it is taken up. */
#ifndef TT_KERNELS_MONITOR_SEARCH_H
#define TT_KERNELS_MONITOR_SEARCH_H

#include "kernels/monitor/trigger.h"

/* Fractions of a step. In the first, only the truths at the ends count. The second is how closely
 * a step that fails is searched for a crossing before the failure. */
#define NARROWEST_SPAN BY_PRECISION(K(0x1p-40), K(0x1p-18))
#define SPAN_BEFORE_FAILURE K(0x1p-10)

/* How far beyond the surface a crossing is put: at least, and at most for rounding's sake. */
#define LEAST_OVERSHOOT BY_PRECISION(K(0x1p-50), K(0x1p-22))
#define MOST_OVERSHOOT BY_PRECISION(K(0x1p-26), K(0x1p-12))

/* After the first number of tests the functions' own rates are trusted, and after the second a
 * member is given up. */
#define STRICT_TESTS K(256.0)
#define MOST_TESTS K(512.0)

enum {
    NEWTON_PROBES = 8, /* after which every other probe bisects */
    MOST_ROOT_PROBES = 128,
    END_REGISTERS = TT_QUANTITY_REGISTERS + QUANTITIES
};

/* Fractions of the step, with a crossing or a failure between them. */
typedef struct {
    lanes low, high;
    masks crosses, fails;
} bracket;

INLINE real step_seconds(const monitor *m, int i)
{
    return absolute(register_get(m, TT_STEP_LENGTH, i)) * next_size(m->state, i);
}

INLINE void begin_search(const monitor *m, int i, mask chosen, real from)
{
    register_set_where(chosen, m, TT_SEARCHED, i, from);
    register_set_where(chosen, m, TT_WIDTH_TO_TRY, i, K(1.0));
    register_set_where(chosen, m, TT_TESTS, i, K(0.0));
}

/* The end of the step has been sampled already, and a partial step might round otherwise. */
OUT_OF_LINE void recall_end(const monitor *m, const lanes fraction)
{
    EACH_WANTED (q, m)
        EACH (i)
            register_set_where(fraction[i] == K(1.0), m, TT_QUANTITY_REGISTERS + q, i,
                               register_get(m, END_REGISTERS + q, i));
    EACH (i) {
        const mask at_end = fraction[i] == K(1.0);
        const real failed =
            pick(register_get(m, TT_FAILURE, i) == STATUS(OK), K(0.0), NOT_A_NUMBER);
        register_set_where(at_end, m, TT_PROBE_FAILED, i, failed);
        register_set_where(at_end, m, TT_NOW, i,
                           time_at(m, i, clock_after(m, m->state, i, K(1.0))));
    }
}

INLINE mask has_probe_failed(const monitor *m, int i)
{
    return is_nan(register_get(m, TT_PROBE_FAILED, i));
}

/* ---- Isolating ---- */

OUT_OF_LINE void test_spans(const monitor *m, const masks open, const bracket *b, finding *found)
{
    lanes inner;
    masks moving, lenient;
    EACH (i) {
        moving[i] = open[i] & (b->high[i] < K(1.0));
        inner[i] = pick(moving[i], b->high[i], K(0.0));
        lenient[i] = open[i] & (register_get(m, TT_TESTS, i) >= STRICT_TESTS);
        register_set(m, TT_SPAN, i, (b->high[i] - b->low[i]) * step_seconds(m, i));
    }
    block probed;
    if (any_member(moving))
        probe(m, m->state, inner, &probed);
    recall_end(m, b->high);
    run_routine(m, TT_FOLLOW);
    judge_span(m, any_member(lenient) ? lenient : 0, found);
}

/* Marks as pending the triggers that are crossed in the span. */
OUT_OF_LINE void note_candidates(const monitor *m, const masks chosen)
{
    run_routine(m, TT_TANGENTS);
    EACH_TRIGGER (k, m) {
        EACH (i) {
            const approach a = approach_to(m, k, i);
            row_set_where(chosen[i], a.r, TT_PENDING, i, as_number(a.acts & is_crossed(a)));
        }
    }
}

/* Of the cubic that has the function's values and rates at both ends, as a share of the span. */
INLINE real root_of_cubic(approach a, real span)
{
    const real first = toward(a, TT_EARLIER_VALUE);
    const real rise = toward(a, TT_VALUE) - first;
    const real slope = span * toward(a, TT_EARLIER_RATE);
    const real cubic = (slope + span * toward(a, TT_RATE)) - (rise + rise);
    const real square = (rise - slope) - cubic;
    real x = -first / rise;
    for (int n = 0; n < 3; n++)
        x -= mul_add(mul_add(mul_add(cubic, x, square), x, slope), x, first) /
             mul_add(mul_add(K(3.0) * cubic, x, square + square), x, slope);
    return pick((x >= K(0.0)) & (x <= K(1.0)), x, greater(K(0.0), -first / rise));
}

OUT_OF_LINE void guess_crossings(const monitor *m, const masks chosen, const bracket *b,
                                 lanes guess)
{
    note_candidates(m, chosen);
    EACH (i)
        guess[i] = pick(chosen[i], b->high[i], guess[i]);
    EACH_TRIGGER (k, m) {
        EACH (i) {
            const approach a = approach_to(m, k, i);
            const real share = root_of_cubic(a, register_get(m, TT_SPAN, i));
            const real at = mul_add(share, b->high[i] - b->low[i], b->low[i]) + LEAST_OVERSHOOT;
            const mask pending = chosen[i] & (row_get(a.r, TT_PENDING, i) == K(1.0));
            guess[i] = pick(pending, lesser(at, guess[i]), guess[i]);
        }
    }
}

/* Halves a span that is in doubt, and passes over one that is clear. */
INLINE void weigh_span(const monitor *m, const finding *f, int i, bracket *b, mask *open,
                       mask *passes, mask *isolated)
{
    const real width = b->high[i] - b->low[i];
    const real tests = register_get(m, TT_TESTS, i);
    const mask broken = f->broken[i] | has_probe_failed(m, i);
    const mask doubtful = (broken & (width > SPAN_BEFORE_FAILURE)) |
                          (is_false(broken) & f->undecided[i] & (width > NARROWEST_SPAN));
    const mask fails = *open & ((broken & is_false(doubtful)) | is_false(tests < MOST_TESTS));
    *open &= is_false(fails);
    *isolated = *open & is_false(doubtful) & f->crossed[i];
    *open &= is_false(*isolated);
    *passes = *open & is_false(doubtful);
    b->fails[i] |= fails;
    b->crosses[i] |= *isolated;
    register_set_where(*passes, m, TT_SEARCHED, i, b->high[i]);
    register_set_where(*open, m, TT_WIDTH_TO_TRY, i, pick(doubtful, K(0.5), K(2.0)) * width);
    register_set_where(*open, m, TT_TESTS, i, tests + K(1.0));
    *open &= is_false(*passes & (b->high[i] == K(1.0)));
}

/* A member that neither crosses nor fails has been searched to the end of its step. */
OUT_OF_LINE void isolate_crossings(const monitor *m, const masks chosen, bracket *b, lanes guess)
{
    masks open, passes, isolated;
    EACH (i) {
        open[i] = chosen[i];
        b->crosses[i] = b->fails[i] = NO_LANE;
        b->low[i] = b->high[i] = guess[i] = K(0.0);
    }
    while (any_member(open)) {
        EACH (i) {
            const real from = register_get(m, TT_SEARCHED, i);
            const real to = lesser(from + register_get(m, TT_WIDTH_TO_TRY, i), K(1.0));
            b->low[i] = pick(open[i], from, b->low[i]);
            b->high[i] = pick(open[i], to, b->high[i]);
        }
        finding found;
        test_spans(m, open, b, &found);
        EACH (i)
            weigh_span(m, &found, i, b, &open[i], &passes[i], &isolated[i]);
        if (any_member(isolated))
            guess_crossings(m, isolated, b, guess);
        rearm_events(m, passes);
        keep_sample(m, passes);
    }
}

/* ---- Closing in ---- */

/* What one probe says: where Newton's method puts the first root, and how far it is blurred. */
typedef struct {
    lanes root, blur;
    masks beyond, broken;
} sighting;

OUT_OF_LINE void sight_root(const monitor *m, const lanes at, sighting *s)
{
    run_routine(m, TT_TANGENTS);
    EACH (i) {
        s->root[i] = TT_INFINITY;
        s->blur[i] = K(0.0);
        s->beyond[i] = s->broken[i] = has_probe_failed(m, i);
    }
    EACH_TRIGGER (k, m) {
        EACH (i) {
            const approach a = approach_to(m, k, i);
            const real per_slope = K(1.0) / (toward(a, TT_RATE) * step_seconds(m, i));
            const real root = mul_add(-toward(a, TT_VALUE), per_slope, at[i]);
            const mask pending = row_get(a.r, TT_PENDING, i) == K(1.0);
            const mask first = pending & (per_slope > K(0.0)) & (root < s->root[i]);
            s->root[i] = pick(first, root, s->root[i]);
            s->blur[i] = pick(first, row_get(a.r, TT_NOISE, i) * per_slope, s->blur[i]);
            s->broken[i] |= has_no_value(a);
            s->beyond[i] |= has_no_value(a) | (pending & is_crossed(a));
        }
    }
}

/* Rounding makes a function flat near its root, so the overshoot grows until it gets across.
 * Returns whether the member is still open. */
INLINE mask next_root_probe(const sighting *s, int i, bool bisects, bracket *b, real *at,
                            real *growth)
{
    const real least = greater(lesser(s->blur[i], MOST_OVERSHOOT), LEAST_OVERSHOOT);
    const mask near = absolute(*at - s->root[i]) <= K(4.0) * least * *growth;
    b->high[i] = pick(s->beyond[i], *at, b->high[i]);
    b->low[i] = pick(s->beyond[i], b->low[i], *at);
    *growth *= pick(near & is_false(s->beyond[i]), K(2.0), K(1.0));

    const mask closed = b->high[i] - b->low[i] <= K(2.0) * LEAST_OVERSHOOT;
    const mask done = (*at == b->high[i]) & (closed | (near & is_false(s->broken[i])));
    const real aim = mul_add(least, *growth, greater(b->low[i], s->root[i]));
    const real middle = K(0.5) * (b->low[i] + b->high[i]);
    const real next = bisects ? middle : pick(aim < b->high[i], aim, middle);
    *at = pick(done | closed, b->high[i], next);
    return is_false(done);
}

/* Leaves `at` just beyond each crossing, with the members there in `probed` and in the registers.
 * One that has closed in goes on probing the same point, and so gets the same bits again. */
OUT_OF_LINE void locate_crossings(const monitor *m, bracket *b, lanes at, block *probed)
{
    masks open;
    lanes growth;
    sighting s;
    EACH (i) {
        open[i] = b->crosses[i];
        growth[i] = K(1.0);
    }
    for (int n = 0; n < MOST_ROOT_PROBES && any_member(open); n++) {
        probe(m, m->state, at, probed);
        recall_end(m, at);
        sight_root(m, at, &s);
        EACH (i) {
            real next = at[i];
            const mask goes_on =
                next_root_probe(&s, i, n >= NEWTON_PROBES && n % 2, b, &next, &growth[i]);
            at[i] = pick(open[i], next, at[i]);
            open[i] &= goes_on;
        }
    }
    EACH (i) {
        const mask lost = b->crosses[i] & (open[i] | s.broken[i]);
        b->fails[i] |= lost;
        b->crosses[i] &= is_false(lost);
    }
}

#endif
