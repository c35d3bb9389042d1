/* A summary as programs read it. docs/statistics.md has the keys. */
#include "output/fields.h"
#include "support/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* Puts a comma wherever one is due. */
static void separate(tt_text *json)
{
    if (json->length > 0 && !strchr("{[ ", json->data[json->length - 1]))
        tt_text_add(json, ", ");
}

static void add_string(tt_text *json, const char *string)
{
    separate(json);
    tt_text_add(json, "\"");
    for (const char *c = string; *c; c++) {
        if (*c == '"' || *c == '\\' || (unsigned char)*c < ' ')
            tt_text_add(json, "\\u%04x", *c);
        else
            tt_text_add_bytes(json, c, 1);
    }
    tt_text_add(json, "\"");
}

/* JSON has no NaN and no infinity. */
static void add_number(tt_text *json, double number)
{
    separate(json);
    tt_text_add(json, "%s", isfinite(number) ? tt_number_text(number).text : "null");
}

static void add_count(tt_text *json, uint64_t count)
{
    separate(json);
    tt_text_add(json, "%" PRId64, (int64_t)count);
}

/* Answers the text, for the value that follows. */
static tt_text *key(tt_text *json, const char *name)
{
    add_string(json, name);
    tt_text_add(json, ": ");
    return json;
}

static void add_numbers(tt_text *json, const double *numbers, size_t count)
{
    separate(json);
    tt_text_add(json, "[");
    for (size_t i = 0; i < count; i++)
        add_number(json, numbers[i]);
    tt_text_add(json, "]");
}

static void add_fields(tt_text *json, const tt_field *fields, const void *record)
{
    for (const tt_field *field = fields; field->name; field++) {
        const void *values = (const char *)record + field->offset;
        tt_text_add(key(json, field->name), "%s", field->dimension ? "[" : "");
        for (size_t i = 0; i < field->length; i++) {
            if (field->is_count)
                add_count(json, ((const uint64_t *)values)[i]);
            else
                add_number(json, ((const double *)values)[i]);
        }
        tt_text_add(json, "%s", field->dimension ? "]" : "");
    }
}

static void add_run(tt_text *json, const tt_summary *summary)
{
    const tt_design *design = summary->design;
    add_string(key(json, "model"), design->model->name);
    add_string(key(json, "method"), design->method->name);
    add_number(key(json, "duration"), design->plan.duration);
    add_number(key(json, "step"), design->plan.step);
    add_count(key(json, "steps"), design->plan.steps);
    add_count(key(json, "members"), tt_summary_members(summary));
    if (summary->shard.count > 0) {
        add_count(key(json, "shard"), summary->shard.index);
        add_count(key(json, "shards"), summary->shard.count);
    }
    add_count(key(json, "samples"), design->samples);
    add_string(key(json, "sampler"), tt_sampler_names[design->sampler]);
    tt_text_add(key(json, "seed"), "%" PRIu64, design->seed);
    add_string(key(json, "backend"), summary->backend);
    add_string(key(json, "device"), summary->device);
    add_string(key(json, "precision"), tt_precision_name(summary->precision));
    add_number(key(json, "seconds"), summary->seconds);
}

static void add_accuracy(tt_text *json, const tt_accuracy *accuracy, const tt_design *design)
{
    if (design->tolerance > 0) {
        add_number(key(json, "tolerance"), design->tolerance);
        tt_text_add(key(json, "tolerance_met"), "%s",
                    tt_accuracy_meets(accuracy, design->tolerance) ? "true" : "false");
    }
    add_number(key(json, "estimated_error"), accuracy->tried > 0 ? accuracy->largest : (double)NAN);
    add_number(key(json, "estimated_error_time"),
               accuracy->until > 0 ? accuracy->until : design->plan.duration);
}

static void add_statuses(tt_text *json, const tt_summary *summary)
{
    add_count(key(json, "failures"), tt_summary_failures(summary));
    tt_text_add(key(json, "status"), "{");
    for (int s = 0; s < TT_MEMBER_STATUSES; s++)
        add_count(key(json, tt_member_status_name((tt_member_status)s)), summary->counts[s]);
    tt_text_add(json, "}");
}

static void add_statistics(tt_text *json, const tt_summary *summary)
{
    const tt_design *design = summary->design;
    add_numbers(key(json, "probability"), tt_probabilities, TT_QUANTILES);
    tt_text_add(key(json, "outputs"), "{");
    for (size_t i = 0; i < design->output_count; i++) {
        tt_text_add(key(json, design->outputs[i].label.name), "{");
        add_string(key(json, "unit"), design->outputs[i].label.unit);
        add_fields(json, tt_statistic_fields, &summary->statistics[i]);
        add_numbers(key(json, "covariance"), summary->covariance + i * design->output_count,
                    design->output_count);
        tt_text_add(json, "}");
    }
    tt_text_add(json, "}");
}

static void add_indices(tt_text *json, const tt_summary *summary)
{
    const tt_design *design = summary->design;
    add_count(key(json, "sensitivity_samples"), summary->sensitivity_samples);
    tt_text_add(key(json, "sensitivity"), "{");
    for (size_t i = 0; i < design->sensitive_count; i++) {
        tt_text_add(key(json, design->outputs[design->sensitive[i]].label.name), "{");
        for (size_t draw = 0; draw < design->draw_count; draw++) {
            tt_text_add(key(json, design->model->inputs[tt_drawn_input(design, draw)].label.name),
                        "{");
            add_fields(json, tt_index_fields, &summary->indices[i * design->draw_count + draw]);
            tt_text_add(json, "}");
        }
        tt_text_add(json, "}");
    }
    tt_text_add(json, "}");
}

void tt_summary_write_json(const tt_summary *summary, tt_text *json)
{
    tt_text_add(json, "{");
    add_run(json, summary);
    add_accuracy(json, &summary->accuracy, summary->design);
    add_statuses(json, summary);
    add_statistics(json, summary);
    if (summary->design->sensitive_count > 0)
        add_indices(json, summary);
    tt_text_add(json, "}\n");
}
