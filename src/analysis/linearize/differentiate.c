/* One batch holds, for each parameter, the nominal member and its neighbours, each with its
 * tangent. It runs at the plan's step and again at half of it, since a step that suits the motion
 * need not suit its perturbations: a steady spin is exact at any step. */
#include "analysis/linearize/linearization.h"

#include <math.h>

/* Shares of an input's scale. The first is a few of its last bits. A change of status within the
 * second makes the nominal member a borderline case. */
#define GAP 0x1p-48
#define NEAR 1e-4
/* Roughly, of the kernel that the build makes for this, beside one for the processor. */
#define BASELINE_SLOWNESS 64

enum {
    NEAR_ABOVE = TT_NEIGHBOURHOOD,
    NEAR_BELOW
};

_Static_assert(NEAR_BELOW + 1 == TT_COLUMNS_FOR_A_PARAMETER, "each has an offset");
static const double offsets[] = {0, GAP, 2 * GAP, -GAP, -2 * GAP, NEAR, -NEAR};

typedef struct differentiation {
    tt_linearization *l;
    size_t *derivatives; /* for each output, the column that has its derivative; or 0 */
    bool halved;
} differentiation;

static size_t lane_of(size_t parameter, size_t neighbour)
{
    return parameter * TT_COLUMNS_FOR_A_PARAMETER + neighbour;
}

static double unit_of(const tt_parameter *parameter)
{
    return parameter->scale > 0 ? parameter->scale : 1;
}

/* An input that is 0 has no last bits. Its gap is wider, since beside a pole of Euler angles
 * rounding grows as the inverse of the tilt. */
static double offset_of(const tt_parameter *parameter, size_t neighbour)
{
    const bool widens = parameter->scale == 0 && neighbour < TT_NEIGHBOURHOOD;
    return offsets[neighbour] * (widens ? 1024 : unit_of(parameter));
}

static void lay_out(const tt_linearization *l, double *const *inputs)
{
    for (size_t i = 0; i < l->design->model->input_count; i++)
        for (size_t lane = 0; lane < lane_of(l->parameter_count, 0); lane++)
            inputs[i][lane] = l->inputs->columns[i][0];
    for (size_t c = 0; c < l->parameter_count; c++)
        for (size_t k = 0; k < TT_COUNT(offsets); k++)
            inputs[l->parameters[c].input][lane_of(c, k)] += offset_of(&l->parameters[c], k);
}

/* An input may be at the end of its range, as a damping of 0 is. Its other side then decides. */
static size_t lane_to_read(const tt_snapshot *snapshot, size_t c, size_t neighbour)
{
    const size_t lane = lane_of(c, neighbour);
    return snapshot->status[lane] == TT_MEMBER_INVALID ? lane_of(c, TT_NOMINAL) : lane;
}

static tt_neighbourhood neighbourhood_of(const differentiation *d, const tt_snapshot *snapshot,
                                         size_t c, size_t output)
{
    const tt_linearization *l = d->l;
    const double unit = unit_of(&l->parameters[c]);
    tt_neighbourhood n = {.gap = offset_of(&l->parameters[c], TT_ABOVE),
                          .size = l->sizes[output],
                          .scale = unit,
                          .steps = l->step_count};
    for (size_t k = 0; k < TT_NEIGHBOURHOOD; k++) {
        const size_t lane = lane_to_read(snapshot, c, k);
        n.values[k] = snapshot->outputs[output][lane];
        n.slopes[k] = d->derivatives[output] ? snapshot->outputs[d->derivatives[output]][lane] : 0;
    }
    /* Exactly on a pole of Euler angles there is no tangent, but there may be a limit. */
    if (isnan(n.slopes[TT_NOMINAL]))
        n.slopes[TT_NOMINAL] = n.slopes[TT_ABOVE];
    return n;
}

/* Whether a small change alters how the member ends, or moves its stop out of all proportion. */
static bool is_on_edge(const tt_linearization *l, const tt_snapshot *end, size_t c)
{
    const tt_parameter *parameter = &l->parameters[c];
    const double *times = end->outputs[TT_TIME_OUTPUT];
    const double rate = tt_derivatives_at(l, parameter, l->time_count)[TT_TIME_OUTPUT].value;
    for (size_t k = TT_ABOVE; k < (parameter->scale > 0 ? TT_COUNT(offsets) : TT_NEIGHBOURHOOD);
         k++) {
        const size_t lane = lane_to_read(end, c, k);
        const double expected = lane == lane_of(c, k) ? offset_of(parameter, k) * rate : 0;
        const double miss = fabs(times[lane] - times[0] - expected);
        if (end->status[lane] != end->status[0] ||
            miss > 0.1 * fabs(expected) + 1e-6 * fabs(end->time[0]))
            return true;
    }
    return false;
}

static void mark_edges(const tt_linearization *l, const tt_snapshot *end)
{
    for (size_t c = 0; c < l->parameter_count; c++)
        if (is_on_edge(l, end, c))
            for (size_t o = 0; o < l->design->output_count; o++)
                tt_derivatives_at(l, &l->parameters[c], l->time_count)[o].reliability =
                    TT_DERIVATIVE_EDGE;
}

static void compare_halved(tt_derivative *derivative, tt_derivative halved, double least)
{
    derivative->halved = halved.value;
    const double allowed =
        TT_STEP_CHANGE * fabs(derivative->value) + 4 * (derivative->error + halved.error);
    const bool holds = fabs(halved.value - derivative->value) <= fmax(allowed, least);
    if (derivative->reliability < TT_DERIVATIVE_STEP &&
        (!holds || halved.reliability > TT_DERIVATIVE_STEP))
        derivative->reliability = TT_DERIVATIVE_STEP;
}

/* An output that stays at 0 takes its size from the neighbours. */
static void widen_size(const tt_linearization *l, const tt_snapshot *snapshot, size_t output)
{
    for (size_t lane = 0; lane < snapshot->count; lane++)
        if (snapshot->status[lane] == snapshot->status[0])
            l->sizes[output] = fmax(l->sizes[output], fabs(snapshot->outputs[output][lane]));
}

static tt_status take_derivatives(void *context, uint64_t time, const tt_snapshot *snapshot,
                                  tt_error *error)
{
    (void)error;
    const differentiation *d = context;
    const tt_linearization *l = d->l;
    const size_t before_checks = l->design->output_count - l->design->check_count;
    for (size_t o = 0; o < before_checks && !tt_is_of_tangents(&l->design->outputs[o]); o++) {
        widen_size(l, snapshot, o);
        for (size_t c = 0; c < l->parameter_count; c++) {
            const tt_neighbourhood n = neighbourhood_of(d, snapshot, c, o);
            tt_derivative *derivative = &tt_derivatives_at(l, &l->parameters[c], time)[o];
            if (d->halved)
                compare_halved(derivative, tt_derivative_judge(&n), tt_negligible_derivative(&n));
            else
                *derivative = tt_derivative_judge(&n);
        }
    }
    if (time == l->time_count && !d->halved)
        mark_edges(l, snapshot);
    return TT_OK;
}

static tt_status integrate_tangents(differentiation *d, tt_executor *executor,
                                    const tt_inputs *inputs, tt_error *error)
{
    tt_linearization *l = d->l;
    l->sizes = tt_arena_alloc(l->arena, l->design->output_count, sizeof *l->sizes);
    if (!l->sizes)
        return tt_fail_memory(error);
    tt_plan plan = tt_plan_halved(l->plan, d->halved);
    plan.method = tt_model_method(l->varied->model, plan.method->name);
    const tt_times times = {l->time_count + 1, .listed = l->times};
    return tt_integrate(executor, l->varied, &plan, inputs, times,
                        (tt_observer){take_derivatives, d}, error);
}

/* Of both runs, in nanoseconds, if nothing is compiled for them. */
static double expected_work(const tt_linearization *l, size_t members)
{
    const double steps = 3 * (double)members * (double)tt_usual_steps(l->plan);
    return steps * tt_model_method(l->varied->model, l->plan->method->name)->cost *
           (l->varied->built_in ? BASELINE_SLOWNESS : 1);
}

tt_status tt_linearization_differentiate(tt_linearization *l, tt_error *error)
{
    const tt_design *varied = l->varied;
    const size_t count = (l->time_count + 1) * l->design->output_count;
    for (size_t c = 0; c < l->parameter_count; c++) {
        l->parameters[c].derivatives = tt_arena_alloc(l->arena, count, sizeof(tt_derivative));
        if (!l->parameters[c].derivatives)
            return tt_fail_memory(error);
    }
    differentiation d = {l, .derivatives =
                                tt_arena_alloc(l->arena, varied->output_count, sizeof(size_t))};
    tt_inputs inputs = {.count = lane_of(l->parameter_count, 0)};
    inputs.columns = tt_arena_columns(l->arena, varied->model->input_count, inputs.count);
    if (!inputs.columns || !d.derivatives)
        return tt_fail_memory(error);
    for (size_t o = 0; o < varied->output_count; o++)
        if (varied->outputs[o].kind == TT_OUTPUT_DERIVATIVE)
            d.derivatives[varied->outputs[o].of] = o;
    lay_out(l, inputs.columns);
    TT_TRY(tt_design_derive(varied, inputs.count, inputs.columns, error));

    tt_executor executor = {l->executor.job, l->executor.target, .weight = 1,
                            .work = expected_work(l, inputs.count)};
    tt_status status = integrate_tangents(&d, &executor, &inputs, error);
    d.halved = true;
    if (status == TT_OK)
        status = integrate_tangents(&d, &executor, &inputs, error);
    tt_executor_close(&executor);
    return status;
}
