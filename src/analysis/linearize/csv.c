/* The linearization as one table. Its only words are ours and identifiers, so no cell needs quotes.
 */
#include "analysis/linearize/linearization.h"
#include "support/number.h"

#include <math.h>

static void add_row(tt_text *csv, const char *table, const char *name, const char *by, double t,
                    tt_derivative derivative, const char *verdict)
{
    tt_text_add(csv, "%s,%s,%s,%s,%s,%s,%s,nan,nan,%s\n", table, name, by, tt_number_text(t).text,
                tt_number_text(derivative.value).text, tt_number_text(derivative.error).text,
                tt_number_text(derivative.halved).text,
                verdict ? verdict : tt_reliability_name(derivative.reliability));
}

static tt_derivative plain(double value)
{
    return (tt_derivative){value, NAN, NAN, TT_DERIVATIVE_GOOD};
}

static void add_parameter(const tt_linearization *l, const tt_parameter *parameter, tt_text *csv)
{
    const tt_design *design = l->design;
    const char *by = tt_parameter_name(l, parameter);
    add_row(csv, "input", by, "", 0, plain(l->inputs->columns[parameter->input][0]), NULL);
    for (size_t o = 0; o < design->output_count; o++)
        if (tt_is_linearized(design, o))
            add_row(csv, "sensitivity", design->outputs[o].label.name, by,
                    l->nominal.outputs[TT_TIME_OUTPUT][0],
                    tt_derivatives_at(l, parameter, l->time_count)[o], NULL);
    for (size_t time = 0; time < l->time_count; time++) {
        const double t = l->times[time];
        add_row(csv, "size", "", by, t, parameter->norms[time], NULL);
        for (size_t o = TT_FIRST_STATE_OUTPUT;
             o < TT_FIRST_STATE_OUTPUT + design->model->state_count; o++)
            add_row(csv, "perturbation", design->outputs[o].label.name, by, t,
                    tt_derivatives_at(l, parameter, time)[o], NULL);
    }
    const tt_growth_rate *g = &parameter->growth;
    add_row(csv, "growth", g->steady ? "exponential" : "unsteady", by, g->to,
            (tt_derivative){g->rate, NAN, g->halved, g->reliability}, NULL);
}

static void add_comparison(tt_text *csv, const char *table, const char *name, const char *by,
                           tt_comparison c)
{
    static const char *const verdicts[] = {"agrees", "differs", "not_compared", "not_predicted"};
    tt_text_add(csv, "%s,%s,%s,nan,%s,nan,nan,%s,%s,%s\n", table, name, by,
                tt_number_text(c.linear).text, tt_number_text(c.sampled).text,
                tt_number_text(c.sampling_error).text, verdicts[c.agreement]);
}

/* A deviation of 0 has no correlation, but does have a covariance. */
static double covariance(double correlation, double first, double second)
{
    return first * second == 0 ? 0 : correlation * first * second;
}

static void add_spread(const tt_linearization *l, size_t a, tt_text *csv)
{
    const tt_design *design = l->design;
    const char *name = design->outputs[a].label.name;
    const tt_comparison *sd = l->deviations;
    add_comparison(csv, "mean", name, "", l->means[a]);
    add_comparison(csv, "deviation", name, "", sd[a]);
    for (size_t b = a; b < design->output_count; b++) {
        if (!tt_is_linearized(design, b))
            continue;
        const char *other = design->outputs[b].label.name;
        tt_comparison c = {1, 1, NAN, TT_NOT_COMPARED};
        if (b > a) {
            c = l->correlations[a * design->output_count + b];
            add_comparison(csv, "correlation", name, other, c);
        }
        c.linear = covariance(c.linear, sd[a].linear, sd[b].linear);
        c.sampled = covariance(c.sampled, sd[a].sampled, sd[b].sampled);
        add_comparison(csv, "covariance", name, other,
                       (tt_comparison){c.linear, c.sampled, NAN,
                                       isnan(c.linear) ? TT_NOT_PREDICTED : TT_NOT_COMPARED});
    }
}

void tt_linearization_csv(const tt_linearization *l, tt_text *csv)
{
    const tt_design *design = l->design;
    tt_text_add(csv, "table,name,by,t,value,error,half_step,sampled,sampling_error,verdict\n");
    for (size_t o = 0; o < design->output_count; o++)
        add_row(csv, "nominal", design->outputs[o].label.name, "",
                l->nominal.outputs[TT_TIME_OUTPUT][0], plain(l->nominal.outputs[o][0]),
                tt_member_status_name(l->status));
    for (size_t c = 0; c < l->parameter_count; c++)
        add_parameter(l, &l->parameters[c], csv);
    if (!l->means)
        return;
    for (int s = 0; s < TT_MEMBER_STATUSES; s++)
        add_row(csv, "members", tt_member_status_name((tt_member_status)s), "", NAN,
                plain((double)l->status_counts[s]), "");
    for (size_t o = 0; o < design->output_count; o++)
        if (tt_is_linearized(design, o))
            add_spread(l, o, csv);
}
