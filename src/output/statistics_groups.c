#include "output/statistics_groups.h"

#include "output/summary.h"
#include "study/grid.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIELD_BYTES = 8,
    MOST_RANK = 3
};

/* An array of structs, which is stored as a variable for each field. */
typedef struct records {
    const tt_field *fields;
    void *first;
    size_t size, count;
    const tt_design *design;
} records;

static records statistics_of(const tt_summary *summary, tt_statistic *first, size_t count)
{
    return (records){tt_statistic_fields, first, sizeof *first, count, summary->design};
}

static records indices_of(const tt_summary *summary)
{
    return (records){tt_index_fields, summary->indices, sizeof(tt_indices),
                     summary->design->sensitive_count * summary->design->draw_count,
                     summary->design};
}

static records violations_of(const tt_summary *summary)
{
    return (records){tt_violation_fields, summary->violations, sizeof(tt_violations),
                     summary->design->check_count, summary->design};
}

static records separations_of(const tt_summary *summary)
{
    return (records){tt_separation_fields, summary->separations, sizeof(tt_separation),
                     summary->design->check_count * summary->design->input_columns,
                     summary->design};
}

static records ellipse_of(const tt_summary *summary, tt_ellipse *ellipse)
{
    return (records){tt_ellipse_fields, ellipse, sizeof *ellipse, 1, summary->design};
}

static nc_type type_of(const tt_field *field)
{
    return field->is_count ? NC_INT64 : NC_DOUBLE;
}

static char *field_in(records all, size_t index, const tt_field *field)
{
    return (char *)all.first + index * all.size + field->offset;
}

static char *room_for(tt_dataset *dataset, records all, const tt_field *field)
{
    char *values = calloc(all.count + 1, tt_field_length(field, all.design) * FIELD_BYTES);
    if (!values)
        tt_dataset_note(dataset, NC_ENOMEM);
    return values;
}

double tt_statistics_bytes(const tt_design *design, const tt_plan *plan)
{
    const double outputs = (double)design->output_count;
    const double times =
        tt_has_statistics_over_time(design, plan) ? (double)plan->save_times.count : 0;
    const double cells = outputs + times * (double)design->model->variable_count;
    const double separations = (double)((design->check_count + 2) * design->input_columns);
    const double requirements = design->check_count > 0 || design->has_ellipse
                                    ? 65536 + separations * sizeof(tt_separation)
                                    : 0;
    return 131072 + requirements + cells * sizeof(tt_statistic) + outputs * outputs * FIELD_BYTES;
}

/* ---- Writing ---- */

/* The first `rank` dimensions are those of the array. */
static void put_records(tt_dataset *dataset, int group, records all, size_t rank,
                        int dimensions[MOST_RANK])
{
    for (const tt_field *field = all.fields; field->name; field++) {
        const size_t bytes = tt_field_length(field, all.design) * FIELD_BYTES;
        char *values = room_for(dataset, all, field);
        for (size_t i = 0; values && i < all.count; i++)
            memcpy(values + i * bytes, field_in(all, i, field), bytes);
        if (field->dimension)
            dimensions[rank] = tt_dataset_dimension(dataset, group, field->dimension,
                                                    tt_field_length(field, all.design));
        const int id =
            tt_dataset_define(dataset, group, &(tt_label){field->name, "", field->meaning},
                              type_of(field), rank + (field->dimension != NULL), dimensions);
        TT_NC(dataset, nc_put_var(group, id, values));
        free(values);
    }
}

typedef const tt_label *label_fn(const tt_design *design, size_t index);

static const tt_label *output_label(const tt_design *design, size_t index)
{
    return &design->outputs[index].label;
}

static const tt_label *quantity_label(const tt_design *design, size_t index)
{
    return &design->model->variables[index].label;
}

static const tt_label *sensitive_label(const tt_design *design, size_t index)
{
    return output_label(design, design->sensitive[index]);
}

static const tt_label *draw_label(const tt_design *design, size_t index)
{
    return &design->model->inputs[tt_drawn_input(design, index)].label;
}

static const tt_label *check_label(const tt_design *design, size_t index)
{
    return output_label(design, tt_check_output(design, index));
}

static const tt_label *ellipse_label(const tt_design *design, size_t index)
{
    return output_label(design, design->ellipse[index]);
}

/* A dimension whose coordinate is some labels' names. */
typedef struct named_axis {
    const char *name;
    size_t count;
    label_fn *label;
    bool with_units;
} named_axis;

static int put_axis(tt_dataset *dataset, int group, const tt_design *design, named_axis axis)
{
    const int dimension = tt_dataset_dimension(dataset, group, axis.name, axis.count);
    const int names = tt_dataset_define(dataset, group, &(tt_label){axis.name, "", axis.name},
                                        NC_STRING, 1, &dimension);
    for (size_t i = 0; i < axis.count; i++)
        TT_NC(dataset, nc_put_var1(group, names, &i, &axis.label(design, i)->name));
    if (!axis.with_units)
        return dimension;
    const int units = tt_dataset_define(dataset, group, &(tt_label){"unit", "", "unit"}, NC_STRING,
                                        1, &dimension);
    for (size_t i = 0; i < axis.count; i++)
        TT_NC(dataset, nc_put_var1(group, units, &i, &axis.label(design, i)->unit));
    return dimension;
}

static void put_probabilities(tt_dataset *dataset, int group, const double *values, size_t count)
{
    static const tt_label label = {"probability", "1", "share of the members below a quantile"};
    const int dimension = tt_dataset_dimension(dataset, group, label.name, count);
    const int id = tt_dataset_define(dataset, group, &label, NC_DOUBLE, 1, &dimension);
    TT_NC(dataset, nc_put_var(group, id, values));
}

static void put_counts(tt_dataset *dataset, int group, const tt_summary *summary)
{
    static const tt_label count = {"count", "", "members with this status"};
    static const tt_label first = {"first_member", "", "first member with this status, or -1"};
    int dimension = 0;
    TT_NC(dataset, nc_def_dim(group, "status", TT_MEMBER_STATUSES, &dimension));
    const int status_id = tt_dataset_define_status(dataset, group, 1, &dimension);
    const int count_id = tt_dataset_define(dataset, group, &count, NC_INT64, 1, &dimension);
    const int first_id = tt_dataset_define(dataset, group, &first, NC_INT64, 1, &dimension);
    for (size_t s = 0; s < TT_MEMBER_STATUSES; s++) {
        const int64_t member = summary->counts[s] > 0 ? (int64_t)summary->first_with[s] : -1;
        TT_NC(dataset, nc_put_var1(group, status_id, &s, &(signed char){(signed char)s}));
        TT_NC(dataset, nc_put_var1(group, count_id, &s, &summary->counts[s]));
        TT_NC(dataset, nc_put_var1(group, first_id, &s, &member));
    }
}

static void put_outputs(tt_dataset *dataset, int group, const tt_summary *summary)
{
    static const tt_label covariance = {"covariance", "", "covariance, dividing by n - 1"};
    const tt_design *design = summary->design;
    const size_t count = design->output_count;
    int dimensions[MOST_RANK] = {
        put_axis(dataset, group, design, (named_axis){"output", count, output_label, true})};
    put_probabilities(dataset, group, design->probabilities, design->quantile_count);
    put_records(dataset, group, statistics_of(summary, summary->statistics, count), 1, dimensions);
    dimensions[1] =
        put_axis(dataset, group, design, (named_axis){"other_output", count, output_label, false});
    const int id = tt_dataset_define(dataset, group, &covariance, NC_DOUBLE, 2, dimensions);
    TT_NC(dataset, nc_put_var(group, id, summary->covariance));
}

static void put_over_time(tt_dataset *dataset, int group, const tt_summary *summary)
{
    const tt_design *design = summary->design;
    const tt_label time = *tt_shared_time_label(design);
    const tt_times *times = &summary->plan.save_times;
    const named_axis quantities = {"quantity", design->model->variable_count, quantity_label, true};
    int dimensions[MOST_RANK] = {tt_dataset_dimension(dataset, group, time.name, times->count)};
    const int id = tt_dataset_define(dataset, group, &time, NC_DOUBLE, 1, dimensions);
    for (size_t i = 0; i < times->count; i++)
        TT_NC(dataset,
              nc_put_var1(group, id, &i,
                          &(double){tt_shared_time(design, tt_save_time(&summary->plan, i))}));
    dimensions[1] = put_axis(dataset, group, design, quantities);
    put_probabilities(dataset, group, design->probabilities, design->quantile_count);
    put_records(dataset, group,
                statistics_of(summary, summary->over_time, times->count * quantities.count), 2,
                dimensions);
}

static void put_indices(tt_dataset *dataset, int group, const tt_summary *summary)
{
    static const tt_label samples = {"n", "", "samples of which no run failed"};
    const tt_design *design = summary->design;
    int dimensions[MOST_RANK] = {0};
    dimensions[0] =
        put_axis(dataset, group, design,
                 (named_axis){"output", design->sensitive_count, sensitive_label, false});
    dimensions[1] = put_axis(dataset, group, design,
                             (named_axis){"input", design->draw_count, draw_label, false});
    put_records(dataset, group, indices_of(summary), 2, dimensions);
    const int id = tt_dataset_define(dataset, group, &samples, NC_INT64, 0, NULL);
    TT_NC(dataset, nc_put_var(group, id, &summary->sensitivity_samples));
}

static void put_checks(tt_dataset *dataset, int group, const tt_summary *summary)
{
    const tt_design *design = summary->design;
    int dimensions[MOST_RANK] = {put_axis(
        dataset, group, design, (named_axis){"check", design->check_count, check_label, false})};
    put_records(dataset, group, violations_of(summary), 1, dimensions);
    if (design->input_columns == 0)
        return;
    dimensions[1] = put_axis(dataset, group, design,
                             (named_axis){"input", design->input_columns, tt_varying_label, true});
    put_records(dataset, group, separations_of(summary), 2, dimensions);
}

static void put_ellipse(tt_dataset *dataset, int group, const tt_summary *summary)
{
    tt_ellipse ellipse = summary->ellipse;
    put_axis(dataset, group, summary->design, (named_axis){"output", 2, ellipse_label, true});
    put_probabilities(dataset, group, tt_ellipse_probabilities, TT_ELLIPSES);
    put_records(dataset, group, ellipse_of(summary, &ellipse), 0, (int[MOST_RANK]){0});
}

void tt_statistics_put(tt_dataset *dataset, const tt_summary *summary)
{
    const int group = tt_dataset_group(dataset, dataset->root, "statistics");
    put_counts(dataset, group, summary);
    put_outputs(dataset, group, summary);
    if (summary->over_time)
        put_over_time(dataset, tt_dataset_group(dataset, group, "time"), summary);
    if (summary->design->check_count > 0)
        put_checks(dataset, tt_dataset_group(dataset, group, "checks"), summary);
    if (summary->design->has_ellipse)
        put_ellipse(dataset, tt_dataset_group(dataset, group, "ellipse"), summary);
    if (summary->design->sensitive_count > 0)
        put_indices(dataset, tt_dataset_group(dataset, dataset->root, "sensitivity"), summary);
}

/* ---- Reading ---- */

static void read_records(tt_dataset *dataset, int group, records all)
{
    for (const tt_field *field = all.fields; field->name; field++) {
        const size_t bytes = tt_field_length(field, all.design) * FIELD_BYTES;
        char *values = room_for(dataset, all, field);
        const bool absent =
            field->optional && TT_LOCKED(nc_inq_varid(group, field->name, &(int){0})) != NC_NOERR;
        if (!absent)
            tt_dataset_read_whole(dataset, group, field->name, type_of(field),
                                  all.count * tt_field_length(field, all.design), values);
        for (size_t i = 0; values && i < all.count; i++)
            memcpy(field_in(all, i, field),
                   absent ? (const void *)&(double){NAN} : values + i * bytes, bytes);
        free(values);
    }
}

static void read_requirements(tt_dataset *dataset, int statistics, tt_summary *summary)
{
    int group = 0;
    if (summary->design->check_count > 0) {
        TT_NC(dataset, nc_inq_grp_ncid(statistics, "checks", &group));
        read_records(dataset, group, violations_of(summary));
        if (summary->design->input_columns > 0)
            read_records(dataset, group, separations_of(summary));
    }
    if (summary->design->has_ellipse) {
        TT_NC(dataset, nc_inq_grp_ncid(statistics, "ellipse", &group));
        read_records(dataset, group, ellipse_of(summary, &summary->ellipse));
    }
}

void tt_statistics_read(tt_dataset *dataset, tt_summary *summary)
{
    const size_t outputs = summary->design->output_count;
    int group = 0;
    TT_NC(dataset, nc_inq_grp_ncid(dataset->root, "statistics", &group));
    tt_dataset_read_whole(dataset, group, "count", NC_INT64, TT_MEMBER_STATUSES, summary->counts);
    tt_dataset_read_whole(dataset, group, "first_member", NC_INT64, TT_MEMBER_STATUSES,
                          summary->first_with);
    read_records(dataset, group, statistics_of(summary, summary->statistics, outputs));
    tt_dataset_read_whole(dataset, group, "covariance", NC_DOUBLE, outputs * outputs,
                          summary->covariance);
    read_requirements(dataset, group, summary);
    if (summary->design->sensitive_count == 0)
        return;
    TT_NC(dataset, nc_inq_grp_ncid(dataset->root, "sensitivity", &group));
    read_records(dataset, group, indices_of(summary));
    tt_dataset_read_whole(dataset, group, "n", NC_INT64, 1, &summary->sensitivity_samples);
}
