/* The routines that sample the triggers' functions, and bound them between two samples.
 *
 * Each variable is boxed by the control points of the cubic that has its values and rates at both
 * samples, with a pad for what a cubic leaves out. A function and its rate are then evaluated on
 * those boxes in interval arithmetic. That is a heuristic and no proof, but it sees a feature of
 * the function however narrow it is.
 *
 * Rates are by the time that has elapsed, which in a backward run is against the true time. */
#include "model/formula/formula.h"

#include "codegen/lower.h"
#include "expression/algebra.h"
#include "expression/bounds.h"
#include "expression/rewrite.h"

#include <stdlib.h>

enum {
    MOST_BOXED = TT_MOST_STARTS + 2, /* with the energy and the time */
    MOST_SYMBOLS = 2 * MOST_BOXED,
    /* Stand-ins for rates have these indices, which no register has. */
    FIRST_STAND_IN = 1 << 24
};

_Static_assert(TT_MOST_SAMPLED >= 2 * (2 * TT_MOST_COORDINATES + 2),
               "all that moves may be sampled");

/* The variables that the functions read, and then a stand-in for the rate of each. */
typedef struct boxes {
    size_t count;
    tt_id symbols[MOST_SYMBOLS];
    tt_id now[MOST_SYMBOLS], earlier[MOST_SYMBOLS];
    tt_bounds bounds[MOST_SYMBOLS];
} boxes;

/* For all the triggers. Those that are expanded show what is inside observables. */
typedef struct functions {
    size_t count;
    tt_id expanded[TT_MOST_TRIGGERS], rates[TT_MOST_TRIGGERS];
} functions;

static void store(tt_formulas *f, int routine, int trigger, int which, tt_id value)
{
    tt_add_store(f->graph, &f->stores, routine, tt_trigger_register(f, trigger, which), value);
}

/* ---- Samples ---- */

/* Returns the register that holds it as of the earlier sample. */
static tt_id keep_earlier(tt_formulas *f, tt_id symbol, bool as_rate)
{
    tt_program *p = f->program;
    const int now = tt_register_of(p, tt_graph_at(f->graph, symbol));
    int j = 0;
    while (j < p->sampled_count && p->sampled[j] != now)
        j++;
    p->stretches &= j == p->sampled_count || p->sampled_as_rate[j] == as_rate;
    p->sampled[j] = now;
    p->sampled_as_rate[j] = as_rate;
    p->sampled_count += j == p->sampled_count;
    return tt_register_symbol(f, p->earlier + j);
}

/* A rate that is not simply a variable has a register of its own. */
static tt_id keep_earlier_rate(tt_formulas *f, tt_id rate)
{
    if (!tt_varies(f->graph, rate))
        return rate;
    if (tt_graph_at(f->graph, rate).kind == TT_ARGUMENT)
        return keep_earlier(f, rate, true);
    f->program->stretches = false;
    const int own = f->program->register_count++;
    tt_add_store(f->graph, &f->stores, TT_FOLLOW, own, rate);
    tt_add_store(f->graph, &f->stores, TT_TANGENTS, own, rate);
    return keep_earlier(f, tt_register_symbol(f, own), true);
}

/* The energy has its exact rate, so that a conserved one is seen to stay where it is. */
static void find_variables(tt_formulas *f, const functions *all, boxes *b)
{
    tt_system *s = f->system;
    const size_t moving = s->model->moving_count;
    tt_id symbols[MOST_BOXED], rates[MOST_BOXED];
    tt_state_rates(s, rates);
    for (size_t i = 0; i < moving; i++)
        symbols[i] = tt_variable_symbol(f, i);
    symbols[moving] = tt_variable_symbol(f, s->model->state_count);
    rates[moving] = s->power;
    symbols[moving + 1] = tt_symbol(f->graph, TT_TIME, 0);
    rates[moving + 1] = TT_ONE;

    uint32_t *needed = tt_graph_count_uses(f->graph, all->expanded, all->count, NULL);
    for (size_t i = 0; needed && i < moving + 2; i++) {
        b->symbols[b->count] = b->now[b->count] = symbols[i];
        rates[b->count] = tt_with_direction(s, rates[i]);
        b->count += needed[symbols[i]] > 0;
    }
    free(needed);
    tt_import(f, rates, b->count);
    tt_lower(f->graph, rates, b->count);
    f->program->earlier = f->program->register_count;
    f->program->register_count += 2 * (int)b->count;
    for (size_t i = 0; i < b->count; i++) {
        b->earlier[i] = keep_earlier(f, b->symbols[i], false);
        b->symbols[b->count + i] = tt_register_symbol(f, FIRST_STAND_IN + (int)i);
        b->now[b->count + i] = rates[i];
        b->earlier[b->count + i] = keep_earlier_rate(f, rates[i]);
    }
}

/* ---- Boxes ---- */

/* Where the equations have no value, as at a pole of Euler angles, the chord must do. */
static tt_id move_at_rate(tt_graph *g, tt_id rate, tt_id span, tt_id chord, bool is_derived)
{
    const tt_id move = tt_multiply(g, span, rate);
    const tt_id room = tt_subtract(g, tt_number(g, TT_VAST), tt_unary(g, TT_ABS, move));
    return is_derived ? tt_if(g, tt_unary(g, TT_POSITIVE_SIGN, room), move, chord) : move;
}

static tt_id scaled(tt_graph *g, double factor, tt_id id)
{
    return tt_multiply(g, tt_number(g, factor), id);
}

/* The ends, and what lies between `low` and `high` once padded. */
static tt_bounds hull_of(tt_graph *g, tt_id first, tt_id last, tt_id low, tt_id high, tt_id pad)
{
    const tt_id least = tt_binary(g, TT_SMALLER, first, last);
    const tt_id most = tt_binary(g, TT_LARGER, first, last);
    low = tt_binary(g, TT_SMALLER, least, tt_subtract(g, low, pad));
    return (tt_bounds){low, tt_binary(g, TT_LARGER, most, tt_add(g, high, pad)), TT_ZERO};
}

static void box_variable(tt_formulas *f, boxes *b, size_t i)
{
    tt_graph *g = f->graph;
    const size_t rate = b->count + i;
    if (tt_graph_at(g, b->symbols[i]).kind == TT_TIME) {
        const tt_id forward = tt_binary(g, TT_GREATER, b->now[rate], TT_ZERO);
        b->bounds[i] = (tt_bounds){tt_if(g, forward, b->earlier[i], b->now[i]),
                                   tt_if(g, forward, b->now[i], b->earlier[i]), TT_ZERO};
        b->bounds[rate] = (tt_bounds){b->now[rate], b->now[rate], TT_ZERO};
        return;
    }
    const bool is_derived = tt_graph_at(g, b->now[rate]).kind == TT_OPERATION;
    const tt_id span = tt_register_symbol(f, TT_SPAN);
    const tt_id chord = tt_subtract(g, b->now[i], b->earlier[i]);
    const tt_id first = move_at_rate(g, b->earlier[rate], span, chord, is_derived);
    const tt_id last = move_at_rate(g, b->now[rate], span, chord, is_derived);
    const tt_id first_bend = tt_unary(g, TT_ABS, tt_subtract(g, first, chord));
    const tt_id bend =
        tt_binary(g, TT_LARGER, first_bend, tt_unary(g, TT_ABS, tt_subtract(g, last, chord)));

    const tt_id early = tt_add(g, b->earlier[i], scaled(g, 1.0 / 3, first));
    const tt_id late = tt_subtract(g, b->now[i], scaled(g, 1.0 / 3, last));
    const tt_id low = tt_binary(g, TT_SMALLER, late, early);
    const tt_id high = tt_binary(g, TT_LARGER, late, early);
    b->bounds[i] = hull_of(g, b->earlier[i], b->now[i], low, high, scaled(g, 1.0 / 6, bend));

    const tt_id middle = tt_subtract(g, scaled(g, 3, chord), tt_add(g, first, last));
    const tt_bounds moves = hull_of(g, first, last, middle, middle, scaled(g, 0.5, bend));
    const tt_id least_rate = tt_divide(g, moves.low, span);
    b->bounds[rate] = (tt_bounds){least_rate, tt_divide(g, moves.high, span), TT_ZERO};
}

/* ---- Routines ---- */

/* How near a trigger comes to being crossed. A stop's side is never true. */
static tt_id nearness(tt_formulas *f, int k, tt_bounds range)
{
    tt_graph *g = f->graph;
    const tt_trigger *trigger = &f->program->trigger[k];
    const tt_id value = f->conditions[k].function;
    const tt_id side = trigger->at_once ? TT_ZERO : tt_register_symbol(f, trigger->side);
    const tt_id rising = tt_binary(g, TT_MAX, range.high, value);
    return tt_if(g, side, tt_negate(g, tt_binary(g, TT_MIN, range.low, value)), rising);
}

static void write_bounds(tt_formulas *f, const functions *all, const boxes *b)
{
    tt_graph *g = f->graph;
    const tt_box box = {b->symbols, b->bounds, 2 * b->count};
    const tt_id vast = tt_number(g, TT_VAST);
    tt_bounds values[TT_MOST_TRIGGERS], rates[TT_MOST_TRIGGERS];
    tt_bound(g, all->expanded, all->count, box, values);
    tt_bound(g, all->rates, all->count, box, rates);
    tt_id nearest = TT_ZERO;
    for (int k = 0; k < (int)all->count; k++) {
        const tt_id own = nearness(f, k, values[k]);
        nearest = k == 0 ? own : tt_binary(g, TT_MAX, nearest, own);
        store(f, TT_BOUND, k, TT_LEAST_VALUE, values[k].low);
        store(f, TT_BOUND, k, TT_MOST_VALUE, values[k].high);
        store(f, TT_BOUND, k, TT_LEAST_RATE,
              tt_if(g, values[k].jumps, tt_negate(g, vast), rates[k].low));
        store(f, TT_BOUND, k, TT_MOST_RATE, tt_if(g, values[k].jumps, vast, rates[k].high));
    }
    tt_add_store(g, &f->stores, TT_FOLLOW, TT_NEAREST, nearest);
}

static void write_samples(tt_formulas *f, const functions *all, const boxes *b)
{
    tt_graph *g = f->graph;
    functions now = *all, earlier = *all;
    tt_substitute(g, now.rates, all->count, (tt_substitution){b->symbols, b->now, 2 * b->count});
    tt_substitute(g, earlier.rates, all->count,
                  (tt_substitution){b->symbols, b->earlier, 2 * b->count});
    for (int k = 0; k < (int)all->count; k++) {
        const tt_condition c = f->conditions[k];
        const tt_id noise = tt_multiply(g, tt_register_symbol(f, TT_EPSILON),
                                        tt_size_of_terms(g, all->expanded[k]));
        store(f, TT_FOLLOW, k, TT_VALUE, c.function);
        store(f, TT_BOUND, k, TT_TRUTH, c.truth);
        store(f, TT_BOUND, k, TT_NOISE, noise);
        store(f, TT_TANGENTS, k, TT_VALUE, c.function);
        store(f, TT_TANGENTS, k, TT_TRUTH, c.truth);
        store(f, TT_TANGENTS, k, TT_NOISE, noise);
        store(f, TT_TANGENTS, k, TT_RATE, now.rates[k]);
        store(f, TT_TANGENTS, k, TT_EARLIER_RATE, earlier.rates[k]);
    }
}

void tt_write_trigger_routines(tt_formulas *f)
{
    tt_graph *g = f->graph;
    functions all = {.count = (size_t)f->program->trigger_count};
    boxes b = {0};
    if (all.count == 0)
        return;
    for (size_t k = 0; k < all.count; k++) {
        tt_id both[] = {f->conditions[k].truth, all.expanded[k] = f->conditions[k].function};
        tt_lower(g, both, TT_COUNT(both));
        f->conditions[k] = (tt_condition){both[0], both[1]};
    }
    tt_expand(f, f->system->model->state_count + 1, all.expanded, all.count);
    /* Bounds pass over the part of a box where a function has no value, so every step must look. */
    f->program->stretches &= !tt_can_leave_domain(g, all.expanded, all.count);
    find_variables(f, &all, &b);
    tt_derive_along(g, all.expanded, all.count, b.symbols, b.symbols + b.count, b.count, all.rates);
    tt_lower(g, all.expanded, all.count);
    tt_lower(g, all.rates, all.count);
    for (size_t i = 0; i < b.count; i++)
        box_variable(f, &b, i);
    write_bounds(f, &all, &b);
    write_samples(f, &all, &b);
}
