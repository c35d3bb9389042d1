/* A block's private copy of what its members carry, and what can be seen from it. */
#ifndef TT_KERNELS_BLOCK_H
#define TT_KERNELS_BLOCK_H

#include "kernels/rows.h"

typedef struct {
    lanes status;
    method_state method;
    dd_lanes steps;
    lanes first_energy, energy_error;
} carried;

enum {
    STATUS_ROW = 0,
    STATE_ROWS = sizeof(carried) / sizeof(lanes),
    STEPS_ROW = 1 + sizeof(method_state) / sizeof(lanes)
};

typedef union {
    carried named;
    lanes row[STATE_ROWS];
} block;

/* Two halves of 20 bits, so that single precision counts 2^40 steps exactly. */
INLINE dd count_steps(tt_u64 steps)
{
    const tt_u64 low = steps & 0xfffff;
    return (dd){splat((scalar)(steps - low)), splat((scalar)low)};
}

/* The steps that a stored member has taken, and a fraction of one more. */
INLINE real steps_and(rows state, int i, real fraction)
{
    return row_get(state, STEPS_ROW, i) + (row_get(state, STEPS_ROW + 1, i) + fraction);
}

SHARED void load_block(rows state, block *b)
{
    UNROLL_ROWS
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            b->row[row][i] = row_get(state, row, i);
}

SHARED void store_live(rows state, block *b, const masks live, tt_u64 steps)
{
    /* This adds 0, but a compiler cannot tell. It would otherwise keep each row's address from
     * load_block through all the steps, in a third of a GPU's registers. */
    state.stride += steps >> 63;
    const dd count = count_steps(steps);
    EACH (i)
        dd_set(&b->named.steps, i, count);
    UNROLL_ROWS
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set_where(live[i], state, row, i, b->row[row][i]);
}

SHARED void measure_energy(const method_state *s, lanes energy)
{
    EACH (i)
        energy[i] = method_energy(s, i);
}

INLINE void check_energy(carried *c)
{
    lanes energy;
    measure_energy(&c->method, energy);
    EACH (i)
        c->energy_error[i] = greater(c->energy_error[i], absolute(energy[i] - c->first_energy[i]));
}

SHARED void measure_quantities(const method_state *s, tt_u64 wanted, dd_lanes *values)
{
    method_observe(s, wanted, values);
}

/* Fills `b` with stored members, each taken on or back by its fraction of a step. The statuses are
 * those of this step alone, and a member that fails it stays where it was. */
OUT_OF_LINE void take_partial_step(rows from, const lanes fraction, block *b)
{
    carried *c = &b->named;
    masks moving;
    load_block(from, b);
    EACH (i) {
        c->status[i] = STATUS(OK);
        moving[i] = fraction[i] != K(0.0);
    }
    if (!any_member(moving))
        return;

    EACH (i)
        method_shorten(&c->method, i, pick(moving[i], fraction[i], K(1.0)));
    method_trial trial;
    while (method_solve(&c->method, moving, &trial, c->status))
        EACH (i)
            moving[i] &= c->status[i] == STATUS(OK);
    method_commit(&c->method, &trial);
    for (int row = STATUS_ROW + 1; row < STEPS_ROW; row++)
        EACH (i)
            b->row[row][i] = pick(moving[i], b->row[row][i], row_get(from, row, i));
}

INLINE mask has_not_failed(real status)
{
    return (status == STATUS(OK)) | (status == STATUS(STOPPED));
}

/* A member with a value that is not finite has diverged. An invalid one has no values at all. */
INLINE void report_value(rows outputs, int output, int i, lanes status, dd x)
{
    const mask lost = has_not_failed(status[i]) & is_false(is_finite(dd_round(x)));
    status[i] = pick(lost, STATUS(DIVERGED), status[i]);
    x.high = pick(status[i] == STATUS(INVALID), NOT_A_NUMBER, x.high);
    output_set(outputs, output, i, x);
}

#endif
