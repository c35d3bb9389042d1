/* The key `sensitivity`: the outputs whose Sobol indices are wanted. */
#include "study/draft.h"

#include <inttypes.h>

enum {
    LEAST_SAMPLES = 2 * TT_REPLICATES
};

/* The indices share out a variance among independent draws, so nothing else may cause any. */
static tt_status check_design(const tt_design *design, tt_place place, tt_error *error)
{
    if (design->draw_count == 0)
        return tt_fail_at(error, place,
                          "sensitivity needs values that are drawn from distributions, and the "
                          "study has none");
    if (design->copula)
        return tt_fail_at(error, place,
                          "sensitivity needs independent draws, and the study has correlations");
    if (design->axis_count > 0)
        return tt_fail_at(error, place,
                          "sensitivity cannot be used with a grid axis; fix or draw %s",
                          design->model->inputs[design->varying[0]].label.name);
    if (design->table)
        return tt_fail_at(error, place,
                          "sensitivity cannot be used with a table or arrays, or start_from");
    if (design->samples < LEAST_SAMPLES)
        return tt_fail_at(error, place,
                          "sensitivity needs at least %d samples, and the study has %" PRIu64,
                          LEAST_SAMPLES, design->samples);
    return TT_OK;
}

tt_status tt_draft_sensitivity(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *list = tt_draft_key(draft, "sensitivity");
    if (!tt_is_given(list))
        return TT_OK;
    if (list->kind == TT_NODE_MAPPING)
        return tt_fail_at(error, list->place, "sensitivity must be a list of outputs");
    size_t *outputs = tt_arena_alloc(&design->arena, design->output_count, sizeof *outputs);
    if (!outputs)
        return tt_fail_memory(error);
    design->sensitive = outputs;
    for (const tt_node *item = tt_first_item(list); item; item = tt_next_item(list, item)) {
        size_t output = 0;
        TT_TRY(tt_require_text(item, "an item of sensitivity", "the name of an output", error));
        TT_TRY(tt_output_find(design, item->text, item->place, &output, error));
        for (size_t i = 0; i < design->sensitive_count; i++)
            if (outputs[i] == output)
                return tt_fail_at(error, item->place, "sensitivity names %s twice", item->text);
        outputs[design->sensitive_count++] = output;
    }
    return design->sensitive_count > 0 ? check_design(design, list->key_place, error) : TT_OK;
}
