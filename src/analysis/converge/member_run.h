/* One member's run, by any method and step, kept at times that all its runs share. */
#ifndef TT_ANALYSIS_CONVERGE_MEMBER_RUN_H
#define TT_ANALYSIS_CONVERGE_MEMBER_RUN_H

#include "analysis/analysis.h"

/* The member under test. Its runs live in the analysis's arena. */
typedef struct tt_test_member {
    tt_analysis *analysis;
    tt_inputs inputs;
    /* Ends of the study's steps, from 0 to the last. They are spread geometrically, so that they
     * cover a member that ends early and never fall in time with a period. */
    tt_times times;
} tt_test_member;

typedef struct tt_member_run {
    tt_plan plan;
    tt_snapshot *snapshots;
    size_t reached; /* the snapshots before it stopped or failed */
    tt_snapshot end;
} tt_member_run;

tt_status tt_test_member_prepare(tt_test_member *member, tt_analysis *analysis, tt_error *error);

/* At the study's step, halved as by tt_plan_halved. The times are the member's, or TT_END_ONLY. */
tt_status tt_run_member(const tt_test_member *member, tt_executor *executor,
                        const tt_method *method, int halvings, tt_times times, tt_member_run *run,
                        tt_error *error);

#endif
