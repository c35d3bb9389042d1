/* Some members by one level's run and by its twin, side by side, and compared along the way. */
#ifndef TT_ANALYSIS_VERIFY_PAIR_H
#define TT_ANALYSIS_VERIFY_PAIR_H

#include "analysis/discrepancy.h"
#include "analysis/verify/levels.h"
#include "integrate/integrator.h"

/* What the checks have shown of one member. */
typedef struct tt_history {
    double parted_by;      /* the share of the duration by which the runs had decorrelated; or 0 */
    size_t parted_in;      /* and in which quantity */
    double at_first_check; /* its discrepancy then */
    double worst;          /* its largest discrepancy so far, if the tolerance bounds outputs */
} tt_history;

/* Start from {0}, and close it whatever has failed. */
typedef struct tt_pair {
    const tt_level *level;
    tt_integrator *run; /* the caller's, or else `own` */
    tt_integrator own, twin;
    size_t count;
    size_t check;   /* the next */
    bool run_ahead; /* it has reached that check, and the twin has not */
    tt_scales scales;
    tt_history *histories;
    tt_discrepancy *relative, *judged; /* at the last check; the second as the tolerance has it */
    bool *abandoned;                   /* for the caller to mark */
    tt_arena arena;
} tt_pair;

/* `run` may be NULL. */
tt_status tt_pair_open(tt_pair *pair, tt_executor *executor, const tt_design *design,
                       const tt_level *level, tt_integrator *run, size_t capacity,
                       bool saves_firings, tt_error *error);
void tt_pair_close(tt_pair *pair);

/* With the members in these lanes of `all`. A run of the caller's must have been started. */
tt_status tt_pair_start(tt_pair *pair, const tt_snapshot *all, const size_t *lanes, size_t count,
                        tt_error *error);

/* Goes on to the next check and makes it, unless a poll stops that. The first is for the run. */
tt_status tt_pair_check(tt_pair *pair, tt_poll poll, tt_poll twins_poll, tt_error *error);

/* Of the duration. */
double tt_share_at_check(const tt_pair *pair, size_t check);

static inline bool tt_pair_is_done(const tt_pair *pair)
{
    return pair->check == pair->level->checks;
}

static inline bool tt_has_twin(const tt_level *level)
{
    return level->twin.steps > 0;
}

/* The second goes on from the first, once it has been started with the same members. */
tt_status tt_pair_pack(tt_pair *pair, tt_text *bytes, tt_error *error);
tt_status tt_pair_unpack(tt_pair *pair, tt_reader *reader, tt_error *error);

#endif
