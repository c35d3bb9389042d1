/* Waiting for another process, in a way that can be interrupted. */
#ifndef TT_HOST_COMPILE_WAIT_H
#define TT_HOST_COMPILE_WAIT_H

#include "host/target.h"

#include <time.h>

static inline tt_status tt_wait_briefly(tt_watcher watcher, tt_error *error)
{
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    if (watcher.go_on && !watcher.go_on(watcher.context, 0))
        return tt_fail(error, TT_CANCELLED, "interrupted");
    return TT_OK;
}

#endif
