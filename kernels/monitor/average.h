/* The mean and deviation of a signal over time.
 *
 * The trapezoid rule over whole steps errs only at its ends. With time in steps and running inward,
 * each end lacks f'/12 - f(3)/720 + f(5)/30240 (Euler-Maclaurin). For methods above order 2 that is
 * added, from the polynomial through seven points that divide the end step evenly. The same seven
 * points integrate a last, partial step, and every step of an adaptive method. */
#ifndef TT_KERNELS_MONITOR_AVERAGE_H
#define TT_KERNELS_MONITOR_AVERAGE_H

#include "kernels/monitor/signal.h"

/* Sums are of the departure from the first value, so that a large mean does not swamp the spread.
 * Their unit is the first departure that is not 0, so that squares neither overflow nor vanish. */
enum {
    ORIGIN,
    UNIT,
    SUM,
    SUM_LOW,
    SQUARES,
    SQUARES_LOW,
    SUMS_ROWS
};

/* A report adds the end's terms to a copy, so that it never changes a result. */
enum {
    RUNNING_SUMS = OWN_ROWS,
    FINAL_SUMS = RUNNING_SUMS + SUMS_ROWS
};

enum {
    END_CORRECTION,
    PARTIAL_STEP,
    RULE_PARTS = 6,
    RULE_DENOMINATOR = 1680
};

CONSTANT short rule_weights[2][RULE_PARTS + 1] = {
    {-483, -936, 2223, 272, -2169, 1368, -275},
    {82, 432, 54, 544, 54, 432, 82},
};

INLINE bool is_average(tt_record record)
{
    return record.kind == TT_RECORD_MEAN || record.kind == TT_RECORD_STD;
}

INLINE bool has_averages(const monitor *m)
{
    return PROGRAM(m)->saved_state_count < PROGRAM(m)->record_count;
}

INLINE void start_average(rows r)
{
    const rows sums = rows_after(r, RUNNING_SUMS);
    for (int row = 0; row < SUMS_ROWS; row++)
        EACH (i)
            row_set(sums, row, i, K(0.0));
    EACH (i)
        row_set(sums, ORIGIN, i, row_get(r, NEXT, i));
}

/* Forgets all before the value that has been probed. */
INLINE void clear_average(rows r, int i, mask chosen)
{
    const rows sums = rows_after(r, RUNNING_SUMS);
    for (int row = 0; row < SUMS_ROWS; row++)
        row_set_where(chosen, sums, row, i, row == ORIGIN ? row_get(r, PROBED, i) : K(0.0));
}

INLINE void add_to_sum(rows sums, int row, int i, mask chosen, real term)
{
    const dd sum = two_sum(row_get(sums, row, i), row_get(sums, row + 1, i) + term);
    row_set_where(chosen, sums, row, i, sum.high);
    row_set_where(chosen, sums, row + 1, i, sum.low);
}

/* Leaves alone a member whose weight is 0. */
OUT_OF_LINE void add_to_sums(rows sums, const lanes value, const lanes weight)
{
    EACH (i) {
        const mask chosen = weight[i] != K(0.0);
        const real gap = value[i] - row_get(sums, ORIGIN, i);
        const real known = row_get(sums, UNIT, i);
        const real unit = pick(known == K(0.0), absolute(gap), known);
        const real departure = pick(unit == K(0.0), K(0.0), gap / unit);
        const real term = weight[i] * departure;
        row_set_where(chosen, sums, UNIT, i, unit);
        add_to_sum(sums, SUM, i, chosen, term);
        add_to_sum(sums, SQUARES, i, chosen, term * departure);
    }
}

INLINE void note_average(rows r, const masks live)
{
    lanes value;
    lanes weight;
    EACH (i) {
        value[i] = row_get(r, NEXT, i);
        weight[i] = pick(live[i], K(1.0), K(0.0));
        row_set_where(live[i], r, LAST, i, value[i]);
    }
    if (!ADAPTIVE)
        add_to_sums(rows_after(r, RUNNING_SUMS), value, weight);
}

/* Adds a rule over `span` of a step from the stored member, to one set of every average's sums;
 * or with a negative sign, takes it away. */
OUT_OF_LINE void apply_rule(const monitor *m, int rule, const lanes span, int sign, int sums)
{
    masks counted;
    EACH (i)
        counted[i] = span[i] != K(0.0);
    if (!has_averages(m) || !any_member(counted))
        return;
    for (int part = 0; part <= RULE_PARTS; part++) {
        const real along = splat((scalar)part / (scalar)RULE_PARTS);
        const real share =
            splat((scalar)(sign * rule_weights[rule][part]) / (scalar)RULE_DENOMINATOR);
        lanes fraction;
        lanes weight;
        EACH (i) {
            fraction[i] = along * span[i];
            weight[i] = share * absolute(span[i]) * next_size(m->state, i);
        }
        probe_signals(m, m->state, fraction);
        for (int k = 0; k < PROGRAM(m)->record_count; k++) {
            lanes value;
            read_probe(m, k, value);
            if (is_average(record_at(m, k)))
                add_to_sums(rows_after(signal_rows(m, k), sums), value, weight);
        }
    }
}

/* Over the whole of the step that is being examined. */
INLINE void apply_rule_to_step(const monitor *m, int rule, const masks live)
{
    lanes span;
    EACH (i)
        span[i] = pick(live[i], K(1.0), K(0.0));
    apply_rule(m, rule, span, 1, RUNNING_SUMS);
}

/* The running sums count the whole of the last value, and the trapezoid rule half of it. */
INLINE void copy_sums(rows r)
{
    for (int row = 0; row < SUMS_ROWS; row++)
        EACH (i)
            row_set(r, FINAL_SUMS + row, i, row_get(r, RUNNING_SUMS + row, i));
    if (ADAPTIVE)
        return;
    lanes value;
    lanes weight;
    EACH (i) {
        value[i] = row_get(r, LAST, i);
        weight[i] = K(-0.5);
    }
    add_to_sums(rows_after(r, FINAL_SUMS), value, weight);
}

/* Completes every average's final sums, to a fraction past the stored member. */
INLINE void finish_sums(const monitor *m, const masks sound, const lanes fraction)
{
    for (int k = 0; k < PROGRAM(m)->record_count; k++)
        if (is_average(record_at(m, k)))
            copy_sums(signal_rows(m, k));
    lanes back;
    EACH (i)
        back[i] = pick(sound[i] & (register_get(m, TT_FRESH, i) == K(0.0)), K(-1.0), K(0.0));
    if (ADAPTIVE ? false : ORDER > 2)
        apply_rule(m, END_CORRECTION, back, 1, FINAL_SUMS);
    apply_rule(m, PARTIAL_STEP, fraction, 1, FINAL_SUMS);
}

INLINE void keep_final_sums(rows r, const masks chosen)
{
    for (int row = 0; row < SUMS_ROWS; row++)
        EACH (i)
            row_set_where(chosen[i], r, RUNNING_SUMS + row, i, row_get(r, FINAL_SUMS + row, i));
}

/* From the value that has been probed, of which the trapezoid rule counts half. */
INLINE void reopen_average(rows r, const masks chosen)
{
    lanes value;
    lanes weight;
    EACH (i) {
        value[i] = row_get(r, PROBED, i);
        weight[i] = pick(chosen[i], K(0.5), K(0.0));
        row_set_where(chosen[i], r, LAST, i, value[i]);
    }
    if (!ADAPTIVE)
        add_to_sums(rows_after(r, RUNNING_SUMS), value, weight);
}

INLINE void finish_average(const monitor *m, int k, const lanes fraction, lanes value)
{
    const rows sums = rows_after(signal_rows(m, k), FINAL_SUMS);
    const rows state = m->state;
    lanes deviation;
    EACH (i) {
        const real steps =
            clock_after(m, state, i, fraction[i]) - register_get(m, TT_RECORDED_FROM, i);
        const real span = pick(steps > K(0.0), steps, K(1.0));
        const real unit = row_get(sums, UNIT, i);
        const real mean = row_get(sums, SUM, i) / span;
        const real variance = mul_add(-mean, mean, row_get(sums, SQUARES, i) / span);
        value[i] = mul_add(unit, mean, row_get(sums, ORIGIN, i));
        deviation[i] = unit * square_root(greater(K(0.0), variance));
    }
    if (record_at(m, k).kind == TT_RECORD_STD)
        EACH (i)
            value[i] = deviation[i];
}

#endif
