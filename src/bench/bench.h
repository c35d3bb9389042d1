/* Checking and timing a kernel of each kind on a back end. Needs only the core. */
#ifndef TT_BENCH_BENCH_H
#define TT_BENCH_BENCH_H

#include "host/batch.h"

tt_status tt_bench_target(const tt_target *target, tt_poll poll, tt_text *report, tt_error *error);

#endif
