#include "analysis/converge/course.h"

#include "integrate/group.h"

#include <math.h>

enum {
    LOOKS_IN_A_DOUBLING = 64
};

tt_status tt_subject_choose_looks(tt_subject *subject, tt_error *error)
{
    const double steps = (double)subject->design->plan.steps;
    const size_t most = 1 + (size_t)(LOOKS_IN_A_DOUBLING * log2(steps));
    uint64_t *looks = tt_arena_alloc(&subject->arena, 1 + most, sizeof *looks);
    if (!looks)
        return tt_fail_memory(error);
    size_t count = 1; /* the start */
    for (size_t back = most; back-- > 0;) {
        const uint64_t step = (uint64_t)round(steps / exp2((double)back / LOOKS_IN_A_DOUBLING));
        if (step > looks[count - 1])
            looks[count++] = step;
    }
    subject->looks = looks;
    subject->look_count = count;
    return TT_OK;
}

tt_status tt_runner_open(tt_runner *runner, tt_target target, tt_error *error)
{
    target.poll = tt_job_next(runner->job, 0, 1);
    return tt_device_kernel_open(&target, runner->method->kernel,
                                 runner->subject->design->plan.program, &runner->integrator, error);
}

static tt_status look_along(tt_subject *subject, tt_group *group, tt_poll poll, tt_course *course,
                            tt_error *error)
{
    const uint64_t parts = course->plan.steps / subject->design->plan.steps;
    course->seen = tt_arena_alloc(&subject->arena, subject->look_count, sizeof *course->seen);
    if (!course->seen)
        return tt_fail_memory(error);
    for (size_t i = 0; i < subject->look_count; i++) {
        const tt_moment moment = {tt_look_time(subject, i), subject->looks[i] * parts, 0};
        TT_TRY(tt_group_look(group, moment, poll, error));
        if (tt_look_status(&group->chunk) != TT_MEMBER_OK)
            break;
        TT_TRY(tt_group_keep(group, &subject->arena, &course->seen[course->seen_count++], error));
    }
    return TT_OK;
}

static tt_status march(const tt_runner *runner, tt_group *group, bool looking, tt_course *course,
                       tt_error *error)
{
    tt_subject *subject = runner->subject;
    const tt_poll poll = tt_job_next(runner->job, 1, course->plan.steps);
    TT_TRY(tt_group_sample(group, 0, subject->member, 1, error));
    TT_TRY(tt_group_start(group, subject->member, 1, error));
    if (looking)
        TT_TRY(look_along(subject, group, poll, course, error));
    TT_TRY(tt_group_look(group, tt_last_moment(&course->plan), poll, error));
    return tt_group_keep(group, &subject->arena, &course->end, error);
}

static tt_status run(const tt_runner *runner, uint64_t steps, bool looking, tt_course *course,
                     tt_error *error)
{
    tt_design varied = *runner->subject->design; /* which owns nothing */
    tt_design_adopt(&varied, runner->method, steps);
    *course = (tt_course){.method = varied.method, .plan = varied.plan};

    tt_group group;
    tt_status status = tt_group_open(&group, &varied, runner->integrator, 1, error);
    if (status == TT_OK)
        status = march(runner, &group, looking, course, error);
    tt_group_close(&group);
    return status;
}

tt_status tt_course_run(const tt_runner *runner, uint64_t steps, tt_course *course, tt_error *error)
{
    return run(runner, steps, false, course, error);
}

tt_status tt_course_follow(const tt_runner *runner, uint64_t parts, tt_course *course,
                           tt_error *error)
{
    return run(runner, parts * runner->subject->design->plan.steps, true, course, error);
}
