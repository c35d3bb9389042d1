#include "run/destination.h"

#include "integrate/integrator.h"
#include "output/firings.h"
#include "support/sizes.h"

enum {
    NUMBERS_AT_ONCE = 1 << 19
};

typedef struct publisher {
    const tt_journal *journal;
    tt_writer *const *writers;
    size_t writer_count;
    tt_job *job;
    double *rows;    /* as they are read */
    double *columns; /* the same, turned */
    tt_arena arena;
} publisher;

static tt_status read_columns(const publisher *p, tt_row_kind kind, uint64_t first, size_t count,
                              tt_error *error)
{
    if (tt_job_is_cancelled(p->job))
        return tt_fail(error, TT_CANCELLED, "interrupted");
    const size_t width = tt_row_width(p->journal->design, kind);
    TT_TRY(tt_journal_get(p->journal, &(tt_row_block){kind, first, count, 1, 0, p->rows}, error));
    for (size_t column = 0; column + 1 < width; column++)
        for (size_t i = 0; i < count; i++)
            p->columns[column * count + i] = p->rows[i * width + column];
    return TT_OK;
}

/* Inputs are not journaled, since they can be made again from a member's number. */
static tt_status publish_members(publisher *p, tt_error *error)
{
    const tt_design *design = p->journal->design;
    const size_t most = tt_least(
        design->members,
        NUMBERS_AT_ONCE / (tt_row_width(design, TT_MEMBER_ROWS) + design->model->input_count) + 1);
    double **inputs = tt_arena_columns(&p->arena, design->model->input_count, most);
    const size_t columns = design->column_count + tt_firing_columns(design);
    double **outputs = tt_arena_alloc(&p->arena, columns, sizeof *outputs);
    if (!inputs || !outputs)
        return tt_fail_memory(error);
    for (uint64_t first = 0; first < design->members; first += most) {
        const size_t count = tt_least(design->members - first, most);
        TT_TRY(read_columns(p, TT_MEMBER_ROWS, first, count, error));
        TT_TRY(tt_fill_inputs(design, tt_design_inputs, first, count, inputs, 0, error));
        for (size_t i = 0; i < columns; i++)
            outputs[i] = p->columns + (1 + i) * count;
        const tt_snapshot snapshot = {first, count, inputs, p->columns, .outputs = outputs};
        for (size_t i = 0; i < p->writer_count; i++)
            TT_TRY(p->writers[i]->members(p->writers[i], &snapshot, error));
    }
    return TT_OK;
}

static tt_status find_clocks(const publisher *p, const tt_window *window, double *const *inputs,
                             tt_member_clock *clocks, tt_error *error)
{
    const tt_design *design = p->journal->design;
    for (size_t k = 0; k < window->member_count; k++) {
        const uint64_t member = tt_saved_member(&design->save, window->first_saved + k);
        TT_TRY(tt_design_inputs(design, member, 1, inputs, error));
        TT_TRY(tt_member_clocks(design, window->plan, inputs, 1, &clocks[k], error));
    }
    return TT_OK;
}

static tt_status publish_trajectories(publisher *p, tt_writer *writer, tt_error *error)
{
    const tt_save *save = &p->journal->design->save;
    const uint64_t times = p->journal->plan->save_times.count;
    const size_t points = NUMBERS_AT_ONCE / tt_row_width(p->journal->design, TT_POINT_ROWS) + 1;
    const size_t most_times = tt_least(times, points);
    const size_t most_members = points / most_times;
    const bool shared = tt_shares_times(p->journal->design);
    double **inputs = tt_arena_columns(&p->arena, p->journal->design->model->input_count, 1);
    tt_member_clock *clocks = tt_arena_alloc(&p->arena, shared ? 1 : most_members, sizeof *clocks);
    if (!inputs || !clocks)
        return tt_fail_memory(error);
    for (uint64_t saved = 0; saved < save->count; saved += most_members) {
        for (uint64_t time = 0; time < times; time += most_times) {
            const tt_window window = {p->journal->plan,
                                      saved,
                                      tt_least(save->count - saved, most_members),
                                      time,
                                      tt_least(times - time, most_times),
                                      p->columns,
                                      shared ? NULL : clocks};
            if (!shared && time == 0)
                TT_TRY(find_clocks(p, &window, inputs, clocks, error));
            TT_TRY(read_columns(p, TT_POINT_ROWS, saved * times + time,
                                window.member_count * window.time_count, error));
            TT_TRY(writer->trajectories(writer, &window, error));
        }
    }
    return TT_OK;
}

tt_status tt_publish(const tt_journal *journal, tt_writer *const *writers, size_t writer_count,
                     tt_job *job, tt_error *error)
{
    publisher p = {journal, writers, writer_count, .job = job};
    const size_t numbers = NUMBERS_AT_ONCE + tt_row_width(journal->design, TT_MEMBER_ROWS);
    p.rows = tt_arena_alloc(&p.arena, numbers, sizeof(double));
    p.columns = tt_arena_alloc(&p.arena, numbers, sizeof(double));
    tt_status status = p.rows && p.columns ? publish_members(&p, error) : tt_fail_memory(error);
    for (size_t i = 0; i < writer_count && status == TT_OK; i++)
        if (writers[i]->trajectories)
            status = publish_trajectories(&p, writers[i], error);
    tt_arena_free(&p.arena);
    return status;
}
