/* One batch holds the nominal member, in lane 0, and every perturbation of every parameter. It runs
 * at the plan's step and again at half of it, since a step that suits the motion need not suit its
 * perturbations: a steady spin is exact at any step. */
#include "analysis/linearize/linearization.h"

#include <math.h>

enum {
    SMALL_LEVEL = 5 /* a perturbation of under a thousandth */
};

/* Of an input's scale: a change of status this near makes the nominal member a borderline case. */
#define NEAR 1e-4
/* Of an output's size, for a change in an input as large as its scale or as 1. */
#define NEGLIGIBLE 1e-7

/* The perturbation upward; the next lane has that downward. */
static size_t lane_of(size_t parameter, int level)
{
    return 1 + 2 * (parameter * TT_PERTURBATIONS + (size_t)level);
}

static void lay_out(const tt_linearization *l, double *const *inputs)
{
    for (size_t i = 0; i < l->design->model->input_count; i++)
        for (size_t lane = 0; lane < lane_of(l->parameter_count, 0); lane++)
            inputs[i][lane] = l->inputs[i];
    for (size_t c = 0; c < l->parameter_count; c++) {
        const tt_parameter *parameter = &l->parameters[c];
        for (int k = 0; k < TT_PERTURBATIONS && !isnan(parameter->perturbations[k]); k++) {
            inputs[parameter->input][lane_of(c, k)] += parameter->perturbations[k];
            inputs[parameter->input][lane_of(c, k) + 1] -= parameter->perturbations[k];
        }
    }
}

static double output_of(const tt_snapshot *snapshot, size_t output, size_t lane)
{
    return snapshot->status[lane] == snapshot->status[0] ? snapshot->outputs[output][lane]
                                                         : (double)NAN;
}

static double negligible(const tt_linearization *l, const tt_parameter *parameter, size_t output)
{
    return NEGLIGIBLE * l->sizes[output] / fmax(parameter->scale, 1);
}

static tt_derivative derivative_of(const tt_linearization *l, const tt_snapshot *snapshot, size_t c,
                                   size_t output, double nominal_size)
{
    const tt_parameter *parameter = &l->parameters[c];
    tt_stencil d = {.perturbations = parameter->perturbations,
                    .nominal = snapshot->outputs[output][0],
                    .steps = l->step_count,
                    .negligible = negligible(l, parameter, output)};
    for (int k = 0; k < TT_PERTURBATIONS; k++) {
        d.above[k] = output_of(snapshot, output, lane_of(c, k));
        d.below[k] = output_of(snapshot, output, lane_of(c, k) + 1);
    }
    d.size = fmax(nominal_size, fabs(d.above[SMALL_LEVEL]));
    return tt_derivative_find(&d);
}

/* Whether a tiny perturbation changes how the member ends, or moves its stop out of all proportion.
 */
static bool is_on_edge(const tt_linearization *l, const tt_snapshot *end, size_t c)
{
    const tt_parameter *parameter = &l->parameters[c];
    const double *times = end->time;
    const double rate = tt_derivatives_at(l, parameter, l->time_count)[TT_TIME_OUTPUT].value;
    for (int k = 0; k < TT_PERTURBATIONS; k++) {
        const double perturbation = parameter->perturbations[k];
        for (size_t side = 0; side < 2 && perturbation <= NEAR * parameter->scale; side++) {
            const size_t lane = lane_of(c, k) + side;
            const double expected = (side ? -perturbation : perturbation) * rate;
            const double miss = fabs(times[lane] - times[0] - expected);
            if (end->status[lane] != end->status[0] ||
                miss > 0.1 * fabs(expected) + 1e-6 * times[0])
                return true;
        }
    }
    return false;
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

typedef struct differencing {
    tt_linearization *l;
    bool halved;
    double *nominal_sizes; /* of each output, so far */
} differencing;

static void mark_edges(const tt_linearization *l, const tt_snapshot *end)
{
    for (size_t c = 0; c < l->parameter_count; c++)
        if (is_on_edge(l, end, c))
            for (size_t o = 0; o < l->design->output_count; o++)
                tt_derivatives_at(l, &l->parameters[c], l->time_count)[o].reliability =
                    TT_DERIVATIVE_EDGE;
}

static tt_status take_differences(void *context, uint64_t time, const tt_snapshot *snapshot,
                                  tt_error *error)
{
    (void)error;
    const differencing *d = context;
    tt_linearization *l = d->l;
    for (size_t o = 0; o < l->design->output_count; o++) {
        d->nominal_sizes[o] = fmax(d->nominal_sizes[o], fabs(snapshot->outputs[o][0]));
        l->sizes[o] = fmax(l->sizes[o], d->nominal_sizes[o]);
        for (size_t c = 0; c < l->parameter_count; c++)
            l->sizes[o] = fmax(l->sizes[o], fabs(output_of(snapshot, o, lane_of(c, SMALL_LEVEL))));
        for (size_t c = 0; c < l->parameter_count; c++) {
            const tt_parameter *parameter = &l->parameters[c];
            tt_derivative *derivative = &tt_derivatives_at(l, parameter, time)[o];
            const tt_derivative found = derivative_of(l, snapshot, c, o, d->nominal_sizes[o]);
            if (d->halved)
                compare_halved(derivative, found, negligible(l, parameter, o));
            else
                *derivative = found;
        }
    }
    if (time == l->time_count && !d->halved)
        mark_edges(l, snapshot);
    return TT_OK;
}

static tt_status integrate_stencil(tt_linearization *l, const tt_inputs *inputs, bool halved,
                                   tt_error *error)
{
    const size_t outputs = l->design->output_count;
    differencing d = {l, halved, tt_arena_alloc(l->arena, outputs, sizeof(double))};
    l->sizes = tt_arena_alloc(l->arena, outputs, sizeof *l->sizes);
    if (!d.nominal_sizes || !l->sizes)
        return tt_fail_memory(error);
    const tt_plan plan = tt_plan_halved(l->plan, halved);
    const tt_times times = {l->time_count + 1, .listed = l->times};
    return tt_integrate(&l->executor, l->design, &plan, inputs, times,
                        (tt_observer){take_differences, &d}, error);
}

tt_status tt_linearization_differentiate(tt_linearization *l, tt_error *error)
{
    const size_t count = (l->time_count + 1) * l->design->output_count;
    for (size_t c = 0; c < l->parameter_count; c++) {
        l->parameters[c].derivatives = tt_arena_alloc(l->arena, count, sizeof(tt_derivative));
        if (!l->parameters[c].derivatives)
            return tt_fail_memory(error);
    }
    tt_inputs inputs = {.count = lane_of(l->parameter_count, 0)};
    inputs.columns = tt_arena_columns(l->arena, l->design->model->input_count, inputs.count);
    if (!inputs.columns)
        return tt_fail_memory(error);
    lay_out(l, inputs.columns);
    TT_TRY(tt_design_derive(l->design, inputs.count, inputs.columns, error));
    TT_TRY(integrate_stencil(l, &inputs, false, error));
    return integrate_stencil(l, &inputs, true, error);
}
