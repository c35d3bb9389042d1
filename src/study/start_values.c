/* Under `start_from` a start value is the earlier run's end, so nothing that decides the motion or
 * its end may use one. */
#include "study/earlier.h"

bool tt_reads_a_start(tt_system *s, const tt_id *roots, size_t count)
{
    tt_id starts[TT_MOST_STARTS];
    size_t found = 0;
    for (size_t i = 0; i < s->model->input_count; i++)
        if (s->inputs[i].is_start)
            starts[found++] = tt_symbol(&s->graph, TT_INPUT, i);
    return tt_reads(&s->graph, roots, count, starts, found);
}

tt_status tt_earlier_check_motion(tt_draft *draft, tt_error *error)
{
    tt_system *s = &draft->system;
    bool reads = tt_reads_a_start(s, &s->generator, 1) ||
                 tt_reads_a_start(s, s->forces, s->force_count) ||
                 tt_reads_a_start(s, s->state_rates, s->rate_count);
    for (size_t k = 0; k < s->discretes->switch_count; k++)
        reads |= tt_reads_a_start(s, &s->discretes->switches[k].gap, 1);
    if (!reads)
        return TT_OK;
    return tt_fail_at(error, draft->earlier->place,
                      "start_from would change the motion of %s, whose equations use a start "
                      "value; give them a parameter instead, and start from that",
                      s->model->name);
}

static tt_status refuse(tt_place place, const char *what, tt_error *error)
{
    return tt_fail_at(error, place,
                      "start_from would change the meaning of %s, which uses a start value; use a "
                      "value of another name instead, and start from that",
                      what);
}

static tt_status check_formula(tt_formulas *f, const tt_node *node, const char *what,
                               tt_error *error)
{
    tt_id id = TT_ZERO;
    TT_TRY(tt_read_expression(&f->scope, node, &id, error));
    tt_expand(f, f->system->model->state_count, &id, 1);
    return tt_reads_a_start(f->system, &id, 1) ? refuse(node->place, what, error) : TT_OK;
}

/* What an event keeps is a column that the motion may use. */
static tt_status check_event(tt_formulas *f, const tt_node *event, tt_error *error)
{
    static const char *const keys[] = {"when", "every", "delay", "set", "keep", NULL};
    const char *what = tt_system_print(f->system, "the event '%s'", event->key);
    TT_EACH_ITEM (part, event)
        if (tt_is_among(part->key, keys))
            TT_EACH_ITEM (item, part)
                TT_TRY(check_formula(f, item, what, error));
    return TT_OK;
}

static tt_status check_times(const tt_draft *draft, tt_error *error)
{
    const tt_graph *g = &draft->design->timing.excerpt.graph;
    for (const tt_vertex *v = g->vertices; v < g->vertices + g->count; v++)
        if (v->kind == TT_INPUT && draft->system.inputs[v->index].is_start)
            return refuse(draft->earlier->place, "the duration, step or discard", error);
    return TT_OK;
}

tt_status tt_draft_check_starts(tt_draft *draft, tt_formulas *formulas, tt_error *error)
{
    tt_system *s = &draft->system;
    const tt_node *stop = tt_draft_key(draft, "stop");
    for (size_t i = 0; i < s->model->input_count; i++)
        if (!s->inputs[i].is_start && tt_reads_a_start(s, &s->input_ids[i], 1))
            return refuse(draft->texts[i] ? draft->texts[i]->place : draft->earlier->place,
                          s->inputs[i].label.name, error);
    for (size_t k = 0; k < s->model->event_count; k++)
        TT_TRY(check_event(formulas, s->event_nodes[k], error));
    if (tt_is_given(stop))
        TT_TRY(check_formula(formulas, stop, "stop", error));
    return check_times(draft, error);
}
