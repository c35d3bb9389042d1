/* The keys `stop` and `events`, and the columns of all the events. */
#include "study/draft.h"
#include "support/lookalike.h"

#include <string.h>

const char *tt_draft_one_line(tt_draft *draft, const char *text, size_t length)
{
    char *line = tt_arena_alloc(&draft->design->arena, length + 1, 1);
    size_t kept = 0;
    bool after_space = false;
    for (size_t i = 0; line && i < length; i++) {
        const tt_lookalike *odd = tt_lookalike_at(text + i);
        const bool is_wide_space = odd && *odd->replacement == ' ';
        const bool is_space = is_wide_space || (unsigned char)text[i] <= ' ';
        i += is_wide_space ? strlen(odd->spelling) - 1 : 0;
        if (!is_space && after_space && kept > 0)
            line[kept++] = ' ';
        if (!is_space)
            line[kept++] = text[i];
        after_space = is_space;
    }
    return line;
}

tt_status tt_draft_stop(tt_draft *draft, tt_formulas *formulas, tt_error *error)
{
    const tt_node *stop = tt_draft_key(draft, "stop");
    if (!tt_is_given(stop))
        return TT_OK;
    TT_TRY(tt_require_text(stop, "stop", "one condition, like x > 1 or y < 0", error));
    tt_id condition = TT_ZERO;
    TT_TRY(tt_scope_read(&formulas->scope, stop->text, stop->place, &condition, error));
    TT_TRY(tt_formulas_stop(formulas, condition, stop->place, error));
    draft->design->stop = tt_draft_one_line(draft, stop->text, strlen(stop->text));
    return draft->design->stop ? TT_OK : tt_fail_memory(error);
}

static tt_status add_columns(tt_draft *draft, size_t index, tt_output *outputs, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_event *event = &design->model->events[index];
    for (size_t i = 0; i < event->column_count; i++) {
        if (tt_is_taken(design, event->columns[i].name))
            return tt_fail_at(error, draft->system.event_nodes[index]->key_place,
                              "the event '%s' would have a column '%s', but the results already "
                              "use that name",
                              event->name, event->columns[i].name);
        outputs[design->output_count++] =
            (tt_output){event->columns[i],
                        i == TT_FIRING_COUNT ? TT_OUTPUT_FIRING_COUNT : TT_OUTPUT_LAST_FIRING,
                        .signal = event->first_discrete + i};
    }
    design->may_stop |= event->stops;
    return TT_OK;
}

static tt_status check_room_for_firings(const tt_draft *draft, size_t index, tt_error *error)
{
    static const char *const names[] = {"events", "occurrence", NULL};
    for (const char *const *name = names; draft->design->model->events[index].saves && *name;
         name++)
        if (tt_is_taken(draft->design, *name))
            return tt_fail_at(error, draft->system.event_nodes[index]->key_place,
                              "saved firings need the name '%s', which this study has for a column",
                              *name);
    return TT_OK;
}

static tt_status keep_as_yaml(tt_draft *draft, tt_error *error)
{
    if (!tt_first_item(tt_draft_key(draft, "events")))
        return TT_OK;
    tt_text yaml = {0};
    TT_EACH_ITEM (event, tt_draft_key(draft, "events"))
        tt_yaml_add_tree(2, event, &yaml);
    draft->design->events =
        yaml.failed ? NULL : tt_arena_copy(&draft->design->arena, yaml.data, yaml.length);
    tt_text_free(&yaml);
    return draft->design->events ? TT_OK : tt_fail_memory(error);
}

tt_status tt_draft_events(tt_draft *draft, const tt_formulas *formulas, tt_output *outputs,
                          tt_error *error)
{
    tt_design *design = draft->design;
    const size_t count = design->model->event_count;
    design->may_stop = design->stop != NULL;
    for (size_t index = 0; index < count; index++) {
        TT_TRY(add_columns(draft, index, outputs, error));
        TT_TRY(check_room_for_firings(draft, index, error));
    }
    design->counting = tt_graph_at(formulas->graph, draft->system.counting).index;
    for (tt_output *o = outputs; o < outputs + design->output_count; o++)
        o->may_be_missing |= tt_is_record(o) && design->timing.discards && design->may_stop;
    if (count > 0 && design->may_stop && tt_is_taken(design, "stopped_by"))
        return tt_fail_at(error, draft->system.event_nodes[0]->key_place,
                          "a study with events that can stop has a column 'stopped_by', but that "
                          "name already has a meaning");
    if (count > 0 && design->may_stop)
        outputs[design->output_count++] =
            (tt_output){{"stopped_by", "", "what stopped the member"},
                        TT_OUTPUT_STOPPED_BY,
                        .signal = tt_graph_at(formulas->graph, formulas->stopped_by).index};
    return keep_as_yaml(draft, error);
}
