/* Passes over all the members of an earlier result, a piece at a time. */
#include "study/earlier.h"

#include "kernels/launch.h"
#include "support/sizes.h"

#include <math.h>

enum {
    PIECE = 4096
};

static bool has_failed(double status)
{
    return status != TT_STATUS_OK && status != TT_STATUS_STOPPED;
}

tt_status tt_earlier_find_end(tt_earlier *earlier, tt_error *error)
{
    const tt_design *design = earlier->design;
    double **piece = tt_arena_columns(&earlier->dataset.arena, 2, PIECE);
    if (!piece)
        return tt_fail_memory(error);
    bool any = false;
    for (uint64_t first = 0; first < design->members && !isnan(earlier->end); first += PIECE) {
        const size_t count = tt_least(design->members - first, PIECE);
        tt_result_column(&earlier->dataset, design, "status", first, count, piece[0]);
        tt_result_column(&earlier->dataset, design, "t", first, count, piece[1]);
        TT_TRY(tt_dataset_check_read(&earlier->dataset, error));
        for (size_t k = 0; k < count; k++) {
            if (has_failed(piece[0][k]))
                continue;
            earlier->end = !any || earlier->end == piece[1][k] ? piece[1][k] : (double)NAN;
            any = true;
        }
    }
    return TT_OK;
}

typedef struct reading {
    tt_earlier *earlier;
    tt_table *table;
    tt_table_shape shape;
    double **piece; /* the columns, and then the statuses */
    double *row;
    tt_text *cells;
    const char **texts;
} reading;

static tt_status read_piece(reading *r, uint64_t first, size_t count, tt_error *error)
{
    tt_earlier *e = r->earlier;
    double *statuses = r->piece[e->column_count];
    tt_result_column(&e->dataset, e->design, "status", first, count, statuses);
    for (size_t c = 0; c < e->column_count; c++) {
        const tt_inherited *from = &e->columns[c];
        if (from->output)
            tt_result_column(&e->dataset, e->design, from->output, first, count, r->piece[c]);
        else
            tt_result_input(&e->dataset, e->design, from->earlier_input, first, count, r->piece[c]);
        for (size_t k = 0; from->output && k < count; k++)
            r->piece[c][k] = has_failed(statuses[k]) ? (double)NAN : r->piece[c][k];
    }
    return tt_dataset_check_read(&e->dataset, error);
}

static tt_status add_row(reading *r, uint64_t member, size_t lane, tt_error *error)
{
    tt_earlier *e = r->earlier;
    for (size_t c = 0; c < e->column_count; c++)
        r->row[c] = r->piece[c][lane];
    for (size_t c = 0; c < r->shape.text_count && member % e->design->samples == 0; c++) {
        tt_text_free(&r->cells[c]);
        TT_TRY(tt_result_text(&e->dataset, e->design, r->shape.text_names[c], member, &r->cells[c],
                              error));
        r->texts[c] = r->cells[c].data ? r->cells[c].data : "";
    }
    return tt_table_add_row(r->table, r->row, r->texts, error);
}

static tt_status add_rows(reading *r, tt_error *error)
{
    const uint64_t members = r->earlier->design->members;
    for (uint64_t first = 0; first < members; first += PIECE) {
        const size_t count = tt_least(members - first, PIECE);
        TT_TRY(read_piece(r, first, count, error));
        for (size_t lane = 0; lane < count; lane++)
            TT_TRY(add_row(r, first + lane, lane, error));
    }
    return tt_table_finish(r->table, error);
}

tt_status tt_earlier_read_table(tt_draft *draft, tt_error *error)
{
    tt_earlier *e = draft->earlier;
    tt_arena *arena = &e->dataset.arena;
    const char **names = NULL;
    size_t text_count = 0;
    if (tt_has_rows(e->design))
        TT_TRY(tt_result_text_names(&e->dataset, &names, &text_count, error));
    size_t *inputs = tt_arena_alloc(arena, e->column_count, sizeof *inputs);
    reading r = {
        .earlier = e,
        .shape = {0, e->column_count, inputs, text_count, .text_names = names},
        .piece = tt_arena_columns(arena, e->column_count + 1, PIECE),
        .row = tt_arena_alloc(arena, e->column_count, sizeof(double)),
        .cells = tt_arena_alloc(arena, text_count + 1, sizeof(tt_text)),
        .texts = tt_arena_alloc(arena, text_count + 1, sizeof(char *)),
    };
    if (!inputs || !r.piece || !r.row || !r.cells || !r.texts)
        return tt_fail_memory(error);
    for (size_t c = 0; c < e->column_count; c++)
        inputs[c] = e->columns[c].input;
    TT_TRY(tt_table_begin(&r.shape, &draft->design->table, error));
    r.table = draft->design->table;
    const tt_status status = add_rows(&r, error);
    for (size_t c = 0; c < text_count; c++)
        tt_text_free(&r.cells[c]);
    return status;
}
