/* Takes a block of members through time: the three entry points of every kernel.
 *
 * A method's file defines the following, and then includes this one.
 *
 *   INPUTS, QUANTITIES   how many the model has
 *   method_state         all that it carries from step to step, as a struct of `lanes`
 *   method_trial         a step that has been solved but not yet taken
 *   method_start         a member's state from its inputs; answers its fate
 *   method_solve         the next step; answers whether a live member failed, and then sets fates
 *   method_commit        takes the step
 *   method_tidy          folds wide sums, every TIDY_EVERY steps
 *   method_shorten       makes a member's step a fraction of what it was
 *   method_observe       at least the wanted quantities
 *   method_energy        what the method should conserve
 *
 * When a member fails, its last good state goes to the buffer and is never written again. Its lane
 * runs on, computing nonsense that nobody reads, so the common path needs no selects. */
#ifndef TT_KERNELS_MARCH_H
#define TT_KERNELS_MARCH_H

#include "kernels/record.h"

enum {
    TIDY_EVERY = 16
};

typedef struct {
    method_state method;
    lanes fate;
    wide_lanes steps;
    lanes first_energy, energy_error;
} carried;

enum {
    STATE_ROWS = sizeof(carried) / sizeof(lanes)
};

typedef union {
    carried named;
    lanes row[STATE_ROWS];
} block;

#define ALL_QUANTITIES (~(tt_u64)0)

INLINE bool has_bit(tt_u64 set, int bit)
{
    return (set >> bit) & 1;
}

/* Two halves of 20 bits, so that single precision counts 2^40 steps exactly. */
INLINE wide count_steps(tt_u64 steps)
{
    const tt_u64 low = steps & 0xfffff;
    return (wide){splat((scalar)(steps - low)), splat((scalar)low)};
}

INLINE void load_block(rows state, block *b, masks live)
{
    UNROLL
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            b->row[row][i] = row_get(state, row, i);
    EACH (i)
        live[i] = b->named.fate[i] == FATE(OK);
}

INLINE void store_live(rows state, block *b, const masks live, tt_u64 steps)
{
    const wide count = count_steps(steps);
    EACH (i)
        wide_set(&b->named.steps, i, count);
    UNROLL
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set_where(live[i], state, row, i, b->row[row][i]);
}

INLINE void check_energy(carried *c)
{
    EACH (i) {
        const real drift = absolute(method_energy(&c->method, i) - c->first_energy[i]);
        c->energy_error[i] = greater(c->energy_error[i], drift);
    }
}

INLINE void start_records(const tt_launch *launch, rows records, const method_state *s)
{
    wide_lanes values[QUANTITIES];
    method_observe(s, ALL_QUANTITIES, values);
    for (int q = 0; q < QUANTITIES; q++) {
        if (has_bit(launch->extremes, q)) {
            EACH (i)
                extremes_start(records, i, wide_value(&values[q], i));
            records = rows_after(records, TT_EXTREMES_ROWS);
        }
        if (has_bit(launch->moments, q)) {
            EACH (i)
                moments_start(records, i, wide_value(&values[q], i));
            records = rows_after(records, TT_MOMENTS_ROWS);
        }
    }
}

INLINE void add_to_records(const tt_launch *launch, rows records, const method_state *s,
                           const masks live)
{
    wide_lanes values[QUANTITIES];
    method_observe(s, launch->extremes | launch->moments, values);
    UNROLL
    for (int q = 0; q < QUANTITIES; q++) {
        if (has_bit(launch->extremes, q)) {
            EACH (i)
                extremes_add(records, i, live[i], wide_value(&values[q], i));
            records = rows_after(records, TT_EXTREMES_ROWS);
        }
        if (has_bit(launch->moments, q)) {
            EACH (i)
                moments_add(records, i, live[i], wide_value(&values[q], i));
            records = rows_after(records, TT_MOMENTS_ROWS);
        }
    }
}

INLINE void march_start(const tt_launch *launch, rows inputs, rows state)
{
    wide_lanes given[TT_IN_MODEL + INPUTS];
    masks finite;
    EACH (i)
        finite[i] = is_finite(K(0.0));
    for (int input = 0; input < TT_IN_MODEL + INPUTS; input++) {
        EACH (i) {
            wide_set(&given[input], i, input_get(inputs, input, i));
            finite[i] &= is_finite(wide_value(&given[input], i));
        }
    }

    block b;
    carried *c = &b.named;
    EACH (i) {
        const real step = wide_value(&given[TT_IN_STEP], i);
        const real fate = method_start(&c->method, i, step, given + TT_IN_MODEL);
        c->fate[i] = pick(finite[i], fate, FATE(INVALID));
        wide_set(&c->steps, i, count_steps(0));
        c->first_energy[i] = method_energy(&c->method, i);
        c->energy_error[i] = K(0.0);
    }
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set(state, row, i, b.row[row][i]);
    start_records(launch, rows_after(state, STATE_ROWS), &c->method);
}

/* Steps on from `step` until a live member fails or the launch is over. Answers the step reached.
 */
INLINE tt_u64 run_until_failure(const tt_launch *launch, tt_u64 step, carried *c, const masks live,
                                rows records)
{
    tt_u64 next_check = (step / launch->check_every + 1) * launch->check_every;
    method_trial trial;
    while (step < launch->last_step && !method_solve(&c->method, live, &trial, c->fate)) {
        method_commit(&c->method, &trial);
        step++;
        if (step % TIDY_EVERY == 0)
            method_tidy(&c->method);
        if (launch->extremes | launch->moments)
            add_to_records(launch, records, &c->method, live);
        if (step == next_check) {
            check_energy(c);
            next_check += launch->check_every;
        }
    }
    return step;
}

/* After a failure the others solve the same step again, which gives them the same bits. */
INLINE void march_advance(const tt_launch *launch, rows state)
{
    block b;
    masks live;
    load_block(state, &b, live);
    for (tt_u64 step = launch->step; step < launch->last_step && any_member(live);) {
        step = run_until_failure(launch, step, &b.named, live, rows_after(state, STATE_ROWS));
        store_live(state, &b, live, step);
        EACH (i)
            live[i] &= b.named.fate[i] == FATE(OK);
    }
}

/* Works on the block's private copy, so that looking never changes a result. The values of members
 * that are not live mean nothing afterwards. */
INLINE void take_side_step(carried *c, const masks live, real fraction)
{
    EACH (i)
        method_shorten(&c->method, i, fraction);
    method_trial trial;
    method_solve(&c->method, live, &trial, c->fate);
    method_commit(&c->method, &trial);
}

/* A member with a value that is not finite has diverged. An invalid one has no values at all. */
INLINE void report_value(rows outputs, int output, int i, lanes fate, wide x)
{
    const mask lost = (fate[i] == FATE(OK)) & is_false(is_finite(narrow(x)));
    fate[i] = pick(lost, FATE(DIVERGED), fate[i]);
    x.high = pick(fate[i] == FATE(INVALID), NOT_A_NUMBER, x.high);
    output_set(outputs, output, i, x);
}

INLINE void report_records(const tt_launch *launch, rows records, carried *c,
                           const wide_lanes *values, rows outputs)
{
    int output = TT_OUT_MODEL + QUANTITIES;
    for (int q = 0; q < QUANTITIES; q++) {
        if (has_bit(launch->extremes, q)) {
            EACH (i) {
                const real now = wide_value(&values[q], i);
                const real least = lesser(now, row_get(records, LEAST, i));
                const real greatest = greater(now, row_get(records, GREATEST, i));
                report_value(outputs, output, i, c->fate, widen(least));
                report_value(outputs, output + 1, i, c->fate, widen(greatest));
            }
            records = rows_after(records, TT_EXTREMES_ROWS);
            output += 2;
        }
        if (has_bit(launch->moments, q)) {
            EACH (i) {
                const moments m = moments_of(records, i, wide_value(&c->steps, i));
                report_value(outputs, output, i, c->fate, widen(m.mean));
                report_value(outputs, output + 1, i, c->fate, widen(m.deviation));
            }
            records = rows_after(records, TT_MOMENTS_ROWS);
            output += 2;
        }
    }
}

INLINE void march_report(const tt_launch *launch, rows state, rows outputs)
{
    block b;
    carried *c = &b.named;
    masks live;
    load_block(state, &b, live);
    if (launch->side_step > 0)
        take_side_step(c, live, splat((scalar)launch->side_step / (scalar)TT_WHOLE_STEP));
    check_energy(c);

    wide_lanes values[QUANTITIES];
    method_observe(&c->method, ALL_QUANTITIES, values);
    for (int q = 0; q < QUANTITIES; q++) {
        EACH (i) {

            report_value(outputs, TT_OUT_MODEL + q, i, c->fate, wide_get(&values[q], i));
        }
    }
    report_records(launch, rows_after(state, STATE_ROWS), c, values, outputs);
    EACH (i) {
        output_set(outputs, TT_OUT_STEPS, i, wide_get(&c->steps, i));
        report_value(outputs, TT_OUT_ENERGY_ERROR, i, c->fate, widen(c->energy_error[i]));
        output_set(outputs, TT_OUT_STATUS, i, widen(c->fate[i]));
    }
}

#endif
