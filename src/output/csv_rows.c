#include "output/csv_rows.h"

#include "output/firings.h"
#include "study/grid.h"
#include "support/number.h"

#include <math.h>
#include <string.h>

/* Each cell is added with a comma after it, and the end of a row takes the last comma's place. */
static void end_row(tt_text *csv)
{
    if (!csv->failed)
        csv->data[csv->length - 1] = '\n';
}

static void add_number(tt_text *csv, double value)
{
    tt_digits digits = tt_number_text(value);
    const size_t length = strlen(digits.text);
    digits.text[length] = ',';
    tt_text_add_bytes(csv, digits.text, length + 1);
}

/* Text that looks guarded already is guarded again, so that a reader can always take one ' off. */
static bool needs_guard(const char *text)
{
    const size_t guards = strspn(text, "'");
    text += guards + strspn(text + guards, " \t\r\n");
    double number = 0;
    return *text && strchr("=+-@", *text) &&
           (guards > 0 || text[tt_number_read(text, &number)] != '\0');
}

static void add_words(tt_text *csv, const char *words)
{
    /* Spreadsheets in some countries split at semicolons or tabs. */
    const bool quoted = strpbrk(words, ",;\"\t\r\n") != NULL;
    if (quoted)
        tt_text_add_bytes(csv, "\"", 1);
    if (needs_guard(words))
        tt_text_add_bytes(csv, "'", 1);
    for (const char *quote; (quote = strchr(words, '"')); words = quote + 1) {
        tt_text_add_bytes(csv, words, (size_t)(quote + 1 - words));
        tt_text_add_bytes(csv, "\"", 1);
    }
    tt_text_add_bytes(csv, words, strlen(words));
    if (quoted)
        tt_text_add_bytes(csv, "\"", 1);
    tt_text_add_bytes(csv, ",", 1);
}

void tt_csv_member_header(const tt_design *design, tt_text *csv)
{
    add_words(csv, "member");
    for (size_t i = 0; i < tt_text_column_count(design); i++)
        add_words(csv, tt_table_shape_of(design->table)->text_names[i]);
    for (size_t i = 0; i < design->input_columns; i++)
        add_words(csv, tt_varying_label(design, i)->name);
    add_words(csv, "status");
    for (size_t i = 0; i < design->column_count; i++)
        add_words(csv, design->outputs[i].label.name);
    end_row(csv);
}

void tt_csv_trajectory_header(const tt_design *design, tt_text *csv)
{
    add_words(csv, "member");
    add_words(csv, "t");
    for (size_t i = 0; i < tt_saved_quantities(design); i++)
        add_words(csv, tt_saved_label(design, i)->name);
    end_row(csv);
}

static tt_status add_text_cells(const tt_design *design, uint64_t member, tt_text *csv,
                                tt_error *error)
{
    tt_status status = TT_OK;
    for (size_t i = 0; i < tt_text_column_count(design) && status == TT_OK; i++) {
        tt_text cell = {0};
        status = tt_table_text(design->table, tt_design_row(design, member), i, &cell, error);
        csv->failed |= cell.failed;
        add_words(csv, cell.data ? cell.data : "");
        tt_text_free(&cell);
    }
    return status;
}

static void add_output(const tt_design *design, size_t output, double value, tt_text *csv)
{
    if (design->outputs[output].kind == TT_OUTPUT_STOPPED_BY)
        add_words(csv, tt_stop_name(design->model,
                                    value > 0 ? (size_t)fmin(value, TT_MOST_EVENTS + 1) : 0));
    else
        add_number(csv, value);
}

tt_status tt_csv_member_rows(const tt_design *design, const void *source, size_t begin, size_t end,
                             tt_text *csv, tt_error *error)
{
    const tt_snapshot *snapshot = source;
    for (size_t k = begin; k < end; k++) {
        add_number(csv, (double)(snapshot->first + k));
        TT_TRY(add_text_cells(design, snapshot->first + k, csv, error));
        for (size_t i = 0; i < design->input_columns; i++)
            add_number(csv, snapshot->inputs[design->varying[i]][k]);
        add_words(csv, tt_member_status_name(tt_status_at(snapshot, k)));
        for (size_t i = 0; i < design->column_count; i++)
            add_output(design, i, snapshot->outputs[i][k], csv);
        end_row(csv);
    }
    return TT_OK;
}

tt_status tt_csv_trajectory_rows(const tt_design *design, const void *source, size_t begin,
                                 size_t end, tt_text *csv, tt_error *error)
{
    (void)error;
    const tt_window *window = source;
    const size_t rows = window->member_count * window->time_count;
    const size_t quantities = tt_saved_quantities(design);
    for (size_t row = begin; row < end; row++) {
        bool ended = true;
        for (size_t i = 0; i < quantities && ended; i++)
            ended = isnan(window->values[i * rows + row]);
        if (ended)
            continue;
        const uint64_t saved = window->first_saved + row / window->time_count;
        add_number(csv, (double)tt_saved_member(&design->save, saved));
        add_number(csv, tt_window_time(design, window, row / window->time_count,
                                       row % window->time_count));
        for (size_t i = 0; i < quantities; i++)
            add_number(csv, window->values[i * rows + row]);
        end_row(csv);
    }
    return TT_OK;
}

void tt_csv_firing_header(const tt_design *design, tt_text *csv)
{
    add_words(csv, "member");
    add_words(csv, "occurrence");
    for (size_t j = 0; j < tt_firing_width(design->model); j++)
        add_words(csv, tt_firing_label(design->model, j)->name);
    end_row(csv);
}

tt_status tt_csv_firing_rows(const tt_design *design, const void *source, size_t begin, size_t end,
                             tt_text *csv, tt_error *error)
{
    (void)error;
    const tt_firings_of *firings = source;
    const size_t width = tt_firing_width(design->model);
    const size_t first = tt_first_firing_column(design, firings->event);
    for (size_t row = begin; row < end; row++) {
        const size_t lane = row / firings->event->saves;
        const size_t occurrence = row % firings->event->saves;
        double *const *columns = firings->snapshot->outputs + first + occurrence * width;
        if (isnan(columns[0][lane]))
            continue;
        add_number(csv, (double)(firings->snapshot->first + lane));
        add_number(csv, (double)(occurrence + 1));
        for (size_t j = 0; j < width; j++)
            add_number(csv, columns[j][lane]);
        end_row(csv);
    }
    return TT_OK;
}
