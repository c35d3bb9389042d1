/* The text of kernels/ and of their entry points, which the build embeds in the library. */
#ifndef TT_HOST_SOURCE_H
#define TT_HOST_SOURCE_H

#include "host/kernel.h"
#include "support/text.h"

typedef struct tt_source_file {
    const char *path;
    const unsigned char *text;
} tt_source_file;

extern const tt_source_file tt_source_files[];
extern const size_t tt_source_file_count;

/* Joins `head`, which it frees, the kernel's parts and the file of entry points, with each
 * `#include "..."` replaced by its file the first time that it is met. The result, to free(), needs
 * no include path. */
tt_status tt_source_join(tt_text *head, const tt_kernel *kernel, const char *entry_points,
                         char **source, tt_error *error);

#endif
