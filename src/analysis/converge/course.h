/* One member's run, by any method and step, kept at times that all its runs share. */
#ifndef TT_ANALYSIS_CONVERGE_COURSE_H
#define TT_ANALYSIS_CONVERGE_COURSE_H

#include "integrate/job.h"
#include "output/chunk.h"

/* The member under test. Everything that is learnt of it lives in the arena. */
typedef struct tt_subject {
    const tt_design *design;
    uint64_t member;
    /* When to look, counted in the study's steps from 0 to the last. They are spread geometrically,
     * so that they cover a member that ends early and never fall in time with a period. */
    const uint64_t *looks;
    size_t look_count;
    tt_arena arena;
} tt_subject;

typedef struct tt_course {
    const tt_method *method;
    tt_plan plan;
    tt_chunk *seen; /* at each look that it reached, if it was looked at */
    size_t seen_count;
    tt_chunk end;
} tt_course;

/* Runs the subject by one method on one back end. */
typedef struct tt_runner {
    tt_subject *subject;
    const tt_method *method;
    tt_job *job;
    tt_device_kernel *integrator;
} tt_runner;

tt_status tt_subject_choose_looks(tt_subject *subject, tt_error *error);

static inline double tt_look_time(const tt_subject *subject, size_t look)
{
    return tt_step_time(&subject->design->plan, subject->looks[look]);
}

/* Gives it a back end, for the caller to close. */
tt_status tt_runner_open(tt_runner *runner, tt_target target, tt_error *error);

/* Covers the study's duration in `steps`, and keeps only the end. */
tt_status tt_course_run(const tt_runner *runner, uint64_t steps, tt_course *course,
                        tt_error *error);

/* The same with the study's step cut into `parts`, keeping every look too. */
tt_status tt_course_follow(const tt_runner *runner, uint64_t parts, tt_course *course,
                           tt_error *error);

static inline tt_member_status tt_look_status(const tt_chunk *look)
{
    return (tt_member_status)look->status[0];
}

static inline double tt_time_reached(const tt_chunk *look)
{
    return look->outputs[0][0];
}

#endif
