/* Steps and save times. Both are counted in integers, so that no time is reached by adding. */
#include "kernels/clock.h"
#include "study/draft.h"
#include "support/number.h"

#include <float.h>
#include <math.h>

#define DEFAULT_TOLERANCE 1e-6
#define LOOSEST_TOLERANCE 0.1

/* Whether a quotient of typed numbers is whole but for their rounding, as 0.3 / 0.1 is. */
static bool is_nearly_whole(double quotient)
{
    return fabs(quotient - nearbyint(quotient)) <= 8 * DBL_EPSILON * quotient;
}

/* How many intervals of at most `length` it takes to cover the duration. May be infinite. */
static double intervals_in(double duration, double length)
{
    const double quotient = duration / length;
    return fmax(1, is_nearly_whole(quotient) ? nearbyint(quotient) : ceil(quotient));
}

static tt_decimal decimal_of(double x)
{
    double scale = 1;
    for (int decimals = 0; decimals <= 22 && x * scale < 1e15; decimals++) {
        const double digits = nearbyint(x * scale);
        if (digits / scale == x)
            return (tt_decimal){x, digits, scale};
        scale *= 10;
    }
    return (tt_decimal){.value = x};
}

tt_clock tt_clock_of(const tt_plan *plan)
{
    return (tt_clock){decimal_of(plan->duration), plan->step, plan->steps};
}

double tt_step_time(const tt_plan *plan, uint64_t step)
{
    return tt_time_after(tt_clock_of(plan), step);
}

static tt_status read_positive(const tt_node *node, double *number, tt_error *error)
{
    TT_TRY(tt_read_number(node, node->key, number, error));
    if (*number <= 0)
        return tt_fail_at(error, node->place, "%s must be positive, but is %s", node->key,
                          tt_number_text(*number).text);
    return TT_OK;
}

static tt_status draft_fixed_step(tt_draft *draft, const tt_node *step, tt_error *error)
{
    tt_plan *plan = &draft->design->plan;
    double asked = 0;
    TT_TRY(read_positive(step, &asked, error));
    const double steps = intervals_in(plan->duration, asked);
    if (steps > (double)TT_MOST_STEPS)
        return tt_fail_at(error, step->place,
                          "a step of %g over a duration of %g is beyond the limit of 2^40 steps",
                          asked, plan->duration);
    plan->steps = (uint64_t)steps;
    plan->step = plan->duration / steps;
    const bool divides = asked <= 2 * plan->step && is_nearly_whole(plan->duration / asked);
    draft->design->asked_step = divides ? plan->step : asked;
    return TT_OK;
}

static tt_status draft_tolerance(tt_design *design, const tt_node *tolerance, tt_error *error)
{
    design->tolerance = DEFAULT_TOLERANCE;
    tt_design_adopt(design, design->method, 1);
    if (!tolerance)
        return TT_OK;
    TT_TRY(read_positive(tolerance, &design->tolerance, error));
    if (design->tolerance > LOOSEST_TOLERANCE)
        return tt_fail_at(error, tolerance->place,
                          "tolerance is a relative error, and must be at most %g, but is %s",
                          LOOSEST_TOLERANCE, tt_number_text(design->tolerance).text);
    return TT_OK;
}

tt_status tt_draft_steps(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *step = tt_draft_key(draft, "step");
    const tt_node *tolerance = tt_draft_key(draft, "tolerance");
    if (step && tolerance)
        return tt_fail_at(error, tolerance->key_place,
                          "give 'step' or 'tolerance', not both: a tolerance chooses the step");
    TT_TRY(read_positive(tt_draft_key(draft, "duration"), &design->plan.duration, error));
    if (!step && !draft->stored)
        return draft_tolerance(design, tolerance, error);
    if (!step)
        return tt_fail_at(error, (tt_place){.file = draft->stored->file}, "the result has no step");
    design->tolerance = draft->stored ? draft->stored->tolerance : 0;
    return draft_fixed_step(draft, step, error);
}

/* Where index * every falls among the steps. */
static tt_moment locate(const tt_plan *plan, double every, uint64_t index)
{
    const double time = tt_decimal_share(decimal_of(every), index, 1);
    const double position = time / plan->step;
    if (is_nearly_whole(position)) {
        const uint64_t step = (uint64_t)nearbyint(position);
        return (tt_moment){tt_step_time(plan, step), step, 0};
    }
    return (tt_moment){time, (uint64_t)position, position - floor(position)};
}

static tt_schedule schedule_of(const tt_plan *plan, double every)
{
    tt_schedule schedule = {every, (uint64_t)intervals_in(plan->duration, every) + 1};
    /* Rounding can put the last multiple just short of the duration, and yet on the last step. */
    if (locate(plan, every, schedule.count - 2).step >= plan->steps)
        schedule.count--;
    return schedule;
}

void tt_design_adopt(tt_design *design, const tt_method *method, uint64_t steps)
{
    design->method = method;
    design->plan.steps = steps;
    design->asked_step = design->plan.step = design->plan.duration / (double)steps;
    if (design->save.count > 0)
        design->save.times = schedule_of(&design->plan, design->save.times.every);
}

tt_status tt_schedule_make(const tt_plan *plan, double every, tt_place place, tt_schedule *schedule,
                           tt_error *error)
{
    if (!(every > 0 && isfinite(every)))
        return tt_fail_at(error, place, "every must be positive and finite, but is %s",
                          tt_number_text(every).text);
    if (intervals_in(plan->duration, every) >= (double)TT_MOST_STEPS)
        return tt_fail_at(error, place,
                          "every %g over a duration of %g is beyond the limit of 2^40 times", every,
                          plan->duration);
    *schedule = schedule_of(plan, every);
    return TT_OK;
}

tt_moment tt_schedule_moment(const tt_plan *plan, const tt_schedule *schedule, uint64_t index)
{
    if (index + 1 >= schedule->count)
        return (tt_moment){plan->duration, plan->steps, 0};
    return locate(plan, schedule->every, index);
}
