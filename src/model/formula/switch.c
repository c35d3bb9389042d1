/* Switches as triggers: their sides at the start, and their action. */
#include "model/formula/formula.h"

#include "expression/algebra.h"
#include "expression/bounds.h"
#include "expression/rewrite.h"

/* One that does not matter stays on its side, however its gap moves. */
void tt_add_switch_triggers(tt_formulas *f)
{
    tt_graph *g = f->graph;
    const tt_discretes *d = f->system->discretes;
    tt_id gaps[TT_MOST_SWITCHES];
    for (size_t k = 0; k < d->switch_count; k++)
        gaps[k] = d->switches[k].gap;
    tt_continue_branches(g, d, gaps, d->switch_count);
    tt_import(f, gaps, d->switch_count);
    for (size_t k = 0; k < d->switch_count; k++) {
        const tt_switch s = d->switches[k];
        const tt_id far = tt_if(g, s.side, tt_number(g, TT_VAST), tt_number(g, -TT_VAST));
        const tt_id function = tt_if(g, s.matters, gaps[k], far);
        f->conditions[k] = (tt_condition){tt_binary(g, TT_GREATER, function, TT_ZERO), function};
        f->program->trigger[k] = (tt_trigger){tt_register_of(f->program, tt_graph_at(g, s.side)),
                                              .restarts = k < f->model_switch_count};
    }
    f->program->switch_count = f->program->trigger_count = (int)d->switch_count;
}

/* Takes an expression of registers to one of the inputs alone. */
static tt_id at_start(tt_formulas *f, tt_id id, const tt_id *discretes)
{
    tt_graph *g = f->graph;
    const tt_system *s = f->system;
    tt_id symbols[TT_MOST_STARTS + 1] = {tt_symbol(g, TT_TIME, 0)};
    tt_id values[TT_MOST_STARTS + 1] = {s->start_time};
    for (size_t i = 0; i < s->model->moving_count; i++) {
        symbols[1 + i] = tt_variable_symbol(f, i);
        values[1 + i] = s->start_ids[i];
    }
    tt_expand(f, s->model->state_count, &id, 1);
    tt_substitute(g, &id, 1, (tt_substitution){symbols, values, 1 + s->model->moving_count});
    tt_substitute(g, &id, 1,
                  (tt_substitution){discretes, s->discretes->starts, s->discretes->count});
    return id;
}

/* The method cannot start until it knows its sides, so these come from the inputs. */
static void write_beginning(tt_formulas *f)
{
    tt_graph *g = f->graph;
    tt_discretes *d = f->system->discretes;
    tt_id symbols[TT_MOST_DISCRETES];
    for (size_t i = 0; i < d->count; i++)
        symbols[i] = tt_symbol(g, TT_DISCRETE, i);
    for (const tt_switch *s = d->switches; s < d->switches + d->switch_count; s++)
        d->starts[tt_graph_at(g, s->side).index] =
            tt_unary(g, TT_POSITIVE_SIGN, at_start(f, s->gap, symbols));
    for (size_t i = 0; i < d->count; i++)
        if (d->starts[i] != TT_ZERO)
            tt_add_store(g, &f->stores, TT_BEGIN, f->program->discretes + (int)i, d->starts[i]);
}

/* A switch that has not been followed, or whose gap has just changed its form, is judged afresh.
 * `earlier` has the sides of those before it, old and new. */
static tt_id new_side(tt_graph *g, tt_switch s, tt_id pending, tt_substitution earlier)
{
    tt_id afresh = tt_unary(g, TT_NOT, s.matters);
    for (size_t j = 0; j < earlier.count; j++)
        if (tt_reads(g, &s.gap, 1, &earlier.symbols[j], 1))
            afresh = tt_binary(g, TT_OR, afresh,
                               tt_binary(g, TT_UNEQUAL, earlier.symbols[j], earlier.values[j]));
    tt_substitute(g, &s.gap, 1, earlier);
    const tt_id flipped = tt_if(g, pending, tt_unary(g, TT_NOT, s.side), s.side);
    return tt_if(g, afresh, tt_unary(g, TT_POSITIVE_SIGN, s.gap), flipped);
}

/* A switch that is deferred keeps its side, so the next step crosses it at once. */
static void find_new_sides(tt_formulas *f, tt_id *sides, tt_id *crossed, tt_id *results)
{
    tt_graph *g = f->graph;
    tt_system *s = f->system;
    const tt_id by_motion = tt_register_symbol(f, TT_BY_MOTION);
    tt_id pending[TT_MOST_SWITCHES] = {TT_ZERO};
    for (size_t k = 0; k < s->discretes->switch_count; k++) {
        pending[k] = tt_register_symbol(f, tt_trigger_register(f, (int)k, TT_PENDING));
        crossed[k] = tt_binary(g, TT_AND, pending[k], by_motion);
    }
    if (s->formulation->defer)
        s->formulation->defer(s, tt_register_symbol(f, TT_EPSILON), crossed);
    for (size_t k = 0; k < s->discretes->switch_count; k++) {
        const tt_switch at = s->discretes->switches[k];
        sides[k] = at.side;
        results[k] = new_side(g, at, tt_if(g, by_motion, crossed[k], pending[k]),
                              (tt_substitution){sides, results, k});
    }
}

static void write_flip(tt_formulas *f)
{
    tt_graph *g = f->graph;
    tt_system *s = f->system;
    const size_t count = s->discretes->switch_count;
    const size_t moving = s->model->moving_count;
    tt_id sides[TT_MOST_SWITCHES], crossed[TT_MOST_SWITCHES] = {TT_ZERO};
    tt_id results[TT_MOST_SWITCHES + TT_MOST_STARTS + 1]; /* the sides, the state and the cause */
    find_new_sides(f, sides, crossed, results);
    tt_crossing c = {{sides, results, count},
                     crossed,
                     tt_register_symbol(f, TT_EPSILON),
                     .state = results + count};
    for (size_t i = 0; i < moving; i++)
        c.state[i] = s->variable_ids[i];
    s->formulation->cross(s, &c);
    for (size_t k = 0; k < count; k++)
        results[k] = tt_if(g, c.turned_back, sides[k], results[k]);
    results[count + moving] = c.impassable;
    tt_import(f, results, count + moving + 1);
    for (size_t k = 0; k < count; k++)
        tt_store_if_acting(f, TT_FLIP, sides[k], results[k]);
    for (size_t i = 0; i < moving; i++)
        tt_store_if_acting(f, TT_FLIP, tt_variable_symbol(f, i), c.state[i]);
    if (c.impassable != TT_ZERO)
        tt_store_if_acting(f, TT_FLIP, tt_register_symbol(f, TT_CAUSE), results[count + moving]);
}

void tt_write_switch_routines(tt_formulas *f)
{
    write_beginning(f);
    if (f->program->switch_count > 0)
        write_flip(f);
}
