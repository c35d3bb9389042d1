/* What a pair of runs shows of each of its members. Only the verifier uses this. */
#ifndef TT_ANALYSIS_VERIFY_VERDICT_H
#define TT_ANALYSIS_VERIFY_VERDICT_H

#include "analysis/verify/verifier.h"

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
