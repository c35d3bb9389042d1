/* The text of kernels/, which the build embeds in the library. */
#ifndef TT_HOST_SOURCE_H
#define TT_HOST_SOURCE_H

#include "support/error.h"

typedef struct tt_source_file {
    const char *path;
    const unsigned char *text;
} tt_source_file;

extern const tt_source_file tt_source_files[];
extern const size_t tt_source_file_count;

/* Joins the files in a list that ends in NULL, with each `#include "..."` replaced by its file the
 * first time that it is met. The result, to free(), needs no include path. */
tt_status tt_source_expand(const char *const *paths, char **source, tt_error *error);

#endif
