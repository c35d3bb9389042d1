#include "run/memory.h"

#include "integrate/integrate.h"
#include "output/firings.h"
#include "study/grid.h"

/* ---- Taking rows ---- */

static void put_member(const tt_memory *m, uint64_t member, const double *row)
{
    const size_t width = tt_firing_width(m->design->model);
    for (size_t i = 0; i <= m->design->column_count; i++)
        m->status[i].values[member] = *row++;
    const tt_named_column *columns = m->firings;
    TT_EACH_SAVING_EVENT (event, m->design->model) {
        for (size_t occurrence = 0; occurrence < event->saves; occurrence++)
            for (size_t i = 0; i < width; i++)
                columns[i].values[member * event->saves + occurrence] = *row++;
        columns += width;
    }
}

static void put_point(const tt_memory *m, uint64_t point, const double *row)
{
    for (size_t i = 0; i < tt_saved_quantities(m->design); i++)
        m->quantities[i].values[point] = row[i];
}

static tt_status put(tt_scheduler *scheduler, const tt_row_block *rows, tt_error *error)
{
    (void)error;
    const tt_memory *m = (tt_memory *)scheduler;
    const size_t width = tt_row_width(m->design, rows->kind);
    const double *row = rows->numbers;
    for (size_t run = 0; run < rows->runs; run++)
        for (size_t i = 0; i < rows->length; i++, row += width)
            (rows->kind == TT_MEMBER_ROWS ? put_member : put_point)(
                m, rows->first + run * rows->stride + i, row);
    return TT_OK;
}

/* ---- Making the columns ---- */

/* It holds `count` times `each` numbers. */
static tt_status add_column(tt_memory *m, const char *name, size_t count, size_t each,
                            tt_error *error)
{
    double *values = tt_arena_alloc(&m->arena, count, each * sizeof *values);
    if (!name || !values)
        return tt_fail_memory(error);
    m->columns[m->count++] = (tt_named_column){name, values, count * each};
    return TT_OK;
}

static tt_status add_members(tt_memory *m, double *const *inputs, tt_error *error)
{
    const tt_design *d = m->design;
    TT_TRY(add_column(m, "member", d->members, 1, error));
    for (uint64_t member = 0; member < d->members; member++)
        m->columns->values[member] = (double)member;
    for (size_t i = 0; i < d->input_columns; i++)
        m->columns[m->count++] =
            (tt_named_column){tt_varying_label(d, i)->name, inputs[d->varying[i]], d->members};
    m->status = &m->columns[m->count];
    for (size_t i = 0; i <= d->column_count; i++)
        TT_TRY(add_column(m, i ? d->outputs[i - 1].label.name : "status", d->members, 1, error));
    return TT_OK;
}

static tt_status add_firings(tt_memory *m, const tt_event *event, tt_error *error)
{
    const tt_model *model = m->design->model;
    for (size_t i = 0; i < tt_firing_width(model); i++) {
        const char *name =
            tt_arena_print(&m->arena, "events/%s/%s", event->name, tt_firing_label(model, i)->name);
        TT_TRY(add_column(m, name, m->design->members, event->saves, error));
    }
    return TT_OK;
}

static tt_status add_trajectories(tt_memory *m, const tt_plan *plan, tt_error *error)
{
    const uint64_t times = plan->save_times.count;
    TT_TRY(add_column(m, "trajectory/time", 1, times, error));
    for (uint64_t i = 0; i < times; i++)
        m->columns[m->count - 1].values[i] = tt_shared_time(m->design, tt_save_time(plan, i));
    m->quantities = &m->columns[m->count];
    for (size_t i = 0; i < tt_saved_quantities(m->design); i++) {
        const char *name =
            tt_arena_print(&m->arena, "trajectory/%s", tt_saved_label(m->design, i)->name);
        TT_TRY(add_column(m, name, m->design->save.count, times, error));
    }
    return TT_OK;
}

static tt_status add_true_times(tt_memory *m, const tt_plan *plan, double *const *inputs,
                                tt_error *error)
{
    const tt_design *d = m->design;
    tt_member_clock *clocks = tt_arena_alloc(&m->arena, d->members, sizeof *clocks);
    if (!clocks)
        return tt_fail_memory(error);
    TT_TRY(tt_member_clocks(d, plan, inputs, d->members, clocks, error));
    TT_TRY(add_column(m, "trajectory/t", d->members, plan->save_times.count, error));
    double *time = m->columns[m->count - 1].values;
    for (uint64_t member = 0; member < d->members; member++)
        for (uint64_t i = 0; i < plan->save_times.count; i++)
            *time++ = tt_true_time(&clocks[member], tt_save_time(plan, i));
    return TT_OK;
}

tt_status tt_memory_open(tt_memory *memory, const tt_design *design, const tt_plan *plan,
                         tt_error *error)
{
    const tt_model *model = design->model;
    const size_t most = 1 + design->input_columns + 1 + design->column_count +
                        model->event_count * tt_firing_width(model) + 2 +
                        tt_saved_quantities(design);
    *memory = (tt_memory){.scheduler.put = put, .design = design};
    memory->columns = tt_arena_alloc(&memory->arena, most, sizeof *memory->columns);
    if (!memory->columns)
        return tt_fail_memory(error);
    tt_inputs inputs;
    TT_TRY(tt_inputs_of(design, 0, design->members, &memory->arena, &inputs, error));
    TT_TRY(add_members(memory, inputs.columns, error));
    memory->firings = &memory->columns[memory->count];
    TT_EACH_SAVING_EVENT (event, model)
        TT_TRY(add_firings(memory, event, error));
    if (design->save.count == 0)
        return TT_OK;
    TT_TRY(add_trajectories(memory, plan, error));
    return tt_shares_times(design) ? TT_OK : add_true_times(memory, plan, inputs.columns, error);
}

void tt_memory_close(tt_memory *memory)
{
    tt_arena_free(&memory->arena);
    *memory = (tt_memory){0};
}
