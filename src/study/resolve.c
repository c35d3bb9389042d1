/* From a study to its design: the outline, and the keys that need no file of their own. */
#include "model/file.h"
#include "study/draft.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

static tt_status draft_keys(tt_draft *draft, tt_error *error)
{
    const tt_model *model = draft->design->model;
    for (const tt_node *entry = draft->study->root->first; entry; entry = entry->next) {
        if (tt_is_among(entry->key, tt_study_keys))
            continue;
        if (model && tt_input_index(model, entry->key) < model->input_count)
            return tt_fail_at(error, entry->key_place,
                              "'%s' is a value of %s; indent it under 'values:'", entry->key,
                              model->name);
        if (tt_is_model_key(entry->key))
            return tt_fail_at(error, entry->key_place,
                              "'%s' is a key of a model, not of a study; a study holds its model, "
                              "or the path of a model file, under 'model:'",
                              entry->key);
        TT_TRY(tt_check_key(entry, "the study", tt_study_keys, error));
    }
    const tt_place file = {.file = draft->study->file};
    if (!model)
        return tt_fail_at(error, file, "the study needs 'model'");
    if (!tt_draft_key(draft, "duration"))
        return tt_fail_at(error, file, "the study needs 'duration'");
    return TT_OK;
}

static tt_status draft_method(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *method = tt_draft_key(draft, "method");
    design->method = &design->model->methods[0];
    if (!method)
        return TT_OK;
    TT_TRY(tt_require_text(method, "method", "a name", error));
    design->variational = strcmp(method->text, TT_ANY_VARIATIONAL) == 0;
    design->method_given = !design->variational;
    if (design->variational)
        return TT_OK;
    return tt_model_find_method(design->model, method->text, method->place, &design->method, error);
}

static tt_status check_method(const tt_draft *draft, tt_error *error)
{
    const tt_design *design = draft->design;
    if (!design->method_given || tt_design_can_use(design, design->method))
        return TT_OK;
    if (design->model->changes_mass)
        return tt_fail_at(error, tt_draft_key(draft, "method")->place,
                          "%s cannot be used, since the mass or inertia of %s changes; use lie%d",
                          design->method->name, design->model->name, design->method->order);
    const bool has_rates = draft->system.rate_count > 0;
    return tt_fail_at(error, tt_draft_key(draft, "method")->place,
                      "%s cannot be used, since a %s of %s %s; use lie%d", design->method->name,
                      has_rates ? "state" : "load", design->model->name,
                      has_rates ? "has a rate" : "depends on velocity", design->method->order);
}

static tt_status draft_all(tt_draft *draft, tt_error *error)
{
    TT_TRY(tt_draft_model(draft, error));
    TT_TRY(draft_keys(draft, error));
    TT_TRY(draft_method(draft, error));
    TT_TRY(tt_draft_extras(draft, error));
    TT_TRY(tt_draft_values(draft, error));
    TT_TRY(tt_draft_rows(draft, error));
    TT_TRY(tt_draft_attitude(draft, error));
    TT_TRY(tt_draft_expressions(draft, error));
    TT_TRY(tt_draft_samples(draft, error));
    if (draft->design->earlier_samples <= 1) /* or else those draws have been made */
        TT_TRY(tt_draft_correlations(draft, error));
    TT_TRY(tt_draft_derived(draft, error));
    TT_TRY(tt_draft_save(draft, error));
    TT_TRY(tt_draft_steps(draft, error));
    TT_TRY(tt_draft_check_model(draft, error));
    TT_TRY(tt_draft_outputs(draft, error));
    TT_TRY(tt_draft_velocity(draft, error));
    TT_TRY(check_method(draft, error));
    TT_TRY(tt_draft_bounds(draft, error));
    TT_TRY(tt_draft_ellipse(draft, error));
    TT_TRY(tt_draft_quantiles(draft, error));
    return tt_draft_sensitivity(draft, error);
}

static tt_status resolve(tt_draft draft, tt_design **design, tt_error *error)
{
    *design = malloc(sizeof **design);
    if (!*design)
        return tt_fail_memory(error);
    **design = (tt_design){.rows = 1, .samples = 1, .seed = 1, .members = 1};
    draft.design = *design;

    fenv_t callers;
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    const tt_status status = draft_all(&draft, error);
    fesetenv(&callers);
    tt_draft_close_earlier(&draft);
    tt_system_free(&draft.system);

    if (status != TT_OK) {
        tt_design_free(*design);
        *design = NULL;
    }
    return status;
}

tt_status tt_design_resolve(const tt_study *study, tt_design **design, tt_error *error)
{
    return resolve((tt_draft){.study = study}, design, error);
}

tt_status tt_design_resolve_linearized(const tt_study *study, size_t columns_each,
                                       tt_design **design, tt_error *error)
{
    return resolve((tt_draft){.study = study, .linearized = columns_each}, design, error);
}

tt_status tt_design_restore(const tt_stored_design *stored, tt_design **design, tt_error *error)
{
    const tt_yaml_source source = {stored->file, stored->yaml, strlen(stored->yaml),
                                   .fragment = true, .unlimited = true};
    tt_study *study = NULL;
    *design = NULL;
    TT_TRY(tt_study_read(&source, &study, error));
    const tt_status status = resolve((tt_draft){.study = study, .stored = stored}, design, error);
    tt_study_free(study);
    return status;
}

void tt_design_free(tt_design *design)
{
    if (!design)
        return;
    if (design->table)
        tt_table_free(design->table);
    tt_arena_free(&design->arena);
    free(design);
}

tt_status tt_study_members(const tt_study *study, uint64_t *members, tt_error *error)
{
    tt_design *design = NULL;
    TT_TRY(tt_design_resolve(study, &design, error));
    *members = design->members;
    tt_design_free(design);
    return TT_OK;
}
