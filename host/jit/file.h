/* Paths, and small files taken whole. */
#ifndef TT_HOST_JIT_FILE_H
#define TT_HOST_JIT_FILE_H

#include "support/text.h"

#include <limits.h>

typedef struct tt_path {
    char text[PATH_MAX];
} tt_path;

/* FOLDER/NAMEENDING. If that is too long it is empty, which no file is called. */
tt_path tt_path_in(const tt_path *folder, const char *name, const char *ending);

/* These two set errno when they fail. */
bool tt_file_read(const char *path, tt_text *bytes);
bool tt_file_write(const char *path, const char *bytes, size_t count);

#endif
