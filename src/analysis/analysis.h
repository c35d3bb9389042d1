/* The outline that `converge` and `linearize` share: resolve the study, choose its plan, study one
 * member, and deliver the tables. */
#ifndef TT_ANALYSIS_ANALYSIS_H
#define TT_ANALYSIS_ANALYSIS_H

#include "integrate/integrate.h"

typedef struct tt_analysis {
    const tt_options *options;
    const tt_design *design;
    tt_plan plan;
    uint64_t member;
    tt_inputs inputs; /* that member's */
    tt_arena arena;

    /* For the command to fill. */
    tt_text text, csv;
    tt_member_status status;
} tt_analysis;

typedef struct tt_analysis_command {
    const char *name;
    tt_status (*analyze)(tt_analysis *analysis, const void *argument, tt_error *error);
    const void *argument;
    bool nominal; /* whether the member has each draw at its mean */
} tt_analysis_command;

/* Refuses a bad member or file name before the pilot runs. The CSV goes to the options' stream and
 * file. `options`, `text` and `status` may be NULL. */
tt_status tt_analyze(tt_analysis_command command, const tt_study *study, uint64_t member,
                     const tt_options *options, char **text, tt_member_status *status,
                     tt_error *error);

#endif
