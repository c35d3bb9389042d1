/* An entry of the cache: one file, which is a shared library followed by its source and a checksum.
 * The loader ignores what follows a library. The name is only a hash, so the source decides whether
 * the entry is the one wanted. */
#ifndef TT_HOST_JIT_ENTRY_H
#define TT_HOST_JIT_ENTRY_H

#include "support/error.h"

#include <stdbool.h>

enum {
    TT_CACHE_NAME_SIZE = 17
};

void tt_cache_file_name(const char *source, char name[TT_CACHE_NAME_SIZE]);

/* Completes the library that was built from `source`, and renames it to `path`. */
tt_status tt_cache_file_make(const char *library, const char *source, const char *path,
                             tt_error *error);

/* Whether the file is whole and of this source. Loading a damaged library can crash the process. */
bool tt_cache_file_holds(const char *path, const char *source);

#endif
