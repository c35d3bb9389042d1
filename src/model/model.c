#include "model/model.h"

#include "support/suggest.h"

#include <string.h>

extern const tt_model tt_model_top, tt_model_oscillator;

const tt_model *const tt_models[] = {&tt_model_top, &tt_model_oscillator, NULL};

tt_status tt_model_find_method(const tt_model *model, const char *name, tt_place place,
                               const tt_method **method, tt_error *error)
{
    tt_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < model->method_count; i++) {
        const tt_method *m = &model->methods[i];
        if (m->for_comparison)
            continue;
        if (strcmp(m->name, name) == 0 || (m->alias && strcmp(m->alias, name) == 0)) {
            *method = m;
            return TT_OK;
        }
        tt_suggestion_offer(&suggestion, m->name);
        if (m->alias)
            tt_suggestion_offer(&suggestion, m->alias);
    }
    return tt_fail_at(error, place, "%s has no method '%s'; %s", model->name, name,
                      tt_suggestion_hint(&suggestion));
}
