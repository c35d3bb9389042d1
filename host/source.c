#include "host/source.h"

#include <stdlib.h>
#include <string.h>

#define INCLUDE "#include \""

typedef struct expansion {
    tt_text *text;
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
            tt_text_add_bytes(e->text, line, length);
            tt_text_add_bytes(e->text, "\n", 1);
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

static tt_status add_kernel(expansion *e, const tt_kernel *kernel, const char *entry_points)
{
    TT_TRY(add_lines(e, kernel->defines ? kernel->defines : ""));
    TT_TRY(add_lines(e, kernel->model ? kernel->model : ""));
    TT_TRY(add_file(e, kernel->source, strlen(kernel->source)));
    return add_file(e, entry_points, strlen(entry_points));
}

tt_status tt_source_join(tt_text *head, const tt_kernel *kernel, const char *entry_points,
                         char **source, tt_error *error)
{
    expansion e = {head, calloc(tt_source_file_count, sizeof(bool)), error};
    tt_status status = e.included ? add_kernel(&e, kernel, entry_points) : tt_fail_memory(error);
    if (status == TT_OK)
        status = tt_text_take(head, source, error);
    tt_text_free(head);
    free(e.included);
    return status;
}
