#include "host/source.h"

#include "support/text.h"

#include <stdlib.h>
#include <string.h>

#define INCLUDE "#include \""

typedef struct expansion {
    tt_text text;
    bool *included; /* for each file */
    tt_error *error;
} expansion;

static tt_status add_file(expansion *e, const char *path, size_t length);

static tt_status add_lines(expansion *e, const char *line)
{
    while (*line) {
        const size_t length = strcspn(line, "\n");
        if (strncmp(line, INCLUDE, strlen(INCLUDE)) == 0) {
            const char *path = line + strlen(INCLUDE);
            TT_TRY(add_file(e, path, strcspn(path, "\"")));
        } else {
            tt_text_add_bytes(&e->text, line, length);
            tt_text_add_bytes(&e->text, "\n", 1);
        }
        line += length + (line[length] == '\n');
    }
    return TT_OK;
}

static tt_status add_file(expansion *e, const char *path, size_t length)
{
    for (size_t i = 0; i < tt_source_file_count; i++) {
        const tt_source_file *file = &tt_source_files[i];
        if (strlen(file->path) != length || memcmp(file->path, path, length) != 0)
            continue;
        if (e->included[i])
            return TT_OK;
        e->included[i] = true;
        return add_lines(e, (const char *)file->text);
    }
    return tt_fail(e->error, TT_SYSTEM_ERROR, "this build lacks %.*s", (int)length, path);
}

tt_status tt_source_expand(const char *const *paths, char **source, tt_error *error)
{
    expansion e = {.included = calloc(tt_source_file_count, sizeof(bool)), .error = error};
    tt_status status = e.included ? TT_OK : tt_fail_memory(error);
    for (; status == TT_OK && *paths; paths++)
        status = add_file(&e, *paths, strlen(*paths));
    if (status == TT_OK)
        status = tt_text_take(&e.text, source, error);
    tt_text_free(&e.text);
    free(e.included);
    return status;
}
