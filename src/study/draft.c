#include "study/draft.h"

#include <stdio.h>
#include <string.h>

const char *tt_draft_path(tt_draft *draft, const tt_node *path)
{
    return tt_study_path(draft->study, path, &draft->design->arena);
}

tt_status tt_draft_multiply(tt_draft *draft, uint64_t factor, tt_place place, tt_error *error)
{
    if (factor > TT_MOST_MEMBERS / draft->design->members)
        return tt_fail_at(error, place,
                          "grid points x rows x samples is beyond the limit of 2^40 members");
    draft->design->members *= factor;
    return TT_OK;
}

size_t tt_input_index(const tt_model *model, const char *name)
{
    size_t index = 0;
    return tt_names_find(&model->input_names, name, &index) ? index : model->input_count;
}

static bool is_start_of(const char *input, const char *quantity)
{
    const size_t length = strlen(quantity);
    return strncmp(input, quantity, length) == 0 && strcmp(input + length, "_0") == 0;
}

tt_status tt_input_find(const tt_model *model, const char *name, tt_place place, size_t *input,
                        tt_error *error)
{
    *input = tt_input_index(model, name);
    if (*input < model->input_count)
        return TT_OK;
    if (tt_is_among(name, tt_study_keys))
        return tt_fail_at(error, place, "'%s' is a key of the study, not one of the values of %s",
                          name, model->name);
    tt_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < model->input_count; i++) {
        const char *known = model->inputs[i].label.name;
        if (is_start_of(known, name))
            return tt_fail_at(error, place, "%s has no value '%s'; did you mean '%s'?", model->name,
                              name, known);
        tt_suggestion_offer(&suggestion, known);
    }
    /* A setting, which has no line, is taken for a value whenever it is not a study key. */
    if (place.line == 0)
        tt_offer_all(&suggestion, tt_study_keys);
    return tt_fail_at(error, place, "%s has no value '%s'; %s", model->name, name,
                      tt_key_hint(&suggestion));
}

tt_status tt_draft_find_given(const tt_draft *draft, const char *name, tt_place place,
                              size_t *input, tt_error *error)
{
    const tt_status status = tt_input_find(draft->design->model, name, place, input, error);
    if (status == TT_OK || !error || !tt_may_be_extra(draft, name) ||
        tt_is_among(name, tt_study_keys))
        return status;
    const size_t length = strlen(error->message);
    snprintf(error->message + length, sizeof error->message - length,
             " (a study may add a value, but no expression uses this one)");
    return status;
}

tt_status tt_draft_stored_inputs(tt_draft *draft, const char *names, size_t **inputs, size_t *count,
                                 tt_error *error)
{
    const tt_model *model = draft->design->model;
    const tt_place place = {.file = draft->stored->file};
    char *rest = tt_arena_print(&draft->design->arena, "%s", names ? names : "");
    *inputs = tt_arena_alloc(&draft->design->arena, model->input_count, sizeof **inputs);
    if (!rest || !*inputs)
        return tt_fail_memory(error);
    *count = 0;
    for (const char *name = NULL; (name = strsep(&rest, " ")) != NULL;) {
        if (!*name)
            continue;
        if (*count == model->input_count)
            return tt_fail_at(error, place, "lists more values than %s has", model->name);
        TT_TRY(tt_input_find(model, name, place, &(*inputs)[(*count)++], error));
    }
    return TT_OK;
}
