/* Steps and times are counted in integers, so that no time is reached by adding. */
#include "study/plan.h"

#include "kernels/clock.h"
#include "support/number.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

/* Whether a quotient of typed numbers is whole but for their rounding, as 0.3 / 0.1 is. */
static bool is_nearly_whole(double quotient)
{
    return fabs(quotient - nearbyint(quotient)) <= 8 * DBL_EPSILON * quotient;
}

double tt_intervals_in(double duration, double length)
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

tt_clock tt_clock_of(const tt_stepping *plan)
{
    return (tt_clock){decimal_of(plan->duration), plan->step, plan->steps};
}

double tt_step_time(const tt_plan *plan, uint64_t step)
{
    return tt_time_after((tt_clock){decimal_of(plan->duration), plan->step, plan->steps}, step);
}

/* ---- Output times ---- */

static tt_instant between_steps(double time, double position, bool relative)
{
    return (tt_instant){time, (uint64_t)position, position - floor(position), relative};
}

tt_instant tt_instant_among(uint64_t steps, double step, double time)
{
    const double position = fmin(time / step, (double)steps);
    return between_steps(time, is_nearly_whole(position) ? nearbyint(position) : position, false);
}

static tt_instant locate(const tt_plan *plan, double time)
{
    const double position = time / plan->step;
    if (!is_nearly_whole(position))
        return between_steps(time, position, false);
    const uint64_t step = (uint64_t)nearbyint(position);
    return (tt_instant){tt_step_time(plan, step), step, 0, false};
}

tt_instant tt_last_instant(const tt_plan *plan)
{
    return (tt_instant){plan->duration, plan->steps, 0, true};
}

tt_instant tt_instant_at(const tt_plan *plan, const tt_times *times, uint64_t index)
{
    if (index + 1 >= times->count)
        return tt_last_instant(plan);
    if (!times->listed)
        return locate(plan, tt_decimal_share(decimal_of(times->every), index, 1));
    const double at = times->listed[index];
    return times->relative ? between_steps(at * plan->duration, at * (double)plan->steps, true)
                           : locate(plan, at);
}

tt_status tt_check_every(double duration, double every, tt_place place, tt_error *error)
{
    if (!(every > 0 && isfinite(every)))
        return tt_fail_at(error, place, "every must be positive and finite, but is %s",
                          tt_number_text(every).text);
    if (tt_intervals_in(duration, every) >= (double)TT_MOST_STEPS)
        return tt_fail_at(error, place,
                          "every %g over a duration of %g is beyond the limit of 2^40 times", every,
                          duration);
    return TT_OK;
}

tt_times tt_times_every(const tt_plan *plan, double every)
{
    tt_times times = {(uint64_t)tt_intervals_in(plan->duration, every) + 1, .every = every};
    /* Rounding can put the last multiple just short of the duration, and yet on the last step. */
    if (tt_instant_at(plan, &times, times.count - 2).step >= plan->steps)
        times.count--;
    return times;
}

/* ---- Plans ---- */

tt_plan tt_plan_with_steps(const tt_plan *plan, uint64_t steps)
{
    const double step = plan->duration / (double)steps;
    tt_plan made = {plan->method, plan->duration, steps, step, .asked_step = step};
    if (plan->save_times.every > 0)
        made.save_times = tt_times_every(&made, plan->save_times.every);
    return made;
}

tt_plan tt_plan_adapted(const tt_design *design, const tt_plan *plan, tt_step_control control)
{
    tt_plan made = tt_plan_with_steps(plan, control.least_steps);
    made.method = tt_model_adaptive_method(design->model);
    made.control = control;
    made.adaptive = true;
    return made;
}

tt_plan tt_plan_halved(const tt_plan *plan, int halvings)
{
    return tt_plan_with_steps(plan,
                              halvings < 0 ? plan->steps >> -halvings : plan->steps << halvings);
}

int tt_plan_halvings_within(const tt_plan *plan, uint64_t most)
{
    int count = 0;
    while (plan->steps << (count + 1) <= most)
        count++;
    return count;
}

tt_plan tt_plan_cut_short(const tt_plan *plan, uint64_t steps)
{
    const tt_plan shorter = {plan->method, .duration = tt_step_time(plan, steps)};
    return tt_plan_with_steps(&shorter, steps);
}

tt_plan tt_plan_of(const tt_design *design)
{
    fenv_t callers; /* the step must not follow the caller's rounding mode */
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    const double asked = design->step > 0 ? design->step : design->duration;
    tt_plan plan = {design->method, design->duration, .save_times.every = design->save.every};
    plan = tt_plan_with_steps(&plan, (uint64_t)tt_intervals_in(design->duration, asked));
    if (asked > 2 * plan.step || !is_nearly_whole(design->duration / asked))
        plan.asked_step = asked;
    fesetenv(&callers);
    return plan;
}

tt_stepping tt_stepping_of(const tt_design *design, const tt_plan *plan)
{
    return (tt_stepping){.duration = plan->duration,
                         .step = plan->step,
                         .steps = plan->steps,
                         .program = design->program,
                         .own_clocks = design->timing.own_clocks,
                         .extra_inputs = design->model->extra_count,
                         .saves_firings = true,
                         .tolerance_bits = plan->adaptive ? plan->control.bits : 0,
                         .most_steps = plan->control.most_steps};
}
