/* A tool of the build. `print_kernel MODEL METHOD` prints the text that a built-in model's kernel
 * is compiled from, which is what would be compiled at first use. With the further word
 * `linearized`, it prints the kernel that `linearize` runs. */
#include "model/built_in.h"

#include <string.h>

/* Nothing is compiled until this has run. */
const tt_prebuilt tt_prebuilts[] = {{0}};

static tt_status print_kernel(tt_system *s, char **words, tt_arena *arena, tt_error *error)
{
    if (words[2])
        TT_TRY(tt_built_in_read_linearized(s, words[0], arena, error));
    else
        TT_TRY(tt_built_in_read(s, words[0], true, (tt_place){0}, arena, error));
    const tt_method *method = tt_model_method(s->model, words[1]);
    if (!method)
        return tt_fail(error, TT_INPUT_ERROR, "%s has no method '%s'", words[0], words[1]);
    const tt_kernel *kernel = method->kernel;
    printf("%s#include \"%s\"\n", kernel->model ? kernel->model : "", kernel->source);
    return fflush(stdout) == 0 ? TT_OK : tt_fail(error, TT_SYSTEM_ERROR, "cannot write");
}

int main(int count, char **words)
{
    tt_error error;
    tt_arena arena = {0};
    tt_system system = {0};
    const tt_status status = count == 3 || (count == 4 && strcmp(words[3], "linearized") == 0)
                                 ? print_kernel(&system, words + 1, &arena, &error)
                                 : tt_fail(&error, TT_INPUT_ERROR, "give a model and a method");
    if (status != TT_OK)
        fprintf(stderr, "%s: %s\n", words[0], error.message);
    tt_system_free(&system);
    tt_arena_free(&arena);
    return (int)status;
}
