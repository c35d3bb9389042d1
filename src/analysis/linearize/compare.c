/* The covariance J C J^T, set beside that of the study's own samples. */
#include "analysis/linearize/linearization.h"
#include "support/sizes.h"

#include <float.h>
#include <math.h>

/* To count, a difference must be this many standard errors, and this share of a deviation. */
#define STANDARD_ERRORS 4
#define MATERIAL 0.01

/* An output's change for one deviation of an input; NaN if that is not known. */
static double response(const tt_linearization *l, size_t input, size_t output)
{
    const tt_parameter *parameter = l->parameters;
    while (parameter->input != input)
        parameter++;
    const tt_derivative *derivative = &tt_derivatives_at(l, parameter, l->time_count)[output];
    if (parameter->sd == 0 || derivative->reliability == TT_DERIVATIVE_ZERO)
        return 0;
    return derivative->reliability <= TT_DERIVATIVE_STEP ? derivative->value * parameter->sd
                                                         : (double)NAN;
}

static double predict(const tt_linearization *l, size_t a, size_t b)
{
    const tt_design *design = l->design;
    double sum = 0;
    for (size_t i = 0; i < design->draw_count; i++)
        sum +=
            response(l, tt_drawn_input(design, i), a) * response(l, tt_drawn_input(design, i), b);
    for (size_t i = 0; i < design->correlation_count; i++) {
        const tt_correlation *pair = &design->correlations[i];
        sum += pair->value * (response(l, pair->first, a) * response(l, pair->second, b) +
                              response(l, pair->second, a) * response(l, pair->first, b));
    }
    return sum;
}

static void judge(const tt_linearization *l, tt_comparison *c, double material)
{
    const double allowed = fmax(STANDARD_ERRORS * c->sampling_error, material);
    if (isnan(c->linear))
        c->agreement = TT_NOT_PREDICTED;
    else if (tt_survivors(l) < TT_LEAST_MONTE_CARLO || isnan(c->sampled))
        c->agreement = TT_NOT_COMPARED;
    else
        c->agreement = fabs(c->sampled - c->linear) <= allowed ? TT_AGREES : TT_DIFFERS;
}

static double rounding(const tt_linearization *l, size_t output)
{
    return 16 * DBL_EPSILON * sqrt(l->step_count) * l->sizes[output];
}

/* Leaves the values standardized. The error of a deviation comes from the fourth moment. */
static void compare_output(tt_linearization *l, size_t output, double *x)
{
    const size_t count = tt_survivors(l);
    const double n = (double)count;
    const double nominal = l->nominal.outputs[output][0];
    double shift = count > 0 ? 0 : (double)NAN;
    double squares = 0;
    double fourths = 0;
    for (size_t i = 0; i < count; i++)
        shift += (x[i] - nominal) / n;
    for (size_t i = 0; i < count; i++) {
        x[i] = x[i] - nominal - shift;
        squares += x[i] * x[i];
    }
    for (size_t i = 0; i < count && squares > 0; i++) {
        x[i] /= sqrt(squares / n);
        fourths += x[i] * x[i] * x[i] * x[i] / n;
    }
    const double sd = count > 1 ? sqrt(squares / (n - 1)) : (double)NAN;
    const double variance = predict(l, output, output);
    l->means[output] = (tt_comparison){nominal, nominal + shift, .sampling_error = sd / sqrt(n)};
    l->deviations[output] =
        (tt_comparison){variance < 0 ? 0 : sqrt(variance), sd,
                        .sampling_error = sd * sqrt(fmax(fourths - 1, 0) / (4 * n))};
    judge(l, &l->means[output], MATERIAL * sd + rounding(l, output));
    judge(l, &l->deviations[output], MATERIAL * sd + rounding(l, output));
}

/* The error is the delta method's, which does not take the outputs to be normal. */
static void compare_pair(tt_linearization *l, size_t a, size_t b, const double *x, const double *y)
{
    tt_comparison *c = &l->correlations[a * l->design->output_count + b];
    const tt_comparison *first = &l->deviations[a];
    const tt_comparison *second = &l->deviations[b];
    *c = (tt_comparison){NAN, NAN, NAN, TT_NOT_PREDICTED};
    if (first->linear > rounding(l, a) && second->linear > rounding(l, b))
        c->linear = predict(l, a, b) / first->linear / second->linear;
    if (first->sampled > rounding(l, a) && second->sampled > rounding(l, b)) {
        const size_t count = tt_survivors(l);
        double r = 0;
        double squares = 0;
        for (size_t i = 0; i < count; i++)
            r += x[i] * y[i] / (double)count;
        for (size_t i = 0; i < count; i++) {
            const double influence = x[i] * y[i] - r * (x[i] * x[i] + y[i] * y[i]) / 2;
            squares += influence * influence;
        }
        c->sampled = r;
        c->sampling_error = sqrt(squares) / (double)count;
    }
    judge(l, c, MATERIAL);
}

/* Adds the members that have not failed to the sampled values. */
static tt_status keep_survivors(void *context, uint64_t time, const tt_snapshot *end,
                                tt_error *error)
{
    (void)time, (void)error;
    tt_linearization *l = context;
    for (size_t i = 0; i < end->count; i++) {
        const tt_member_status status = tt_status_at(end, i);
        for (size_t o = 0; o < l->design->output_count && !tt_member_failed(status); o++)
            l->sampled_values[o][tt_survivors(l)] = end->outputs[o][i];
        l->status_counts[status]++;
    }
    return TT_OK;
}

static tt_status run_samples(tt_linearization *l, tt_error *error)
{
    const size_t most = tt_executor_batch_size(&l->executor, l->design, l->plan, 1024, false);
    for (size_t done = 0; done < l->sampled; done += most) {
        const size_t count = tt_least(l->sampled - done, most);
        tt_inputs inputs;
        TT_TRY(tt_inputs_of(l->design, l->first_member + done, count, l->arena, &inputs, error));
        l->executor.weight = (double)count / (double)l->sampled;
        TT_TRY(tt_integrate(&l->executor, l->design, l->plan, &inputs, TT_END_ONLY,
                            (tt_observer){keep_survivors, l}, error));
    }
    return TT_OK;
}

tt_status tt_linearization_compare(tt_linearization *l, tt_error *error)
{
    const tt_design *design = l->design;
    const size_t outputs = design->output_count;
    l->sampled = tt_least(design->samples, TT_MOST_MONTE_CARLO);
    l->sampled_values = tt_arena_columns(l->arena, outputs, l->sampled);
    l->means = tt_arena_alloc(l->arena, outputs * (2 + outputs), sizeof *l->means);
    if (!l->sampled_values || !l->means)
        return tt_fail_memory(error);
    l->deviations = l->means + outputs;
    l->correlations = l->deviations + outputs;

    TT_TRY(run_samples(l, error));
    for (size_t b = 0; b < outputs; b++) {
        compare_output(l, b, l->sampled_values[b]);
        for (size_t a = 0; a < b; a++)
            compare_pair(l, a, b, l->sampled_values[a], l->sampled_values[b]);
    }
    return TT_OK;
}
