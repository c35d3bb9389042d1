/* All the results of a run, kept in memory as named columns. It takes a chunk's rows in place of a
 * journal. */
#ifndef TT_RUN_MEMORY_H
#define TT_RUN_MEMORY_H

#include "run/scheduler.h"

typedef struct tt_named_column {
    const char *name; /* its path in a netCDF result */
    double *values;
    size_t count;
} tt_named_column;

typedef struct tt_memory {
    tt_scheduler scheduler; /* which has only `put` */
    const tt_design *design;
    tt_named_column *columns;
    size_t count;
    const tt_named_column *status;     /* the outputs follow it */
    const tt_named_column *firings;    /* for each event that saves any, the time and the state */
    const tt_named_column *quantities; /* at the save times */
    tt_arena arena;
} tt_memory;

/* Fills the inputs that vary and the save times. Close it even if this fails. */
tt_status tt_memory_open(tt_memory *memory, const tt_design *design, const tt_plan *plan,
                         tt_error *error);
void tt_memory_close(tt_memory *memory);

#endif
