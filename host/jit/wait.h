/* Waiting for another process, in a way that can be interrupted. */
#ifndef TT_HOST_JIT_WAIT_H
#define TT_HOST_JIT_WAIT_H

#include "host/target.h"

#include <time.h>

static inline tt_status tt_wait_briefly(tt_poll poll, tt_error *error)
{
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    if (poll.should_continue && !poll.should_continue(poll.context, 0))
        return tt_fail(error, TT_CANCELLED, "interrupted");
    return TT_OK;
}

#endif
