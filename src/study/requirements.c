/* The keys `check`, `ellipse` and `quantiles`, and each member's checks. */
#include "expression/parse.h"
#include "model/curves.h"
#include "study/draft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- Checks ---- */

static bool is_condition(tt_graph *g, tt_id root)
{
    bool *table = tt_graph_table(g, sizeof *table);
    for (tt_id id = 0; table && id <= root; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        const bool chooses = v.operation == TT_IF && table[v.operands[1]] && table[v.operands[2]];
        table[id] =
            id <= TT_ONE || (v.kind == TT_OPERATION && (tt_gives_truth(v.operation) || chooses));
    }
    const bool found = table && table[root] && root > TT_ONE;
    free(table);
    return found;
}

/* An output is the argument of its own index. */
static tt_status bind_names(const tt_design *design, tt_scope *scope, tt_error *error)
{
    for (size_t i = 0; i < design->output_count; i++)
        TT_TRY(tt_scope_bind(scope, design->outputs[i].label.name,
                             tt_symbol(scope->graph, TT_ARGUMENT, i), error));
    for (size_t i = 0; i < design->model->input_count; i++)
        TT_TRY(tt_scope_bind(scope, design->model->inputs[i].label.name,
                             tt_symbol(scope->graph, TT_INPUT, i), error));
    return TT_OK;
}

static tt_status add_check(tt_draft *draft, tt_scope *scope, const tt_node *node,
                           tt_output *outputs, tt_id *root, tt_error *error)
{
    tt_design *design = draft->design;
    TT_TRY(tt_check_column_name(design, node->key, "check", node->key_place, error));
    TT_TRY(tt_require_text(node, "a check", "one condition, like x < 1 and y < 1", error));
    TT_TRY(tt_scope_read(scope, node->text, node->place, root, error));
    TT_TRY(tt_graph_check(scope->graph, node->place, error));
    if (!is_condition(scope->graph, *root))
        return tt_fail_at(error, node->place,
                          "the check '%s' must compare outputs or values, as in 'x < 1'; join "
                          "comparisons with and, or and not",
                          node->key);
    const char *name = tt_arena_print(&design->arena, "%s", node->key);
    const char *condition = tt_draft_one_line(draft, node->text, strlen(node->text));
    const char *meaning =
        condition ? tt_arena_print(&design->arena, "whether %s", condition) : NULL;
    if (!name || !meaning)
        return tt_fail_memory(error);
    outputs[design->output_count++] =
        (tt_output){{name, "1", meaning}, TT_OUTPUT_CHECK, .condition = condition};
    design->check_count++;
    return tt_scope_bind(scope, name, *root, error);
}

static tt_status read_checks(tt_draft *draft, tt_scope *scope, const tt_node *mapping,
                             tt_output *outputs, tt_error *error)
{
    tt_design *design = draft->design;
    tt_id roots[TT_MOST_CHECKS] = {0};
    TT_TRY(bind_names(design, scope, error));
    TT_TRY(tt_bind_curves(&draft->system, scope, error));
    TT_EACH_ITEM (node, mapping)
        TT_TRY(add_check(draft, scope, node, outputs, &roots[design->check_count], error));
    return tt_draft_excerpt(draft, roots, design->check_count, &design->checks, error);
}

tt_status tt_draft_checks(tt_draft *draft, tt_output **outputs, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *mapping = tt_draft_key(draft, "check");
    if (!tt_is_given(mapping) || !tt_first_item(mapping) || draft->linearized)
        return TT_OK;
    if (mapping->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, mapping->place,
                          "each check needs a name, as in check: {on_range: abs(x) < 2500}");
    if (tt_node_count(mapping) > TT_MOST_CHECKS)
        return tt_fail_at(error, mapping->key_place, "a study may have at most %d checks",
                          TT_MOST_CHECKS);
    const size_t most = design->output_count + TT_MOST_CHECKS + 2; /* verifying adds two */
    tt_output *all = tt_arena_alloc(&design->arena, most, sizeof *all);
    if (!all)
        return tt_fail_memory(error);
    design->outputs = *outputs = memcpy(all, *outputs, design->output_count * sizeof *all);
    tt_scope scope = {.graph = &draft->system.graph};
    const tt_status status = read_checks(draft, &scope, mapping, all, error);
    tt_scope_free(&scope);
    return status;
}

tt_status tt_design_check(const tt_design *design, size_t count, double *const *inputs,
                          const double *statuses, double *const *outputs, tt_error *error)
{
    const tt_graph *g = &design->checks.graph;
    if (design->check_count == 0)
        return TT_OK;
    double *values = calloc(g->count, sizeof *values);
    if (!values)
        return tt_fail_memory(error);
    for (size_t lane = 0; lane < count; lane++) {
        for (size_t id = 0; id < g->count; id++)
            if (g->vertices[id].kind == TT_ARGUMENT)
                values[id] = outputs[g->vertices[id].index][lane];
        tt_excerpt_evaluate(&design->checks, inputs, lane, values);
        const bool failed = TT_HAS_FAILED((int)statuses[lane]);
        for (size_t k = 0; k < design->check_count; k++)
            outputs[tt_check_output(design, k)][lane] =
                failed ? (double)NAN : (double)(values[design->checks.roots[k]] == 1);
    }
    free(values);
    return TT_OK;
}

/* ---- The ellipse ---- */

tt_status tt_draft_ellipse(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *list = tt_draft_key(draft, "ellipse");
    if (!tt_is_given(list) || draft->linearized)
        return TT_OK;
    if (list->kind != TT_NODE_LIST || tt_node_count(list) != 2)
        return tt_fail_at(error, list->place, "expected two outputs, as in ellipse: [x, y]");
    size_t *output = design->ellipse;
    TT_EACH_ITEM (item, list) {
        TT_TRY(tt_require_text(item, "an item of ellipse", "the name of an output", error));
        TT_TRY(tt_output_find(design, item->text, item->place, output++, error));
    }
    const tt_label *a = &design->outputs[design->ellipse[0]].label;
    const tt_label *b = &design->outputs[design->ellipse[1]].label;
    if (a == b)
        return tt_fail_at(error, list->place, "ellipse names %s twice", a->name);
    if (*a->unit && *b->unit && strcmp(a->unit, b->unit) != 0)
        return tt_fail_at(error, list->place,
                          "an ellipse needs two outputs in one unit, but %s is in %s and %s in %s",
                          a->name, a->unit, b->name, b->unit);
    design->has_ellipse = true;
    return TT_OK;
}

/* ---- Quantiles ---- */

const double tt_probabilities[TT_QUANTILES] = {0.001, 0.01, 0.025, 0.05,  0.1,  0.25, 0.5,
                                               0.75,  0.9,  0.95,  0.975, 0.99, 0.999};

size_t tt_quantile_index(const tt_design *design, double probability)
{
    size_t index = 0;
    while (index < design->quantile_count && design->probabilities[index] < probability)
        index++;
    return index;
}

static tt_status add_quantile(tt_design *design, const tt_node *item, tt_error *error)
{
    double p = 0;
    TT_TRY(tt_read_number(item, "a quantile's probability", &p, error));
    if (!(p > 0 && p < 1))
        return tt_fail_at(error, item->place,
                          "a quantile's probability must be between 0 and 1, as 0.95 is, not %s",
                          item->text);
    if (design->asked_count == TT_MOST_ASKED_QUANTILES)
        return tt_fail_at(error, item->place, "a study may ask for at most %d quantiles",
                          TT_MOST_ASKED_QUANTILES);
    design->asked[design->asked_count++] = p;
    const size_t index = tt_quantile_index(design, p);
    double *place = design->probabilities + index;
    if (index < design->quantile_count && *place == p)
        return TT_OK;
    memmove(place + 1, place, (design->quantile_count++ - index) * sizeof *place);
    *place = p;
    return TT_OK;
}

tt_status tt_draft_quantiles(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *list = tt_draft_key(draft, "quantiles");
    memcpy(design->probabilities, tt_probabilities, sizeof tt_probabilities);
    design->quantile_count = TT_QUANTILES;
    if (!tt_is_given(list))
        return TT_OK;
    if (list->kind == TT_NODE_MAPPING)
        return tt_fail_at(error, list->place, "quantiles must be a list, as in [0.00135, 0.99865]");
    for (const tt_node *item = tt_first_item(list); item; item = tt_next_item(list, item))
        TT_TRY(add_quantile(design, item, error));
    return TT_OK;
}
