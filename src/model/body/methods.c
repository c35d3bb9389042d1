#include "model/body/methods.h"

#include "host/kernel.h"

static const tt_method table[] = {{TT_BODY_LIE2},   {TT_BODY_LIE4},   {TT_BODY_LIE6},
                                  {TT_BODY_LIE8},   {TT_BODY_SPLIT2}, {TT_BODY_SPLIT4},
                                  {TT_BODY_SPLIT6}, {TT_BODY_SPLIT8}};

tt_status tt_body_methods(const char *model_text, tt_arena *arena, tt_model *model, tt_error *error)
{
    tt_method *methods = tt_arena_alloc(arena, TT_COUNT(table), sizeof *methods);
    tt_kernel *kernels = tt_arena_alloc(arena, TT_COUNT(table), sizeof *kernels);
    if (!methods || !kernels)
        return tt_fail_memory(error);
    for (size_t i = 0; i < TT_COUNT(table); i++) {
        kernels[i].model = model_text;
        kernels[i].source = tt_arena_print(arena, "kernels/methods/body/%s.h", table[i].name);
        if (!kernels[i].source)
            return tt_fail_memory(error);
        methods[i] = table[i];
        methods[i].kernel = &kernels[i];
    }
    model->methods = methods;
    model->method_count = TT_COUNT(table);
    return TT_OK;
}
