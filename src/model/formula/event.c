/* Events as triggers: their conditions, and their actions. */
#include "model/formula/formula.h"

#include "expression/algebra.h"
#include "expression/bounds.h"
#include "expression/rewrite.h"
#include "model/events.h"

#include <string.h>

/* A time is taken to have come this many roundings early, so that one which falls on a save time or
 * on the end is always before it. A discard ends less early, and so after any event at its time. */
#define EARLY 16
#define DISCARD_EARLY 8

/* One event on its way to a trigger or two. */
typedef struct draft {
    const tt_node *node;
    tt_event *event;
    tt_id count, saved_count;
    tt_id time; /* of a firing; if it is waited for, with the sign of the run's direction */
} draft;

static tt_id column_of(tt_formulas *f, const draft *d, size_t column)
{
    return tt_symbol(f->graph, TT_DISCRETE, d->event->first_discrete + column);
}

static int add_trigger(tt_formulas *f, tt_condition condition, tt_trigger trigger)
{
    const tt_id side = tt_add_discrete(f->graph, f->system->discretes, TT_ZERO);
    const int k = f->program->trigger_count++;
    trigger.side = tt_register_of(f->program, tt_graph_at(f->graph, side));
    f->program->trigger[k] = trigger;
    f->conditions[k] = condition;
    return TT_FIRST_ACTION + k - f->program->switch_count;
}

/* ---- When ---- */

/* The time with the sign of the run's direction, which therefore always grows. */
static tt_id onward_time(tt_formulas *f)
{
    return tt_with_direction(f->system, tt_symbol(f->graph, TT_TIME, 0));
}

/* So many of the roundings that a clock has by an onward time. */
static tt_id roundings(tt_formulas *f, double count, tt_id time)
{
    tt_graph *g = f->graph;
    const tt_id start = f->system->start_time;
    const tt_id share = tt_multiply(g, tt_number(g, count), tt_register_symbol(f, TT_EPSILON));
    if (start != TT_ZERO)
        time = tt_binary(g, TT_MAX, tt_unary(g, TT_ABS, time), tt_unary(g, TT_ABS, start));
    return tt_multiply(g, share, time);
}

static tt_condition time_has_come(tt_formulas *f, tt_id due, double early)
{
    tt_graph *g = f->graph;
    const tt_id past = tt_subtract(g, onward_time(f), due);
    const tt_id gap = tt_add(g, past, roundings(f, early, due));
    return (tt_condition){tt_binary(g, TT_GREATER, gap, TT_ZERO), gap};
}

/* Periods are counted from t = 0 wherever a run starts, so that one which is continued keeps its
 * beat. This is what the event's count lacks of the number of the last before the start. */
static tt_id periods_before(tt_formulas *f, const draft *d, tt_id every, tt_id delay)
{
    tt_graph *g = f->graph;
    tt_system *s = f->system;
    const tt_id first_count = s->discretes->starts[tt_graph_at(g, d->count).index];
    if (s->start_time == TT_ZERO)
        return tt_negate(g, first_count);
    tt_id start = tt_with_direction(s, s->start_time);
    start = tt_add(g, start, roundings(f, EARLY + DISCARD_EARLY, start));
    const tt_id undelayed =
        tt_binary(g, TT_MAX, tt_subtract(g, start, delay), tt_binary(g, TT_MIN, start, TT_ZERO));
    const tt_id periods = tt_unary(g, TT_ROUND_DOWN, tt_divide(g, undelayed, every));
    return tt_add_discrete(g, s->discretes, tt_subtract(g, periods, first_count));
}

static tt_condition unless_spent(tt_formulas *f, const draft *d, tt_condition condition)
{
    if (!tt_event_flag(d->node, "once"))
        return condition;
    const tt_id truth = tt_if(f->graph, d->count, TT_ZERO, condition.truth);
    return (tt_condition){
        truth, tt_if(f->graph, d->count, tt_number(f->graph, -TT_VAST), condition.function)};
}

/* A member for which the length is not `above` 0 is invalid. */
static tt_status read_length(tt_formulas *f, const tt_node *node, tt_operation above, tt_id *length,
                             tt_id *possible, tt_error *error)
{
    tt_graph *g = f->graph;
    if (!node)
        return TT_OK;
    TT_TRY(tt_read_expression(&f->scope, node, length, error));
    if (tt_varies(g, *length) || tt_reads_kind(g, *length, TT_DISCRETE))
        return tt_fail_at(error, node->expression_place,
                          "%s must be a length of time that is fixed for a member; it can use "
                          "values, but not the time, the state or an event",
                          node->key);
    const tt_id holds = tt_binary(g, above, *length, TT_ZERO);
    if (tt_graph_at(g, holds).kind == TT_NUMBER && holds != TT_ONE)
        return tt_fail_at(error, node->expression_place, "%s must be %s, but is %g", node->key,
                          above == TT_GREATER ? "positive" : "0 or more",
                          tt_graph_at(g, *length).number);
    *possible = tt_binary(g, TT_AND, *possible, holds);
    return TT_OK;
}

/* The condition only sets a timer, unless that is running already. Returns the timer. */
static tt_id add_timer(tt_formulas *f, tt_condition condition, tt_id delay)
{
    tt_graph *g = f->graph;
    const tt_id never = tt_number(g, TT_VAST);
    const tt_id due = tt_add_discrete(g, f->system->discretes, never);
    const int routine = add_trigger(f, condition, (tt_trigger){0});
    const tt_id later = tt_add(g, onward_time(f), delay);
    tt_store_if_acting(f, routine, due, tt_if(g, tt_binary(g, TT_LESS, due, never), due, later));
    return due;
}

static tt_status read_timing(tt_formulas *f, draft *d, tt_condition *condition, tt_id *possible,
                             tt_error *error)
{
    tt_graph *g = f->graph;
    const tt_node *when = tt_node_find(d->node, "when");
    tt_id every = TT_ZERO, delay = TT_ZERO, truth = TT_ZERO;
    TT_TRY(read_length(f, tt_node_find(d->node, "every"), TT_GREATER, &every, possible, error));
    TT_TRY(read_length(f, tt_node_find(d->node, "delay"), TT_AT_LEAST, &delay, possible, error));
    if (!when) {
        const tt_id periods = tt_add(g, d->count, periods_before(f, d, every, delay));
        d->time = tt_add(g, delay, tt_multiply(g, tt_add(g, periods, TT_ONE), every));
        *condition = unless_spent(f, d, time_has_come(f, d->time, EARLY));
        return TT_OK;
    }
    TT_TRY(tt_read_expression(&f->scope, when, &truth, error));
    TT_TRY(tt_make_condition(g, truth, "when", when->expression_place, condition, error));
    *condition = unless_spent(f, d, *condition);
    if (delay != TT_ZERO) {
        d->time = add_timer(f, *condition, delay);
        *condition = time_has_come(f, d->time, EARLY);
    }
    return TT_OK;
}

/* ---- What ---- */

static tt_status find_state(tt_formulas *f, const tt_node *entry, size_t *state, tt_error *error)
{
    const tt_model *model = f->system->model;
    tt_suggestion suggestion = {.typed = tt_unprimed(f->system, entry->key)};
    for (*state = 0; *state < model->state_count; ++*state) {
        if (strcmp(model->variables[*state].label.name, suggestion.typed) == 0)
            return TT_OK;
        tt_suggestion_offer(&suggestion, model->variables[*state].label.name);
    }
    if (tt_scope_has(&f->scope, suggestion.typed))
        return tt_fail_at(error, entry->key_place,
                          "an event cannot set '%s', which is no part of the state; a value that "
                          "events change belongs under 'states' in the model",
                          entry->key);
    return tt_fail_at(error, entry->key_place, "there is no state '%s' to set; %s", entry->key,
                      tt_suggestion_hint(&suggestion));
}

static tt_status read_settings(tt_formulas *f, const tt_node *set, int routine, tt_error *error)
{
    bool is_set[TT_MOST_STARTS] = {false};
    TT_EACH_ITEM (entry, set) {
        size_t state = 0;
        tt_id value = TT_ZERO;
        TT_TRY(find_state(f, entry, &state, error));
        if (is_set[state])
            return tt_fail_at(error, entry->key_place, "%s is set twice", entry->key);
        is_set[state] = true;
        TT_TRY(tt_read_expression(&f->scope, entry, &value, error));
        tt_store_if_acting(f, routine, tt_variable_symbol(f, state), value);
        if (state >= f->system->model->moving_count) /* a firing saves its quantity */
            tt_store_if_acting(f, routine,
                               tt_register_symbol(f, TT_QUANTITY_REGISTERS + (int)state), value);
    }
    return TT_OK;
}

static tt_status read_kept(tt_formulas *f, const draft *d, int routine, tt_error *error)
{
    const tt_node *keep = tt_node_find(d->node, "keep");
    size_t column = TT_FIRST_KEPT;
    TT_EACH_ITEM (item, keep) {
        tt_id value = TT_ZERO;
        TT_TRY(tt_read_expression(&f->scope, item, &value, error));
        d->event->columns[column].unit = tt_formulas_unit(f, value);
        tt_store_if_acting(f, routine, column_of(f, d, column++), value);
    }
    return TT_OK;
}

static size_t set_at_discard(tt_formulas *f, tt_id start, tt_id value)
{
    tt_id *pair = f->at_discard[f->at_discard_count++];
    pair[0] = tt_add_discrete(f->graph, f->system->discretes, start);
    pair[1] = value;
    return tt_graph_at(f->graph, pair[0]).index;
}

size_t tt_keep_at_discard(tt_formulas *f, size_t variable)
{
    const tt_system *s = f->system;
    return s->discard == TT_ZERO
               ? 0
               : set_at_discard(f, s->start_ids[variable], tt_variable_symbol(f, variable));
}

/* The event's own count serves, unless some of those firings are not for this run to save. */
static tt_id find_saved_count(tt_formulas *f, const draft *d)
{
    tt_graph *g = f->graph;
    const tt_system *s = f->system;
    const tt_id *starts = s->discretes->starts;
    size_t index = tt_graph_at(g, d->count).index;
    if (d->event->saves > 0 && s->discard != TT_ZERO)
        index = set_at_discard(f, tt_subtract(g, starts[tt_graph_at(g, s->counting).index], TT_ONE),
                               TT_ZERO);
    else if (d->event->saves > 0 && starts[index] != TT_ZERO)
        index = tt_graph_at(g, tt_add_discrete(g, s->discretes, TT_ZERO)).index;
    d->event->saved_count = index;
    return tt_symbol(g, TT_DISCRETE, index);
}

static tt_status reserve_saves(tt_formulas *f, const draft *d, tt_trigger *trigger, tt_error *error)
{
    tt_program *program = f->program;
    const size_t width = tt_firing_width(f->system->model);
    if (d->event->saves * width + (size_t)program->saved_outputs > TT_MOST_SAVED_NUMBERS)
        return tt_fail_at(error, tt_node_find(d->node, "save")->place,
                          "this is beyond the limit of %d saved numbers for a member, of which "
                          "each firing takes %zu",
                          TT_MOST_SAVED_NUMBERS, width);
    trigger->count = tt_register_of(program, tt_graph_at(f->graph, d->saved_count));
    trigger->saves = (int)d->event->saves;
    trigger->first_save = program->saved_outputs;
    program->saved_outputs += (int)(d->event->saves * width);
    return TT_OK;
}

static void note_stop(tt_formulas *f, int routine, size_t index)
{
    tt_store_if_acting(f, routine, f->stopped_by, tt_number(f->graph, (double)index + 1));
}

static tt_status add_event(tt_formulas *f, size_t index, tt_id *possible, tt_error *error)
{
    tt_graph *g = f->graph;
    const tt_id now = tt_symbol(g, TT_TIME, 0);
    draft d = {f->system->event_nodes[index], &f->system->events[index], .time = now};
    const tt_node *set = tt_node_find(d.node, "set");
    d.count = column_of(f, &d, TT_FIRING_COUNT);
    tt_condition condition;
    tt_trigger trigger = {.restarts = tt_first_item(set) != NULL, .stops = d.event->stops};
    TT_TRY(read_timing(f, &d, &condition, possible, error));
    trigger.timed = d.time != now;
    d.saved_count = find_saved_count(f, &d);
    TT_TRY(reserve_saves(f, &d, &trigger, error));

    const int routine = add_trigger(f, condition, trigger);
    tt_store_if_acting(f, routine, d.count, tt_add(g, d.count, TT_ONE));
    tt_store_if_acting(f, routine, column_of(f, &d, TT_FIRING_TIME),
                       trigger.timed ? tt_with_direction(f->system, d.time) : now);
    if (d.saved_count != d.count)
        tt_store_if_acting(f, routine, d.saved_count,
                           tt_add(g, d.saved_count, f->system->counting));
    if (tt_graph_at(g, d.time).kind == TT_DISCRETE)
        tt_store_if_acting(f, routine, d.time, tt_number(g, TT_VAST));
    if (d.event->stops)
        note_stop(f, routine, index);
    TT_TRY(read_kept(f, &d, routine, error));
    return read_settings(f, set, routine, error);
}

/* It restarts the method, so that the records can begin afresh from a whole step. */
static void add_discard(tt_formulas *f)
{
    tt_graph *g = f->graph;
    tt_system *s = f->system;
    const tt_id due = tt_add(g, tt_with_direction(s, s->start_time), s->discard);
    const tt_condition ends = time_has_come(f, due, DISCARD_EARLY);
    const tt_condition once = {tt_if(g, s->counting, TT_ZERO, ends.truth),
                               tt_if(g, s->counting, tt_number(g, -TT_VAST), ends.function)};
    const int routine = add_trigger(f, once, (tt_trigger){.restarts = true, .timed = true});
    tt_store_if_acting(f, routine, s->counting, TT_ONE);
    tt_store_if_acting(f, routine, tt_register_symbol(f, TT_RECORDED_FROM), tt_number(g, -1));
    for (size_t k = 0; k < f->at_discard_count; k++)
        tt_store_if_acting(f, routine, f->at_discard[k][0], f->at_discard[k][1]);
}

tt_status tt_add_event_triggers(tt_formulas *f, tt_error *error)
{
    const size_t count = f->system->model->event_count;
    tt_id possible = TT_ONE;
    if (count > 0)
        f->stopped_by = tt_add_discrete(f->graph, f->system->discretes, TT_ZERO);
    for (size_t index = 0; index < count; index++)
        TT_TRY(add_event(f, index, &possible, error));
    if (possible != TT_ONE)
        tt_add_store(f->graph, &f->stores, TT_BEGIN, TT_CAUSE,
                     tt_unary(f->graph, TT_NOT, possible));
    if (f->system->discard != TT_ZERO)
        add_discard(f);
    if (!f->has_stop)
        return TT_OK;
    const int routine = add_trigger(f, f->stop, (tt_trigger){.stops = true, .at_once = true});
    if (count > 0)
        note_stop(f, routine, count);
    return TT_OK;
}
