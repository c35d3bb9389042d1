/* The private folder that holds compiled kernels. */
#ifndef TT_HOST_JIT_CACHE_H
#define TT_HOST_JIT_CACHE_H

#include "host/jit/file.h"
#include "host/target.h"

/* Makes the folder if need be. Refuses one in which another user could plant code. */
tt_status tt_cache_find(tt_path *cache, tt_error *error);

/* Refuses a folder from which no code may be run. */
tt_status tt_cache_check_runs(const tt_path *cache, tt_error *error);

/* A new, empty folder in which to build the entry of this name. */
tt_status tt_cache_make_folder(const tt_path *cache, const char *name, tt_path *folder,
                               tt_error *error);
/* Removes a file, or a folder of files. */
void tt_cache_remove(const tt_path *path);

/* Pruning removes the entries that have not been kept for a month, and what killed builds left. */
void tt_cache_keep(const tt_path *entry);
void tt_cache_prune(const tt_path *cache);

typedef struct tt_lock {
    int file; /* negative if none is held */
    tt_path path;
} tt_lock;

/* Waits for other processes and threads that hold the lock of this name. It goes on without the
 * lock where the file system has none, or the holder seems stuck. Fails only if interrupted. */
tt_status tt_cache_lock(const tt_path *cache, const char *name, tt_poll poll, tt_lock *lock,
                        tt_error *error);
void tt_cache_unlock(tt_lock *lock);

#endif
