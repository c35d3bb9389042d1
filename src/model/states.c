#include "model/states.h"

#include "model/read.h"

static tt_status check_state(const tt_node *entry, tt_error *error)
{
    static const char *const keys[] = {"start", "rate", NULL};
    if (entry->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, entry->kind == TT_NODE_EMPTY ? entry->key_place : entry->place,
                          "a state needs 'start' or 'rate', as in '%s: {start: 1, rate: -%s}'",
                          entry->key, entry->key);
    TT_TRY(tt_check_keys(entry, "a state", keys, error));
    TT_EACH_ITEM (part, entry)
        TT_TRY(tt_require_text(part, part->key, "an expression", error));
    return TT_OK;
}

static tt_status add_state(tt_system *s, const tt_node *entry, tt_id symbol, tt_error *error)
{
    const tt_variable variable = {{entry->key, "", "state"}, .role = TT_ROLE_STATE};
    tt_input start = {.label.meaning = tt_system_print(s, "%s at the start", entry->key),
                      .default_node = tt_node_find(entry, "start")};
    return tt_add_state(s, variable, symbol, start, entry->key_place, error);
}

static tt_status add_moving_states(tt_system *s, const tt_node *states, size_t first_velocity,
                                   tt_error *error)
{
    TT_EACH_ITEM (entry, states) {
        TT_TRY(check_state(entry, error));
        if (!tt_node_find(entry, "rate"))
            continue;
        const size_t index = first_velocity + s->rate_count++;
        if (index == TT_MOST_COORDINATES)
            return tt_fail_at(error, entry->key_place,
                              "this is beyond the limit of %zu states with a rate, which a model "
                              "with %zu other velocities may have",
                              TT_MOST_COORDINATES - first_velocity, first_velocity);
        TT_TRY(add_state(s, entry, tt_symbol(&s->graph, TT_VELOCITY, index), error));
    }
    return TT_OK;
}

tt_status tt_add_states(tt_system *s, size_t first_velocity, tt_error *error)
{
    const tt_node *states = tt_system_key(s, "states");
    if (tt_is_given(states) && states->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, states->place,
                          "states must be pairs such as 'fuel: {start: 3, rate: -flow}'");
    if (states && tt_node_count(states) > TT_MOST_STATES)
        return tt_fail_at(error, states->key_place, "this is beyond the limit of %d states",
                          TT_MOST_STATES);
    TT_TRY(add_moving_states(s, states, first_velocity, error));
    s->model->moving_count = s->model->state_count;
    TT_EACH_ITEM (entry, states) {
        if (tt_node_find(entry, "rate"))
            continue;
        const tt_id start = tt_symbol(&s->graph, TT_INPUT, s->model->input_count);
        TT_TRY(add_state(s, entry, tt_add_discrete(&s->graph, s->discretes, start), error));
    }
    return TT_OK;
}

tt_status tt_read_rates(tt_system *s, tt_error *error)
{
    const tt_node *states = tt_system_key(s, "states");
    tt_id *rate = s->state_rates;
    TT_EACH_ITEM (entry, states)
        if (tt_node_find(entry, "rate"))
            TT_TRY(tt_read_expression(&s->scope, tt_node_find(entry, "rate"), rate++, error));
    return TT_OK;
}
