/* What a pair of runs shows of each of its members. Only the verifier uses this. */
#ifndef TT_ANALYSIS_VERIFY_VERDICT_H
#define TT_ANALYSIS_VERIFY_VERDICT_H

#include "analysis/verify/verifier.h"

/* Of a pair that is done. Updates each member's verdict, and its result if the run is better. */
tt_status tt_judge_pair(tt_verifier *verifier, tt_pair *pair, tt_error *error);

/* Of one that is under way. Ends those runs from which nothing more can be learnt. */
tt_status tt_abandon_parted(const tt_verifier *verifier, tt_pair *pair, tt_error *error);

#endif
