/* The sample run by one method with ever more steps, until each member's motion is known well
 * enough or can be known no better. Its finest run is the reference for every other. */
#ifndef TT_ANALYSIS_PILOT_SURVEY_H
#define TT_ANALYSIS_PILOT_SURVEY_H

#include "analysis/pilot/trial.h"

enum {
    TT_MOST_RUNGS = 36 /* from 2^4 steps to nearly 2^40 */
};

typedef struct tt_survey {
    tt_trial rungs[TT_MOST_RUNGS]; /* each with about twice the steps of the last */
    size_t count;
    size_t settled;                 /* the first rung on which no finer one improved enough */
    double doubts[TT_MOST_SAMPLED]; /* the finest run's own error, as far as it can be told */
    size_t survivors;               /* members that did not fail in the finest run */
    bool cut_short;                 /* by the limit on its work */
} tt_survey;

tt_status tt_survey_make(tt_sample *sample, tt_stepper stepper, double target, tt_survey *survey,
                         tt_error *error);

static inline const tt_trial *tt_survey_finest(const tt_survey *survey)
{
    return &survey->rungs[survey->count - 1];
}

/* A run's largest error among the survivors, at any look. Infinite if one of them fails in it. */
double tt_survey_error(const tt_survey *survey, const tt_trial *run);

#endif
