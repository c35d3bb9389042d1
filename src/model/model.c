#include "model/model.h"

#include "support/suggest.h"

#include <string.h>

const tt_method *tt_model_method(const tt_model *model, const char *name)
{
    for (const tt_method *m = model->methods; m < model->methods + model->method_count; m++)
        if (strcmp(m->name, name) == 0 || (m->alias && strcmp(m->alias, name) == 0))
            return m;
    return NULL;
}

const tt_method *tt_model_adaptive_method(const tt_model *model)
{
    const tt_method *method = model->methods;
    while (!method->adaptive)
        method++;
    return method;
}

tt_status tt_model_find_method(const tt_model *model, const char *name, tt_place place,
                               const tt_method **method, tt_error *error)
{
    *method = tt_model_method(model, name);
    if (*method && !(*method)->for_comparison)
        return TT_OK;
    if (model->why_no_splitting && strncmp(name, TT_SPLITTING, strlen(TT_SPLITTING)) == 0)
        return tt_fail_at(error, place, "%s has no method '%s', since a splitting %s; try %s",
                          model->name, name, model->why_no_splitting,
                          model->why_no_collocation ? "rk8" : "gauss8");
    if (model->why_no_collocation && strncmp(name, TT_COLLOCATION, strlen(TT_COLLOCATION)) == 0)
        return tt_fail_at(error, place, "%s has no method '%s', since collocation %s; try %s",
                          model->name, name, model->why_no_collocation,
                          model->why_no_splitting ? "rk8" : "split8");
    tt_suggestion suggestion = {.typed = name};
    for (const tt_method *m = model->methods; m < model->methods + model->method_count; m++) {
        if (!m->for_comparison)
            tt_suggestion_offer(&suggestion, m->name);
        if (m->alias)
            tt_suggestion_offer(&suggestion, m->alias);
    }
    tt_suggestion_offer(&suggestion, TT_ANY_VARIATIONAL);
    return tt_fail_at(error, place, "%s has no method '%s'; %s", model->name, name,
                      tt_suggestion_hint(&suggestion));
}

tt_status tt_fail_two_attitudes(const char *first, const char *second, tt_place place,
                                tt_error *error)
{
    return tt_fail_at(error, place,
                      "%s and %s give the start attitude in two ways; use only the quaternion, "
                      "the Euler angles, or yaw, pitch and roll",
                      first, second);
}
