#include "run/stint.h"

#include "run/resident/resident.h"
#include "run/tracer.h"
#include "statistics/sensitivity.h"

#include <math.h>
#include <stdlib.h>

enum pass {
    RESULTS,
    TRACE,
    OTHER_DRAWS,
    FIRST_MIXTURE
};

/* What is kept from pass to pass: rows as long as the chunk. */
enum kept {
    STOP_TIMES,
    STATUSES,
    SENSITIVE_VALUES
};

struct tt_stint {
    tt_workshop shop;
    const tt_design *design;
    tt_group group;
    tt_resident *resident; /* or NULL */
    tt_tracer tracer;
    double *kept;
    double *rows;          /* the members', for the journal */
    double **other_inputs; /* for sensitivity */
    tt_arena arena;

    uint64_t first;
    size_t count;
    size_t pass;
    bool launched;    /* the pass has been */
    tt_poll progress; /* of the pass */
    tt_poll pause;
};

static size_t kept_rows(const tt_design *design)
{
    return SENSITIVE_VALUES + tt_sensitivity_runs(design) * design->sensitive_count;
}

static size_t pass_count(const tt_design *design)
{
    return design->sensitive_count > 0 ? FIRST_MIXTURE + design->draw_count : OTHER_DRAWS;
}

static double *kept_row(const tt_stint *s, size_t row)
{
    return s->kept + row * s->count;
}

/* The host gives the same bits, so a device that cannot do this costs only time. */
static tt_status try_to_reside(tt_stint *s, tt_error *error)
{
    const tt_workshop *shop = &s->shop;
    tt_error why;
    const tt_status status =
        tt_resident_open(s->design, s->group.batch, shop->integrator->device, shop->accumulator,
                         tt_job_next(shop->job, 0, 1), &s->resident, &why);
    if (status == TT_CANCELLED)
        return tt_fail(error, status, "%s", why.message);
    if (status != TT_OK)
        tt_error_write(shop->warning, (tt_place){0},
                       "the host drew and summed the members, which is slower, because %s",
                       why.message);
    return TT_OK;
}

static tt_status allocate(tt_stint *s, size_t capacity, tt_error *error)
{
    const tt_design *design = s->design;
    const size_t width = s->shop.assignment->journaled ? tt_row_width(design, TT_MEMBER_ROWS) : 0;
    const size_t others = design->sensitive_count > 0 ? design->model->input_count : 0;
    s->kept = tt_arena_alloc(&s->arena, kept_rows(design) * capacity, sizeof(double));
    s->rows = tt_arena_alloc(&s->arena, width * capacity, sizeof(double));
    s->other_inputs = tt_arena_columns(&s->arena, others, capacity);
    if (!s->kept || !s->rows || !s->other_inputs)
        return tt_fail_memory(error);
    TT_TRY(tt_group_open(&s->group, design, s->shop.integrator, capacity, error));
    return tt_may_reside(s->shop.assignment) ? try_to_reside(s, error) : TT_OK;
}

tt_status tt_stint_create(const tt_workshop *shop, size_t capacity, tt_stint **stint,
                          tt_error *error)
{
    tt_stint *made = calloc(1, sizeof *made);
    if (!made)
        return tt_fail_memory(error);
    made->shop = *shop;
    made->design = shop->assignment->design;
    const tt_status status = allocate(made, capacity, error);
    if (status == TT_OK)
        *stint = made;
    else
        tt_stint_free(made);
    return status;
}

void tt_stint_free(tt_stint *stint)
{
    if (!stint)
        return;
    tt_tracer_close(&stint->tracer);
    tt_resident_close(stint->resident);
    tt_group_close(&stint->group);
    tt_arena_free(&stint->arena);
    free(stint);
}

/* ---- Starting a pass ---- */

static tt_status sample(tt_stint *s, tt_error *error)
{
    const tt_design *design = s->design;
    TT_TRY(tt_group_sample(&s->group, 0, s->first, s->count, error));
    if (s->pass < OTHER_DRAWS)
        return TT_OK;
    TT_TRY(tt_sample_in_parallel(design, tt_design_other_inputs, s->first, s->count,
                                 s->other_inputs, 0, error));
    for (size_t draw = 0; draw < design->draw_count; draw++) {
        const size_t input = tt_drawn_input(design, draw);
        if (s->pass == OTHER_DRAWS || s->pass == FIRST_MIXTURE + draw)
            memcpy(s->group.chunk.inputs[input], s->other_inputs[input], s->count * sizeof(double));
    }
    return TT_OK;
}

static tt_status launch_pass(tt_stint *s, uint64_t time, tt_error *error)
{
    const bool counts = s->pass != TRACE || s->shop.assignment->over_time;
    s->progress = tt_job_next(s->shop.job, counts ? s->count : 0, s->design->plan.steps);
    s->launched = true;
    if (s->resident)
        return tt_resident_start(s->resident, s->first, s->count, error);
    TT_TRY(sample(s, error));
    TT_TRY(tt_group_start(&s->group, s->first, s->count, error));
    tt_tracer_close(&s->tracer);
    return s->pass == TRACE ? tt_tracer_open(&s->tracer, &s->shop, &s->group, time, error) : TT_OK;
}

static bool needs_pass(const tt_stint *s)
{
    const tt_assignment *assignment = s->shop.assignment;
    if (s->pass != TRACE || assignment->over_time)
        return true;
    const tt_interval saved =
        tt_saved_among(&s->design->save, (tt_interval){s->first, s->first + s->count});
    return tt_traces(assignment) && saved.first < saved.end;
}

/* ---- Ending one ---- */

static void keep_sensitive_values(const tt_stint *s, size_t run)
{
    const tt_chunk *chunk = &s->group.chunk;
    for (size_t k = 0; k < s->design->sensitive_count; k++) {
        const double *values = chunk->outputs[s->design->sensitive[k]];
        double *kept = kept_row(s, SENSITIVE_VALUES + run * s->design->sensitive_count + k);
        for (size_t i = 0; i < s->count; i++)
            kept[i] =
                tt_member_failed((tt_member_status)chunk->status[i]) ? (double)NAN : values[i];
    }
}

static tt_status put_rows(const tt_stint *s, tt_error *error)
{
    const tt_chunk *chunk = &s->group.chunk;
    const size_t width = tt_row_width(s->design, TT_MEMBER_ROWS);
    for (size_t i = 0; i < s->count; i++) {
        s->rows[i * width] = chunk->status[i];
        for (size_t output = 0; output < s->design->output_count; output++)
            s->rows[i * width + 1 + output] = chunk->outputs[output][i];
    }
    const tt_rows rows = {TT_MEMBER_ROWS, s->first, s->count, 1, 0, s->rows};
    tt_rows_seal(&rows, s->design, s->shop.assignment->fingerprint);
    return s->shop.employer->put(s->shop.employer, &rows, error);
}

static tt_status deliver_results(const tt_stint *s, tt_error *error)
{
    const tt_chunk *chunk = &s->group.chunk;
    for (size_t i = 0; i < s->count; i++) {
        kept_row(s, STATUSES)[i] = chunk->status[i];
        kept_row(s, STOP_TIMES)[i] =
            chunk->status[i] == TT_MEMBER_STOPPED ? chunk->outputs[0][i] : HUGE_VAL;
    }
    TT_TRY(tt_accumulate_results(s->shop.accumulator, chunk, error));
    if (s->shop.assignment->journaled)
        return put_rows(s, error);
    for (size_t i = 0; i < s->shop.writer_count; i++)
        TT_TRY(s->shop.writers[i]->members(s->shop.writers[i], chunk, error));
    return TT_OK;
}

/* ---- The whole ---- */

static bool go_on(void *context, uint64_t step)
{
    const tt_stint *s = context;
    return s->progress.go_on(s->progress.context, step) && s->pause.go_on(s->pause.context, step);
}

/* Answers TT_CANCELLED for a pause. */
static tt_status run_pass(tt_stint *s, tt_error *error)
{
    const tt_poll poll = {go_on, s};
    if (!s->launched)
        TT_TRY(launch_pass(s, 0, error));
    if (s->pass == TRACE)
        return tt_tracer_follow(&s->tracer, kept_row(s, STOP_TIMES), kept_row(s, STATUSES), poll,
                                error);
    if (s->resident) {
        TT_TRY(tt_batch_advance(s->group.batch, s->design->plan.steps, 0, poll, error));
        return tt_resident_accumulate(s->resident, error);
    }
    TT_TRY(tt_group_look(&s->group, tt_last_moment(&s->design->plan), poll, error));
    keep_sensitive_values(s, s->pass == RESULTS ? 0 : s->pass - TRACE);
    return s->pass == RESULTS ? deliver_results(s, error) : TT_OK;
}

tt_status tt_stint_work(tt_stint *stint, tt_poll pause, bool *finished, tt_error *error)
{
    *finished = false;
    stint->pause = pause;
    for (; stint->pass < pass_count(stint->design); stint->pass++, stint->launched = false) {
        const tt_status status = needs_pass(stint) ? run_pass(stint, error) : TT_OK;
        if (status != TT_OK)
            return status == TT_CANCELLED ? TT_OK : status;
    }
    *finished = true;
    if (stint->design->sensitive_count == 0)
        return TT_OK;
    return tt_accumulate_contrasts(stint->shop.accumulator, stint->first, stint->count,
                                   kept_row(stint, SENSITIVE_VALUES), error);
}

tt_status tt_stint_settle(tt_stint *stint, tt_error *error)
{
    return stint && stint->resident ? tt_resident_settle(stint->resident, error) : TT_OK;
}

tt_status tt_stint_pack(tt_stint *stint, tt_text *state, tt_error *error)
{
    if (stint->pass == TRACE)
        TT_TRY(tt_tracer_flush(&stint->tracer, error));
    tt_pack_word(state, stint->pass);
    tt_pack_word(state, stint->tracer.time);
    tt_pack(state, stint->kept, kept_rows(stint->design) * stint->count * sizeof(double));
    return tt_batch_pack(stint->group.batch, state, error);
}

tt_status tt_stint_begin(tt_stint *stint, const tt_task *chunk, tt_error *error)
{
    stint->first = chunk->members.first;
    stint->count = chunk->members.end - chunk->members.first;
    stint->pass = RESULTS;
    stint->launched = false;
    if (chunk->state.length == 0)
        return TT_OK;

    tt_reader reader = tt_reader_of(&chunk->state);
    stint->pass = tt_unpack_word(&reader, pass_count(stint->design) - 1);
    const uint64_t time = tt_unpack_word(&reader, stint->design->save.times.count);
    tt_unpack(&reader, stint->kept, kept_rows(stint->design) * stint->count * sizeof(double));
    const double *statuses = kept_row(stint, STATUSES);
    for (size_t i = 0; stint->pass > RESULTS && i < stint->count; i++)
        reader.failed |= !(statuses[i] >= 0 && statuses[i] < TT_MEMBER_STATUSES);
    TT_TRY(tt_reader_check(&reader, error));
    const size_t skipped = stint->pass > TRACE && !stint->shop.assignment->over_time;
    tt_job_credit(stint->shop.job, (double)((stint->pass - skipped) * stint->count));
    TT_TRY(launch_pass(stint, time, error));
    return tt_batch_unpack(stint->group.batch, &reader, error);
}
