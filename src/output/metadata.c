#include "output/metadata.h"

#include "kernels/launch.h"

#include <limits.h>
#include <string.h>

static const char program[] = "teetotum";

/* The variables along `output`, for writing and reading alike. */
static const struct field {
    tt_label label;
    nc_type type;
    size_t offset;
} fields[] = {
    {{"mean", "", "mean over the members that did not fail"},
     NC_DOUBLE,
     offsetof(tt_statistic, mean)},
    {{"std", "", "standard deviation, dividing by n - 1"},
     NC_DOUBLE,
     offsetof(tt_statistic, deviation)},
    {{"min", "", "least value"}, NC_DOUBLE, offsetof(tt_statistic, min)},
    {{"max", "", "greatest value"}, NC_DOUBLE, offsetof(tt_statistic, max)},
    {{"min_member", "", "first member with the least value"},
     NC_INT64,
     offsetof(tt_statistic, min_member)},
    {{"max_member", "", "first member with the greatest value"},
     NC_INT64,
     offsetof(tt_statistic, max_member)},
};

static void *field_of(const tt_summary *summary, size_t output, const struct field *field)
{
    return (char *)&summary->statistics[output] + field->offset;
}

/* ---- Writing ---- */

static void put_text(tt_dataset *dataset, const char *attribute, const char *text)
{
    tt_dataset_put_text(dataset, dataset->root, NC_GLOBAL, attribute, text);
}

static void put_number(tt_dataset *dataset, const char *attribute, nc_type type, double number)
{
    TT_NC(dataset, nc_put_att_double(dataset->root, NC_GLOBAL, attribute, type, 1, &number));
}

static void add_name(tt_text *names, const tt_design *design, size_t input)
{
    tt_text_add(names, "%s%s", names->length ? " " : "", design->model->inputs[input].label.name);
}

static void put_names(tt_dataset *dataset, const char *attribute, tt_text *names)
{
    if (names->failed)
        tt_dataset_note(dataset, NC_ENOMEM);
    put_text(dataset, attribute, names->data ? names->data : "");
    tt_text_free(names);
}

void tt_metadata_put_design(tt_dataset *dataset, const tt_design *design, const char *study)
{
    put_text(dataset, "program", program);
    put_text(dataset, "program_version", tt_version());
    put_number(dataset, "format_version", NC_INT, TT_FORMAT_VERSION);
    put_number(dataset, "arithmetic_version", NC_INT, TT_ARITHMETIC_VERSION);
    put_text(dataset, "model", design->model->name);
    put_text(dataset, "conventions", design->model->conventions);
    put_text(dataset, "method", design->method->name);
    put_number(dataset, "duration", NC_DOUBLE, design->plan.duration);
    put_number(dataset, "step", NC_DOUBLE, design->plan.step);
    put_number(dataset, "asked_step", NC_DOUBLE, design->asked_step);
    put_number(dataset, "steps", NC_INT64, (double)design->plan.steps);
    if (design->tolerance > 0)
        put_number(dataset, "tolerance", NC_DOUBLE, design->tolerance);
    put_text(dataset, "study", study);

    tt_text names = {0};
    for (size_t i = 0; i < design->model->input_count; i++)
        if (design->values[i].source == TT_FROM_DEFAULT)
            add_name(&names, design, i);
    put_names(dataset, "defaults", &names);

    const tt_table_shape shape =
        design->table ? *tt_table_shape_of(design->table) : (tt_table_shape){0};
    for (size_t i = 0; i < shape.column_count; i++)
        add_name(&names, design, shape.inputs[i]);
    put_names(dataset, "table_columns", &names);
    put_number(dataset, "table_rows", NC_INT64, (double)shape.rows);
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

static void put_statistics(tt_dataset *dataset, int group, const tt_summary *summary)
{
    static const tt_label name = {"output", "", "name of the output"};
    static const tt_label unit = {"unit", "", "unit of the output"};
    const tt_design *design = summary->design;
    int dimension = 0;
    TT_NC(dataset, nc_def_dim(group, name.name, design->output_count, &dimension));
    const int name_id = tt_dataset_define(dataset, group, &name, NC_STRING, 1, &dimension);
    const int unit_id = tt_dataset_define(dataset, group, &unit, NC_STRING, 1, &dimension);
    for (size_t i = 0; i < design->output_count; i++) {
        TT_NC(dataset, nc_put_var1(group, name_id, &i, &design->outputs[i].label.name));
        TT_NC(dataset, nc_put_var1(group, unit_id, &i, &design->outputs[i].label.unit));
    }
    for (const struct field *field = fields; field < fields + TT_COUNT(fields); field++) {
        const int id = tt_dataset_define(dataset, group, &field->label, field->type, 1, &dimension);
        for (size_t i = 0; i < design->output_count; i++)
            TT_NC(dataset, nc_put_var1(group, id, &i, field_of(summary, i, field)));
    }
}

static void put_accuracy(tt_dataset *dataset, const tt_accuracy *accuracy, double tolerance)
{
    if (tolerance > 0) {
        put_number(dataset, "tolerance_met", NC_INT, tt_accuracy_meets(accuracy, tolerance));
        put_number(dataset, "pilot_cut_short", NC_INT, accuracy->cut_short);
        put_number(dataset, "limited_by_precision", NC_INT, accuracy->single);
    }
    if (accuracy->tried == 0)
        return;
    put_number(dataset, "estimated_error", NC_DOUBLE, accuracy->largest);
    if (accuracy->until > 0)
        put_number(dataset, "estimated_error_time", NC_DOUBLE, accuracy->until);
    put_number(dataset, "estimated_error_median", NC_DOUBLE, accuracy->median);
    put_number(dataset, "estimated_error_member", NC_INT64, (double)accuracy->member);
    put_text(dataset, "estimated_error_quantity", accuracy->quantity);
    put_number(dataset, "estimated_error_tried", NC_INT, (double)accuracy->tried);
    put_number(dataset, "estimated_error_lost", NC_INT, (double)accuracy->lost);
}

void tt_metadata_put_summary(tt_dataset *dataset, const tt_summary *summary)
{
    put_text(dataset, "backend", summary->backend);
    put_text(dataset, "device", summary->device);
    put_text(dataset, "precision", tt_precision_name(summary->precision));
    put_number(dataset, "seconds", NC_DOUBLE, summary->seconds);
    put_accuracy(dataset, &summary->accuracy, summary->design->tolerance);
    int group = 0;
    TT_NC(dataset, nc_def_grp(dataset->root, "statistics", &group));
    put_counts(dataset, group, summary);
    put_statistics(dataset, group, summary);
}

/* ---- Reading ---- */

static uint64_t whole_number(tt_dataset *dataset, const char *attribute, uint64_t most)
{
    const double number = tt_dataset_number(dataset, attribute);
    if (number >= 0 && number <= (double)most)
        return (uint64_t)number;
    tt_dataset_note(dataset, NC_ERANGE);
    return 0;
}

static bool has(const tt_dataset *dataset, const char *attribute)
{
    return nc_inq_attid(dataset->root, NC_GLOBAL, attribute, &(int){0}) == NC_NOERR;
}

static tt_status check_format(tt_dataset *dataset, tt_arena *arena, tt_error *error)
{
    const tt_place place = {.file = dataset->name};
    const bool ours = strcmp(tt_dataset_text(dataset, "program", arena), program) == 0;
    if (!ours && (dataset->code == NC_NOERR || dataset->code == NC_ENOTATT))
        return tt_fail_at(error, place, "not a Teetotum result");
    const int version = (int)whole_number(dataset, "format_version", INT_MAX);
    if (version > TT_FORMAT_VERSION)
        return tt_fail_at(error, place,
                          "the result has format version %d, and Teetotum %s reads up to %d; use a "
                          "newer Teetotum",
                          version, tt_version(), TT_FORMAT_VERSION);
    return tt_dataset_check_read(dataset, error);
}

static tt_status read_design(tt_dataset *dataset, tt_arena *arena, tt_design **design,
                             tt_error *error)
{
    const tt_stored_design stored = {
        .file = dataset->name,
        .yaml = tt_dataset_text(dataset, "study", arena),
        .defaults = tt_dataset_text(dataset, "defaults", arena),
        .columns = tt_dataset_text(dataset, "table_columns", arena),
        .rows = whole_number(dataset, "table_rows", TT_MOST_MEMBERS),
        .tolerance = has(dataset, "tolerance") ? tt_dataset_number(dataset, "tolerance") : 0,
    };
    TT_TRY(tt_dataset_check_read(dataset, error));
    return tt_design_restore(&stored, design, error);
}

static void read_machine(tt_dataset *dataset, tt_arena *arena, tt_summary *summary)
{
    snprintf(summary->backend, sizeof summary->backend, "%s",
             tt_dataset_text(dataset, "backend", arena));
    snprintf(summary->device, sizeof summary->device, "%s",
             tt_dataset_text(dataset, "device", arena));
    summary->seconds = tt_dataset_number(dataset, "seconds");
    const char *precision = tt_dataset_text(dataset, "precision", arena);
    summary->precision = strcmp(precision, tt_precision_name(TT_FLOAT)) == 0 ? TT_FLOAT : TT_DOUBLE;
    if (strcmp(precision, tt_precision_name(summary->precision)) != 0)
        tt_dataset_note(dataset, NC_EINVAL);
}

static void read_accuracy(tt_dataset *dataset, tt_arena *arena, tt_accuracy *accuracy)
{
    if (has(dataset, "tolerance")) {
        accuracy->cut_short = whole_number(dataset, "pilot_cut_short", 1);
        accuracy->single = whole_number(dataset, "limited_by_precision", 1);
    }
    if (!has(dataset, "estimated_error"))
        return;
    accuracy->largest = tt_dataset_number(dataset, "estimated_error");
    if (has(dataset, "estimated_error_time"))
        accuracy->until = tt_dataset_number(dataset, "estimated_error_time");
    accuracy->median = tt_dataset_number(dataset, "estimated_error_median");
    accuracy->member = whole_number(dataset, "estimated_error_member", TT_MOST_MEMBERS);
    snprintf(accuracy->quantity, sizeof accuracy->quantity, "%s",
             tt_dataset_text(dataset, "estimated_error_quantity", arena));
    accuracy->tried = whole_number(dataset, "estimated_error_tried", TT_MOST_MEMBERS);
    accuracy->lost = whole_number(dataset, "estimated_error_lost", accuracy->tried);
}

static void read_statistics(tt_dataset *dataset, tt_summary *summary)
{
    const size_t statuses = TT_MEMBER_STATUSES;
    const size_t outputs = summary->design->output_count;
    int group = 0;
    TT_NC(dataset, nc_inq_grp_ncid(dataset->root, "statistics", &group));
    tt_dataset_read(dataset, group, "count", NC_INT64, statuses, 0, statuses, summary->counts);
    tt_dataset_read(dataset, group, "first_member", NC_INT64, statuses, 0, statuses,
                    summary->first_with);
    for (const struct field *field = fields; field < fields + TT_COUNT(fields); field++)
        for (size_t i = 0; i < outputs; i++)
            tt_dataset_read(dataset, group, field->label.name, field->type, outputs, i, 1,
                            field_of(summary, i, field));
    uint64_t total = 0;
    for (size_t s = 0; s < statuses; s++)
        total += summary->counts[s];
    if (total != summary->design->members)
        tt_dataset_note(dataset, NC_EINVAL);
}

static tt_status read_all(tt_dataset *dataset, tt_arena *arena, tt_summary **summary,
                          int *arithmetic_version, tt_error *error)
{
    tt_design *design = NULL;
    TT_TRY(check_format(dataset, arena, error));
    TT_TRY(read_design(dataset, arena, &design, error));
    TT_TRY(tt_summary_create(design, summary, error));
    *arithmetic_version = (int)whole_number(dataset, "arithmetic_version", INT_MAX);
    read_machine(dataset, arena, *summary);
    read_accuracy(dataset, arena, &(*summary)->accuracy);
    read_statistics(dataset, *summary);
    return tt_dataset_check_read(dataset, error);
}

tt_status tt_metadata_read(tt_dataset *dataset, tt_summary **summary, int *arithmetic_version,
                           tt_error *error)
{
    tt_arena arena = {0};
    tt_summary *found = NULL;
    const tt_status status = read_all(dataset, &arena, &found, arithmetic_version, error);
    tt_arena_free(&arena);
    if (status == TT_OK)
        *summary = found;
    else
        tt_summary_free(found);
    return status;
}
