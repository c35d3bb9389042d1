/* A block's private copy of what its members carry, and what can be seen from it. */
#ifndef TT_KERNELS_BLOCK_H
#define TT_KERNELS_BLOCK_H

#include "kernels/position.h"
#include "kernels/tangents.h"

#ifndef ADAPTIVE
#define ADAPTIVE 0
#endif

#if ADAPTIVE
/* What control.h keeps. Like the member's clock, sizes are in units of the longest step. */
typedef struct {
    lanes shortfall;       /* for the host */
    lanes size, last_size; /* of the next step, and of the one before */
    lanes cleared;    /* 1 if the next step has passed its test, and waits for a later launch */
    lanes last_ideal; /* the size at which the last step would just have passed */
    lanes longest;    /* in seconds */
    lanes tried;
    lanes paced_at;           /* its clock, when its pace was last judged */
    lanes largest[VARIABLES]; /* magnitudes so far */
} step_control;
#endif

typedef struct {
    lanes status;
#if ADAPTIVE
    step_control control;
#endif
    method_state method;
#ifdef DIRECTIONS
    tangents tangents;
#endif
    dd_lanes steps; /* its clock */
    lanes first_energy, energy_error;
} carried;

#define ROW_OF(field) ((int)(__builtin_offsetof(carried, field) / sizeof(lanes)))

enum {
    STATUS_ROW = TT_STATUS_ROW,
    METHOD_ROW = ROW_OF(method),
    STEPS_ROW = ROW_OF(steps),
    STATE_ROWS = sizeof(carried) / sizeof(lanes)
};

typedef union {
    carried named;
    lanes row[STATE_ROWS];
} block;

#define ALL_QUANTITIES (~(tt_u64)0)

/* A count of equal steps is in two halves of 20 bits, so that single precision counts 2^40 exactly.
 */
INLINE dd count_on(dd count, real steps)
{
    const real low = count.low + steps;
    const real carry = pick(low < K(0x1p20), K(0.0), K(0x1p20));
    return (dd){count.high + carry, low - carry};
}

#if ADAPTIVE
#define LARGEST_ROW (VARIABLES_ARE_STATE ? ROW_OF(control.largest) : 0)
#define next_size(state, i) row_get(state, ROW_OF(control.size), i)
#define last_size(state, i) row_get(state, ROW_OF(control.last_size), i)
#else
#define LARGEST_ROW 0
#define next_size(state, i) ((void)(state), (void)(i), K(1.0))
#define last_size(state, i) next_size(state, i)
#endif

/* How many times as long a stored member's next step is as its last. */
INLINE real step_growth(rows state, int i)
{
    return next_size(state, i) / last_size(state, i);
}

/* A stored member's clock, after a fraction of its next step. */
INLINE real steps_and(rows state, int i, real fraction)
{
    return row_get(state, STEPS_ROW, i) +
           (row_get(state, STEPS_ROW + 1, i) + fraction * next_size(state, i));
}

SHARED void load_block(rows state, block *b)
{
    UNROLL_ROWS
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            b->row[row][i] = row_get(state, row, i);
}

SHARED void store_chosen(rows state, const block *b, const masks chosen)
{
    UNROLL_ROWS
    for (int row = 0; row < STATE_ROWS; row++)
        EACH (i)
            row_set_where(chosen[i], state, row, i, b->row[row][i]);
}

/* The same rows, but a compiler cannot tell. It would otherwise keep each row's address through all
 * the steps, in a third of a GPU's registers. `count` is below 2^63. */
INLINE rows unshared(rows state, tt_u64 count)
{
    return (rows){state.first, state.stride + (count >> 63)};
}

/* With equal steps, the block's clocks are as they were loaded, so many steps ago. */
INLINE void store_live(rows state, const block *b, const masks live, tt_u64 since)
{
    state = unshared(state, since);
    store_chosen(state, b, live);
    if (ADAPTIVE)
        return;
    EACH (i) {
        const dd count = count_on(dd_get(&b->named.steps, i), splat((scalar)(int)since));
        row_set_where(live[i], state, STEPS_ROW, i, count.high);
        row_set_where(live[i], state, STEPS_ROW + 1, i, count.low);
    }
}

/* How far members may go in a launch. */
typedef struct {
    lanes reach; /* the fraction of its next step that comes before the launch's time */
#if ADAPTIVE
    dd_lanes end;
    real most_steps;
#endif
} horizon;

/* These give the size of a member's next step, and how many times as long that is as its last.
 * move_clock takes it on by a fraction of that step, and returns whether it has tried too many. */
#if ADAPTIVE
#define carried_size(c, i) ((c)->control.size[i])
#define carried_growth(c, i) ((c)->control.size[i] / (c)->control.last_size[i])

INLINE mask move_clock(carried *c, int i, real fraction, const horizon *h, real *shift)
{
    step_control *control = &c->control;
    const dd now = dd_add(dd_get(&c->steps, i), dd_from(fraction * control->size[i]));
    const real left = (h->end.high[i] - now.high) + (h->end.low[i] - now.low);
    dd_set(&c->steps, i, now);
    *shift = K(0.0);
    control->size[i] = pick(left > K(0.0), lesser(left, control->size[i]), control->size[i]);
    control->last_size[i] = control->size[i];
    control->cleared[i] = K(0.0);
    control->tried[i] += K(1.0);
    return (h->most_steps > K(0.0)) & is_false(control->tried[i] < h->most_steps);
}
#else
#define carried_size(c, i) K(1.0)
#define carried_growth(c, i) K(1.0)

INLINE mask move_clock(carried *c, int i, real fraction, const horizon *h, real *shift)
{
    const real carry = pick(*shift + fraction < K(1.0), K(0.0), K(1.0));
    *shift = greater((fraction - carry) + *shift, K(0.0));
    dd_set(&c->steps, i, count_on(dd_get(&c->steps, i), carry));
    (void)h;
    return is_false(EVERY_LANE);
}
#endif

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

/* A compiled program's `wanted` is a constant, which spares the work for every other quantity. */
#ifdef TT_COMPILED_PROGRAM
#define observe_for_monitor method_observe
#else
#define observe_for_monitor measure_quantities
#endif

#ifdef DIRECTIONS
/* Comes before the method takes the step. `chosen` may be null, for every member. */
INLINE void carry_tangents(carried *c, const method_trial *trial, const mask *chosen)
{
    lanes error;
    if (!chosen) {
        vary_tangents(&c->method, trial, &c->tangents, error);
        return;
    }
    tangents next = c->tangents;
    vary_tangents(&c->method, trial, &next, error);
    take_tangents_where(chosen, &next, &c->tangents);
}
#endif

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
    WITH_TANGENTS(carry_tangents(c, &trial, moving));
#if ADAPTIVE
    method_commit_where(&c->method, &trial, moving);
#else
    method_commit(&c->method, &trial);
    for (int row = METHOD_ROW; row < STEPS_ROW; row++)
        EACH (i)
            b->row[row][i] = pick(moving[i], b->row[row][i], row_get(from, row, i));
#endif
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
