#include "study/built_in.h"

#include "host/kernel.h"
#include "study/model_file.h"
#include "support/suggest.h"

/* From teetotum_body, in cmake/Kernels.cmake. */
extern const unsigned char tt_file_rigid_body[], tt_file_flight[];
extern const tt_kernel *const tt_kernels_rigid_body[], *const tt_kernels_flight[];

static const struct body {
    const char *name, *meaning;
    const unsigned char *file;
    const tt_kernel *const *kernels; /* ending in NULL */
} bodies[] = {
    {"rigid_body", "a rigid body on a pivot, with gravity and linear damping", tt_file_rigid_body,
     tt_kernels_rigid_body},
    {"flight", "a rocket or projectile of constant mass, over a flat Earth", tt_file_flight,
     tt_kernels_flight},
};

/* Keeps the methods whose kernels were built, and gives them those. */
static tt_status take_kernels(const tt_kernel *const *kernels, tt_arena *arena, tt_model *model,
                              tt_error *error)
{
    tt_method *kept = tt_arena_alloc(arena, model->method_count, sizeof *kept);
    if (!kept)
        return tt_fail_memory(error);
    size_t count = 0;
    for (size_t i = 0; i < model->method_count; i++)
        for (const tt_kernel *const *kernel = kernels; *kernel; kernel++)
            if (strcmp((*kernel)->source, model->methods[i].kernel->source) == 0) {
                kept[count] = model->methods[i];
                kept[count++].kernel = *kernel;
            }
    model->methods = kept;
    model->method_count = count;
    return TT_OK;
}

static tt_status read_body(const struct body *body, tt_arena *arena, const tt_model **model,
                           tt_error *error)
{
    /* A fragment, since its line numbers would mean nothing to the reader of a message. */
    const char *file = (const char *)body->file;
    const tt_yaml_source source = {body->name, file, strlen(file), .fragment = true};
    tt_node *root = NULL;
    TT_TRY(tt_yaml_parse(&source, arena, &root, error));
    TT_TRY(tt_model_read(root, body->name, arena, model, error));

    tt_model *built = tt_arena_alloc(arena, 1, sizeof *built);
    if (!built)
        return tt_fail_memory(error);
    *built = **model;
    built->meaning = body->meaning;
    *model = built;
    return take_kernels(body->kernels, arena, built, error);
}

tt_status tt_built_in_find(const char *name, tt_place place, tt_arena *arena,
                           const tt_model **model, tt_error *error)
{
    tt_suggestion suggestion = {.typed = name};
    for (size_t i = 0; tt_models[i]; i++) {
        if (strcmp(tt_models[i]->name, name) == 0) {
            *model = tt_models[i];
            return TT_OK;
        }
        tt_suggestion_offer(&suggestion, tt_models[i]->name);
    }
    for (size_t i = 0; i < TT_COUNT(bodies); i++) {
        if (strcmp(bodies[i].name, name) == 0)
            return read_body(&bodies[i], arena, model, error);
        tt_suggestion_offer(&suggestion, bodies[i].name);
    }
    return tt_fail_at(error, place, "unknown model '%s'; %s", name,
                      tt_suggestion_hint(&suggestion));
}

static void add_line(tt_text *list, const char *name, const char *meaning)
{
    tt_text_add(list, "%-12s %s\n", name, meaning);
}

tt_status tt_built_in_list(char **text, tt_error *error)
{
    tt_text list = {0};
    for (size_t i = 0; tt_models[i]; i++)
        add_line(&list, tt_models[i]->name, tt_models[i]->meaning);
    for (size_t i = 0; i < TT_COUNT(bodies); i++)
        add_line(&list, bodies[i].name, bodies[i].meaning);
    return tt_text_take(&list, text, error);
}
