/* Run by the build, once for each built-in model, which TT_LAGRANGIAN names. It writes the model's
 * generated source, for the CPU's kernels to include, and the same as a string, for devices. */
#include "model/lagrangian/lagrangian.h"

#include <stdlib.h>

extern const tt_lagrangian TT_LAGRANGIAN;

static void put_plain(const char *source, FILE *file)
{
    fputs(source, file);
}

/* As numbers, because a compiler need not accept a long string. */
static void put_string(const char *source, FILE *file)
{
    fprintf(file, "const char tt_source_%s[] = {", TT_LAGRANGIAN.name);
    for (const char *c = source; *c; c++)
        fprintf(file, "%d,%s", *c, *c == '\n' ? "\n" : "");
    fputs("0};\n", file);
}

static tt_status write_file(const char *path, void (*put)(const char *, FILE *), const char *source,
                            tt_error *error)
{
    FILE *file = fopen(path, "w");
    if (file) {
        put(source, file);
        const bool whole = !ferror(file);
        if (fclose(file) == 0 && whole)
            return TT_OK;
    }
    return tt_fail(error, TT_SYSTEM_ERROR, "cannot write %s", path);
}

int main(int count, char **words)
{
    tt_error error;
    char *source = NULL;
    tt_status status = count == 3 ? tt_lagrangian_source(&TT_LAGRANGIAN, &source, &error)
                                  : tt_fail(&error, TT_INPUT_ERROR, "give a .h file and a .c file");
    if (status == TT_OK)
        status = write_file(words[1], put_plain, source, &error);
    if (status == TT_OK)
        status = write_file(words[2], put_string, source, &error);
    if (status != TT_OK)
        fprintf(stderr, "%s: %s\n", words[0], error.message);
    free(source);
    return (int)status;
}
