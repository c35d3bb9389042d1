/* A chunk's members at the save times, each by the plan that gave its result.
 *
 * The chunk's own integrator runs them all. Those that were verified at a finer level also run in a
 * cohort of that level, whose values take the place of the others. */
#ifndef TT_RUN_COHORTS_H
#define TT_RUN_COHORTS_H

#include "analysis/verify/verifier.h"

typedef struct tt_cohort {
    tt_integrator integrator;
    size_t *lanes; /* of its members in the chunk */
} tt_cohort;

/* Start from {0}, and close it whatever has failed. */
typedef struct tt_cohorts {
    tt_integrator *all;
    tt_cohort finer[TT_MOST_VERIFYING_LEVELS];
    size_t count;
    size_t arrived; /* how many are at the next time, counting `all` first */
    double **scratch;
    tt_arena arena;
} tt_cohorts;

/* `all` has been started. `verifier` may be NULL, and otherwise `levels` has each member's. */
tt_status tt_cohorts_open(tt_cohorts *cohorts, tt_integrator *all, const tt_verifier *verifier,
                          const double *levels, tt_error *error);
void tt_cohorts_close(tt_cohorts *cohorts);

/* Goes on to a save time, unless the poll stops it, and then does as
 * tt_integrator_read_quantities on `all`. */
tt_status tt_cohorts_read(tt_cohorts *cohorts, uint64_t time, tt_poll poll, double **quantities,
                          tt_error *error);

tt_status tt_cohorts_pack(tt_cohorts *cohorts, tt_text *bytes, tt_error *error);
tt_status tt_cohorts_unpack(tt_cohorts *cohorts, tt_reader *reader, tt_error *error);

#endif
