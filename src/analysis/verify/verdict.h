/* What a verifier knows of each member, and what a pair of runs adds to that. */
#ifndef TT_ANALYSIS_VERIFY_VERDICT_H
#define TT_ANALYSIS_VERIFY_VERDICT_H

#include "analysis/verify/pair.h"
#include "integrate/executor.h"
#include "statistics/errors.h"

/* What is known of one member. It is all doubles, so that a checkpoint can hold it as it is. */
typedef struct tt_verdict {
    tt_member_error own;
    double level;               /* of its result */
    double next;                /* the level at which it is due, or TT_NO_LEVEL */
    double steps, result_steps; /* tried in all its runs, and in that which gave its result */
    double ended_by_events;     /* 1 if that run's events left it no way to go on */
} tt_verdict;

/* Start from {0}, and close it whatever has failed. It must not move once it is open. */
typedef struct tt_verifier {
    tt_integrator *integrator; /* the caller's, which runs level 0 and then holds the results */
    tt_verifying mode;
    tt_executor *finer; /* for the other levels */
    tt_executor doubled;
    tt_levels levels;
    tt_verdict *verdicts;

    size_t level;
    bool started;  /* that level's pair has been */
    size_t *lanes; /* of the members in it */
    tt_pair first, later;
    tt_side_poll poll;
    tt_arena arena;
} tt_verifier;

/* An error as small as this may be nothing but rounding. */
#define TT_ROUNDING_FLOOR 1e-12

typedef struct tt_paired_member {
    tt_verifier *verifier;
    const tt_design *design;
    const tt_pair *pair;
    size_t k, lane; /* in the pair, and among the results */
    tt_verdict *verdict;
} tt_paired_member;

static inline tt_paired_member tt_paired_member_of(tt_verifier *verifier, const tt_pair *pair,
                                                   size_t k)
{
    const size_t lane = verifier->lanes[k];
    return (tt_paired_member){verifier, verifier->integrator->design, pair, k,
                              lane,     &verifier->verdicts[lane]};
}

static inline tt_member_status tt_run_status(const tt_paired_member *t)
{
    return tt_status_at(&t->pair->run->snapshot, t->k);
}

static inline double tt_run_steps(const tt_paired_member *t)
{
    return t->pair->run->snapshot.tried[t->k];
}

/* The error of the pair's run, and the quantity that has it. */
double tt_estimate_of(const tt_paired_member *t);
size_t tt_quantity_of(const tt_paired_member *t);

/* For a member whose estimate is more than is wanted. */
size_t tt_next_level(const tt_paired_member *t, double estimate, double wanted);

/* Of a pair that is under way. Ends those runs from which nothing more can be learnt. */
tt_status tt_abandon_parted(const tt_verifier *verifier, tt_pair *pair, tt_error *error);

/* Of a pair that is done, in each mode. They update each member's verdict, and the first also its
 * result, if the run is better. */
void tt_refine_pair(tt_verifier *verifier, const tt_pair *pair);
tt_status tt_measure_pair(tt_verifier *verifier, tt_pair *pair, tt_error *error);

#endif
