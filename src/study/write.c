/* A design as text: for people, and as a study file. */
#include "study/draft.h"
#include "study/draws/distribution.h"
#include "study/timing.h"
#include "support/number.h"

#include <fenv.h>
#include <inttypes.h>

enum {
    MOST_POINTS_SHOWN = 6
};

/* ---- For people ---- */

static void describe_axis(const tt_axis *axis, tt_text *text)
{
    if (axis->count == 1) {
        tt_text_add(text, "1 point at %g", axis->from);
    } else if (axis->listed && axis->count <= MOST_POINTS_SHOWN) {
        tt_text_add(text, "%" PRIu64 " points", axis->count);
        for (uint64_t i = 0; i < axis->count; i++)
            tt_text_add(text, "%s %g", i ? "," : ":", axis->listed[i]);
    } else {
        const char *kind = axis->listed ? "listed " : axis->logarithmic ? "log-spaced " : "";
        tt_text_add(text, "%" PRIu64 " %spoints from %g to %g", axis->count, kind, axis->from,
                    axis->to);
    }
}

static void describe_draw(const tt_draw *draw, tt_text *text)
{
    tt_text_add(text, "%s", tt_distribution_of(draw)->name);
    for (size_t i = 0; i < tt_distribution_of(draw)->parameter_count; i++)
        tt_text_add(text, "%s %g", tt_distribution_of(draw)->captions[i], draw->parameters[i]);
    if (draw->bounded)
        tt_text_add(text, ", between %g and %g", draw->bounds[0], draw->bounds[1]);
}

static void describe_outcomes(const tt_value *value, tt_text *text)
{
    const size_t count = value->outcome_count;
    describe_draw(&value->draw, text);
    tt_text_add(text, ", from %zu value%s", count, count == 1 ? "" : "s");
    for (size_t i = 0; count <= MOST_POINTS_SHOWN && i < count; i++) {
        const tt_outcome *o = &value->outcomes[i];
        tt_text_add(text, "%s %g (%.3g%%)", i ? "," : ":", o->value,
                    100 * (o->share - (i ? o[-1].share : 0)));
    }
}

void tt_value_describe(const tt_value *value, tt_text *text)
{
    if (value->source == TT_FROM_AXIS)
        describe_axis(&value->axis, text);
    else if (value->source == TT_FROM_DRAW && value->outcomes)
        describe_outcomes(value, text);
    else if (value->source == TT_FROM_DRAW)
        describe_draw(&value->draw, text);
    else if (value->source == TT_FROM_TABLE)
        tt_text_add(text, "from the table");
    else if (value->source == TT_FROM_EXPRESSION && value->differs)
        tt_text_add(text, "%s", value->expression);
    else if (value->source == TT_FROM_EXPRESSION)
        tt_text_add(text, "%s = %g", value->expression, value->constant);
    else
        tt_text_add(text, "%g", value->constant);
}

/* ---- As a study file ---- */

static void write_model(const tt_design *design, tt_text *yaml)
{
    if (design->built_in)
        tt_text_add(yaml, "model: %s\n", design->model->name);
    else
        tt_text_add(yaml, "model:\n%s", design->model->yaml);
}

static void write_numbers(const double *numbers, uint64_t count, tt_text *yaml)
{
    for (uint64_t i = 0; i < count; i++)
        tt_text_add(yaml, "%s%s", i ? ", " : "[", tt_number_text(numbers[i]).text);
    tt_text_add(yaml, "]");
}

static void write_axis(const tt_axis *axis, tt_text *yaml)
{
    if (axis->listed)
        write_numbers(axis->listed, axis->count, yaml);
    else
        tt_text_add(yaml, "{from: %s, to: %s, count: %" PRIu64 ", spacing: %s}",
                    tt_number_text(axis->from).text, tt_number_text(axis->to).text, axis->count,
                    axis->logarithmic ? "log" : "linear");
}

static void write_draw(const tt_draw *draw, tt_text *yaml)
{
    tt_text_add(yaml, "{%s: ", tt_distribution_of(draw)->name);
    if (tt_distribution_of(draw)->parameter_count == 1)
        tt_text_add(yaml, "%s", tt_number_text(draw->parameters[0]).text);
    else
        write_numbers(draw->parameters, tt_distribution_of(draw)->parameter_count, yaml);
    if (draw->bounded) {
        tt_text_add(yaml, ", bounds: ");
        write_numbers(draw->bounds, 2, yaml);
    }
    tt_text_add(yaml, "}");
}

static void write_outcomes(const tt_value *value, tt_text *yaml)
{
    for (size_t i = 0; i < value->outcome_count; i++)
        tt_text_add(yaml, "%s%s", i ? ", " : "{discrete: [",
                    tt_number_text(value->outcomes[i].value).text);
    for (size_t i = 0; i < value->outcome_count; i++)
        tt_text_add(yaml, "%s%s", i ? ", " : "], weights: [",
                    tt_number_text(value->outcomes[i].weight).text);
    tt_text_add(yaml, "]}");
}

void tt_value_write(const tt_value *value, tt_text *yaml)
{
    if (value->source == TT_FROM_AXIS)
        write_axis(&value->axis, yaml);
    else if (value->source == TT_FROM_DRAW && value->outcomes)
        write_outcomes(value, yaml);
    else if (value->source == TT_FROM_DRAW)
        write_draw(&value->draw, yaml);
    else if (value->source == TT_FROM_EXPRESSION)
        tt_yaml_quote(yaml, value->expression);
    else
        tt_text_add(yaml, "%s", tt_number_text(value->constant).text);
}

static void write_value(const tt_design *design, size_t input, tt_text *yaml)
{
    const tt_value *value = &design->values[input];
    if (value->unused || value->is_default ||
        (design->uniform_attitude && tt_is_euler_start(design->model, input)))
        return;
    tt_text_add(yaml, "  ");
    tt_yaml_add_key(yaml, design->model->inputs[input].label.name);
    tt_text_add(yaml, ": ");
    tt_value_write(value, yaml);
    tt_text_add(yaml, "\n");
}

static void write_values(const tt_design *design, tt_text *yaml)
{
    tt_text_add(yaml, "values:\n");
    for (size_t i = 0; i < design->axis_count; i++)
        write_value(design, design->varying[i], yaml);
    for (size_t i = 0; i < design->model->input_count; i++)
        if (design->values[i].source != TT_FROM_AXIS && design->values[i].source != TT_FROM_TABLE)
            write_value(design, i, yaml);
    if (design->uniform_attitude)
        tt_text_add(yaml, "  attitude_0: uniform\n");
}

static void write_sampling(const tt_design *design, tt_text *yaml)
{
    tt_text_add(yaml, "samples: %" PRIu64 "\nseed: %" PRIu64 "\nsampler: %s\n", design->samples,
                design->seed, tt_sampler_names[design->sampler]);
    for (size_t i = 0; i < design->correlation_count; i++) {
        const tt_correlation *pair = &design->correlations[i];
        tt_text_add(yaml, "%s  - [", i ? "" : "correlations:\n");
        tt_yaml_add_key(yaml, design->model->inputs[pair->first].label.name);
        tt_text_add(yaml, ", ");
        tt_yaml_add_key(yaml, design->model->inputs[pair->second].label.name);
        tt_text_add(yaml, ", %s]\n", tt_number_text(pair->value).text);
    }
    for (size_t i = 0; i < design->sensitive_count; i++) {
        tt_text_add(yaml, "%s  - ", i ? "" : "sensitivity:\n");
        tt_yaml_quote(yaml, design->outputs[design->sensitive[i]].label.name);
        tt_text_add(yaml, "\n");
    }
}

static void write_table(const tt_design *design, bool with_format, tt_text *yaml)
{
    if (design->table_path) {
        const tt_table_format format =
            with_format ? tt_table_shape_of(design->table)->format : (tt_table_format){0};
        const bool has_keys = format.decimal || format.encoding;
        tt_text_add(yaml, "table: %s", has_keys ? "{file: " : "");
        tt_yaml_quote(yaml, design->table_path);
        if (format.decimal)
            tt_text_add(yaml, ", decimal: \"%c\"", format.decimal);
        if (format.encoding) {
            tt_text_add(yaml, ", encoding: ");
            tt_yaml_quote(yaml, format.encoding);
        }
        tt_text_add(yaml, "%s\n", has_keys ? "}" : "");
    }
    for (size_t i = 0; i < design->ignored_count; i++) {
        tt_text_add(yaml, "%s  - ", i ? "" : "ignore:\n");
        tt_yaml_quote(yaml, design->ignored[i]);
        tt_text_add(yaml, "\n");
    }
}

static void write_records(const tt_design *design, tt_text *yaml)
{
    const char *heading = "record:\n";
    for (size_t i = 0; i < design->output_count; i++) {
        const tt_output *output = &design->outputs[i];
        if (!tt_is_record(output))
            continue;
        tt_text_add(yaml, "%s  ", heading);
        tt_yaml_add_key(yaml, output->label.name);
        tt_text_add(yaml, ": ");
        tt_yaml_quote(yaml, output->formula);
        tt_text_add(yaml, "\n");
        heading = "";
    }
}

static void write_tangents(const tt_design *design, tt_text *yaml)
{
    const char *heading = "derivatives:\n  of:\n";
    for (const tt_output *o = design->outputs; o < design->outputs + design->output_count; o++) {
        if (o->kind != TT_OUTPUT_DERIVATIVE || o->direction > 0)
            continue;
        tt_text_add(yaml, "%s    - ", heading);
        tt_yaml_quote(yaml, design->outputs[o->of].label.name);
        tt_text_add(yaml, "\n");
        heading = "";
    }
    for (size_t k = 0; k < design->by_count; k++) {
        tt_text_add(yaml, "%s    - ", k ? "" : "  by:\n");
        tt_yaml_quote(yaml, design->model->inputs[design->by[k]].label.name);
        tt_text_add(yaml, "\n");
    }
    if (design->exponents > 0)
        tt_text_add(yaml, "lyapunov: %zu\n", design->exponents);
}

static void write_requirements(const tt_design *design, tt_text *yaml)
{
    for (size_t k = 0; k < design->check_count; k++) {
        const tt_output *check = &design->outputs[tt_check_output(design, k)];
        tt_text_add(yaml, "%s  ", k ? "" : "check:\n");
        tt_yaml_add_key(yaml, check->label.name);
        tt_text_add(yaml, ": ");
        tt_yaml_quote(yaml, check->condition);
        tt_text_add(yaml, "\n");
    }
    for (size_t i = 0; design->has_ellipse && i < 2; i++) {
        tt_text_add(yaml, "%s  - ", i ? "" : "ellipse:\n");
        tt_yaml_quote(yaml, design->outputs[design->ellipse[i]].label.name);
        tt_text_add(yaml, "\n");
    }
    if (design->asked_count == 0)
        return;
    tt_text_add(yaml, "quantiles: ");
    write_numbers(design->asked, design->asked_count, yaml);
    tt_text_add(yaml, "\n");
}

static void write_stop(const tt_design *design, tt_text *yaml)
{
    if (!design->stop)
        return;
    tt_text_add(yaml, "stop: ");
    tt_yaml_quote(yaml, design->stop);
    tt_text_add(yaml, "\n");
}

static void write_save(const tt_save *save, tt_text *yaml)
{
    if (save->count == 0)
        return;
    tt_text_add(yaml, "save: {every: %s, members: ", tt_number_text(save->every).text);
    if (!save->listed) {
        tt_text_add(yaml, "%" PRIu64 "}\n", save->count);
        return;
    }
    for (uint64_t i = 0; i < save->count; i++)
        tt_text_add(yaml, "%s%" PRIu64, i ? ", " : "[", save->listed[i]);
    tt_text_add(yaml, "]}\n");
}

static void write_tolerance(const tt_design *design, tt_text *yaml)
{
    if (design->method_given || design->variational)
        tt_text_add(yaml, "method: %s\n",
                    design->variational ? TT_ANY_VARIATIONAL : design->method->name);
    if (!design->bounds) {
        tt_text_add(yaml, "tolerance: %s\n", tt_number_text(design->tolerance).text);
        return;
    }
    tt_text_add(yaml, "tolerance:\n");
    for (size_t i = 0; i < design->output_count; i++) {
        if (design->bounds[i] == 0)
            continue;
        tt_text_add(yaml, "  ");
        tt_yaml_add_key(yaml, design->outputs[i].label.name);
        tt_text_add(yaml, ": %s\n", tt_number_text(design->bounds[i]).text);
    }
}

/* As its expression, if it uses values. */
static void write_time(const char *before, const tt_time_given *given, double number, tt_text *yaml)
{
    tt_text_add(yaml, "%s", before);
    if (given->expression)
        tt_yaml_quote(yaml, given->expression);
    else
        tt_text_add(yaml, "%s", tt_number_text(number).text);
}

static void write_step(const tt_design *design, const tt_plan *plan, tt_text *yaml)
{
    const tt_time_given *step = &design->timing.of[TT_STEP];
    const bool own = design->timing.own_clocks && design->timing.has_step;
    tt_text_add(yaml, "method: %s\n", plan->method->name);
    write_time("step: ", step, own ? step->number : plan->asked_step, yaml);
    tt_text_add(yaml, "\n");
}

static void write_local_tolerance(const tt_design *design, tt_text *yaml)
{
    const tt_timing *timing = &design->timing;
    tt_text_add(yaml, "step: {local_tolerance: %s", tt_number_text(design->local_tolerance).text);
    if (timing->has_step || !timing->own_clocks)
        write_time(", longest: ", &timing->of[TT_STEP], design->longest_step, yaml);
    tt_text_add(yaml, "}\n");
}

static void write_times(const tt_design *design, const tt_plan *plan, tt_text *yaml)
{
    const tt_time_given *of = design->timing.of;
    write_time("duration: ", &of[TT_DURATION], tt_signed_duration(design, plan), yaml);
    if (of[TT_START_TIME].expression || of[TT_START_TIME].number != 0 || design->start_from)
        write_time("\nstart_time: ", &of[TT_START_TIME], of[TT_START_TIME].number, yaml);
    if (design->timing.discards)
        write_time("\ndiscard: ", &of[TT_DISCARD], of[TT_DISCARD].number, yaml);
    tt_text_add(yaml, "\n");
}

static void write_study(const tt_design *design, const tt_plan *plan, bool with_format,
                        tt_text *yaml)
{
    fenv_t callers; /* the digits of a number follow the rounding mode */
    fegetenv(&callers);
    fesetenv(FE_DFL_ENV);
    write_model(design, yaml);
    if (tt_is_plain_plan(design, plan))
        write_step(design, plan, yaml);
    else if (design->local_tolerance > 0)
        write_local_tolerance(design, yaml);
    else
        write_tolerance(design, yaml);
    if (design->verifies_each || !tt_is_plain_plan(design, plan))
        tt_text_add(yaml, "verify: %s\n", design->verifies_each ? "each" : "sample");
    write_times(design, plan, yaml);
    write_values(design, yaml);
    write_table(design, with_format, yaml);
    if (design->start_from) {
        tt_text_add(yaml, "start_from: ");
        tt_yaml_quote(yaml, design->start_from);
        tt_text_add(yaml, "\n");
    }
    write_sampling(design, yaml);
    write_records(design, yaml);
    write_tangents(design, yaml);
    write_stop(design, yaml);
    if (design->events)
        tt_text_add(yaml, "events:\n%s", design->events);
    write_save(&design->save, yaml);
    write_requirements(design, yaml);
    fesetenv(&callers);
}

void tt_design_write(const tt_design *design, const tt_plan *plan, tt_text *yaml)
{
    write_study(design, plan, true, yaml);
}

void tt_design_write_for_fingerprint(const tt_design *design, const tt_plan *plan, tt_text *yaml)
{
    const tt_step_control c = plan->control;
    write_study(design, plan, false, yaml);
    if (!tt_is_plain_plan(design, plan))
        tt_text_add(yaml, "%s %" PRIu64 " %d %d %d %d %" PRIu64 " %" PRIu64 " %" PRIu64 "\n",
                    plan->method->name, plan->steps, plan->adaptive, plan->unconfirmed, c.sensitive,
                    c.bits, c.least_steps, c.most_steps, c.usual_steps);
}
