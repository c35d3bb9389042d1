/* Run by the build, once for each built-in model. It writes the model's generated source, for the
 * CPU's kernels to include, and the same as a string, for devices. */
#include "model/generate.h"

#include <stdlib.h>

/* As numbers, because a compiler need not accept a long string. */
static void put_string(const char *name, const char *source, FILE *file)
{
    fprintf(file, "const char tt_source_%s[] = {", name);
    for (const char *c = source; *c; c++)
        fprintf(file, "%d,%s", *c, *c == '\n' ? "\n" : "");
    fputs("0};\n", file);
}

/* With a name, the source is written as the string of that model. */
static tt_status write_file(const char *path, const char *name, const char *source, tt_error *error)
{
    FILE *file = fopen(path, "w");
    if (file) {
        if (name)
            put_string(name, source, file);
        else
            fputs(source, file);
        const bool whole = !ferror(file);
        if (fclose(file) == 0 && whole)
            return TT_OK;
    }
    return tt_fail(error, TT_SYSTEM_ERROR, "cannot write %s", path);
}

static tt_status generate(char **paths, tt_arena *arena, char **source, tt_error *error)
{
    const tt_lagrangian *text = NULL;
    TT_TRY(tt_model_to_generate(arena, &text, error));
    TT_TRY(tt_lagrangian_source(text, source, error));
    TT_TRY(write_file(paths[0], NULL, *source, error));
    return write_file(paths[1], text->name, *source, error);
}

int main(int count, char **words)
{
    tt_error error;
    tt_arena arena = {0};
    char *source = NULL;
    const tt_status status = count == 3
                                 ? generate(words + 1, &arena, &source, &error)
                                 : tt_fail(&error, TT_INPUT_ERROR, "give a .h file and a .c file");
    if (status != TT_OK)
        fprintf(stderr, "%s: %s\n", words[0], error.message);
    free(source);
    tt_arena_free(&arena);
    return (int)status;
}
