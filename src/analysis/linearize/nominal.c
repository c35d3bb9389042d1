/* The nominal member: its inputs, its run, and from those what to perturb and at what times. */
#include "analysis/linearize/linearization.h"
#include "study/draws/moments.h"
#include "support/sizes.h"

#include <math.h>

static void list_parameters(tt_linearization *l)
{
    l->parameter_count = l->varied->by_count;
    for (size_t c = 0; c < l->parameter_count; c++) {
        const size_t input = l->varied->by[c];
        const tt_value *value = &l->design->values[input];
        const double sd = value->source == TT_FROM_DRAW ? tt_draw_moments(&value->draw).sd : 0;
        l->parameters[c] =
            (tt_parameter){input, fmax(fabs(l->inputs->columns[input][0]), sd), .sd = sd};
    }
}

static void choose_times(tt_linearization *l)
{
    const tt_plan *plan = l->plan;
    const double before_stop = fmax(ceil(l->nominal.time[0] / plan->step) - 1, 0);
    const uint64_t steps = l->status == TT_MEMBER_OK ? plan->steps : (uint64_t)before_stop;
    l->step_count = (double)plan->steps;
    l->time_count = tt_least(steps, TT_MOST_PERTURBATION_TIMES);
    for (size_t i = 0; i < l->time_count; i++) {
        l->steps[i] = steps * (i + 1) / l->time_count;
        l->times[i] = tt_step_time(plan, l->steps[i]);
    }
}

tt_status tt_linearization_run_nominal(tt_linearization *l, tt_error *error)
{
    const size_t count = l->design->model->input_count;
    l->parameters = tt_arena_alloc(l->arena, count, sizeof *l->parameters);
    if (!l->parameters)
        return tt_fail_memory(error);
    TT_TRY(tt_integrate_into(&l->executor, l->design, l->plan, l->inputs, TT_END_ONLY, l->arena,
                             &l->nominal, error));
    l->status = tt_status_at(&l->nominal, 0);
    if (!tt_member_failed(l->status)) {
        list_parameters(l);
        choose_times(l);
    }
    return TT_OK;
}
