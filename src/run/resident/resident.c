#include "run/resident/resident.h"

#include "host/source.h"
#include "run/resident/census.h"
#include "statistics/tree.h"
#include "study/draws/sampler.h"
#include "support/sizes.h"

#include <stdlib.h>

/* The build writes this: Random123's Philox as OpenCL C. */
extern const char tt_philox_source[];

struct tt_resident {
    const tt_design *design;
    tt_batch *batch;
    tt_accumulator *accumulator;
    tt_annex *annex;
    tt_errand errand;
    tt_census census;
    tt_routine *draw, *split, *gather, *spread, *multiply;
    tt_area *inputs; /* as doubles */
    tt_area *places, *values, *sums;
    double *places_made;
    char *sums_read;
    tt_arena arena;
};

static size_t leaves_in(const tt_errand *errand, size_t members)
{
    return (members + errand->leaf - 1) / errand->leaf;
}

static size_t values_bytes(const tt_errand *errand)
{
    return (TT_VALUE_COLUMNS + errand->column_count) * errand->stride * sizeof(double);
}

static size_t sums_bytes(const tt_errand *errand, size_t members)
{
    return leaves_in(errand, members) * tt_leaf_bytes(errand->column_count);
}

static tt_status run(tt_resident *r, tt_routine *routine, size_t items, tt_error *error)
{
    return r->annex->run(r->annex, routine, &r->errand, sizeof r->errand, items, error);
}

/* ---- A chunk ---- */

static tt_status send_input(tt_resident *r, size_t input, size_t count, tt_error *error)
{
    return r->annex->write(r->annex, r->inputs,
                           (TT_IN_MODEL + input) * r->errand.stride * sizeof(double),
                           tt_batch_inputs(r->batch)[input], count * sizeof(double), error);
}

tt_status tt_resident_start(tt_resident *resident, uint64_t first, size_t count, tt_error *error)
{
    tt_resident *r = resident;
    const tt_design *design = r->design;
    const size_t lane_count = tt_round_up(count, TT_GRANULE);
    r->errand.first = first;
    r->errand.count = count;
    TT_TRY(tt_design_listed_inputs(design, first, count, tt_batch_inputs(r->batch), error));
    for (size_t i = 0; i < design->varying_count - design->draw_count; i++)
        TT_TRY(send_input(r, design->varying[i], count, error));
    TT_TRY(run(r, r->draw, lane_count, error));
    if (r->split)
        TT_TRY(run(r, r->split, lane_count, error));
    return tt_batch_start_in_place(r->batch, count, error);
}

static tt_status gather(tt_resident *r, tt_error *error)
{
    TT_TRY(tt_batch_report_in_place(r->batch, 0, error));
    r->errand.moved = tt_batch_places(r->batch, r->places_made);
    if (r->errand.moved)
        TT_TRY(r->annex->write(r->annex, r->places, 0, r->places_made,
                               r->errand.count * sizeof(double), error));
    return run(r, r->gather, r->errand.count, error);
}

_Static_assert(sizeof(tt_leaf_head) - offsetof(tt_leaf_head, counts) ==
                   offsetof(tt_moments, spreads) - offsetof(tt_moments, counts),
               "from the counts on, a leaf's sums are laid out as its moments are");

static tt_status sum_leaves(tt_resident *r, tt_error *error)
{
    const tt_errand *e = &r->errand;
    const size_t leaves = leaves_in(e, e->count);
    TT_TRY(run(r, r->spread, leaves * (e->column_count + 1), error));
    TT_TRY(run(r, r->multiply, leaves * e->column_count * e->column_count, error));
    TT_TRY(r->annex->read(r->annex, r->sums, 0, r->sums_read, sums_bytes(e, e->count), error));
    for (size_t i = 0; i < leaves; i++) {
        const char *sums = r->sums_read + i * tt_leaf_bytes(e->column_count);
        TT_TRY(tt_accumulate_leaf(r->accumulator, e->first + i * e->leaf,
                                  (const tt_status_counts *)sums,
                                  (const double *)(sums + offsetof(tt_leaf_head, counts)), error));
    }
    return TT_OK;
}

/* The census comes first, since the sums overwrite the values. */
tt_status tt_resident_accumulate(tt_resident *resident, tt_error *error)
{
    TT_TRY(gather(resident, error));
    TT_TRY(tt_census_take(&resident->census, &resident->errand, error));
    return sum_leaves(resident, error);
}

tt_status tt_resident_settle(tt_resident *resident, tt_error *error)
{
    return tt_census_settle(&resident->census, error);
}

/* ---- Opening ---- */

/* Constants go once. The other inputs get a number too, for the sake of spare lanes. */
static tt_status prepare_inputs(tt_resident *r, tt_error *error)
{
    const tt_errand *e = &r->errand;
    r->inputs = r->annex->inputs;
    if (e->single) {
        const size_t bytes = (TT_IN_MODEL + e->input_count) * e->stride * sizeof(double);
        TT_TRY(r->annex->allocate(r->annex, bytes, NULL, &r->inputs, error));
        tt_area *const areas[] = {r->inputs, r->annex->inputs, NULL};
        TT_TRY(r->annex->bind(r->annex, "split", areas, &r->split, error));
    }
    for (size_t input = 0; input < e->input_count; input++) {
        double *column = tt_batch_inputs(r->batch)[input];
        for (size_t i = 0; i < e->stride; i++)
            column[i] = r->design->values[input].constant;
        TT_TRY(send_input(r, input, e->stride, error));
    }
    return TT_OK;
}

static tt_status prepare_draws(tt_resident *r, tt_error *error)
{
    const tt_design *d = r->design;
    tt_area *areas[] = {NULL, NULL, NULL, r->inputs, NULL};
    TT_TRY(
        r->annex->allocate(r->annex, d->draw_count * sizeof(tt_draw), d->draws, &areas[0], error));
    TT_TRY(r->annex->allocate(r->annex, d->sobol ? d->draw_count * sizeof(tt_sobol) : 0, d->sobol,
                              &areas[1], error));
    TT_TRY(r->annex->allocate(r->annex, d->copula ? sizeof(tt_copula) : 0, d->copula, &areas[2],
                              error));
    return r->annex->bind(r->annex, "draw", areas, &r->draw, error);
}

static tt_status prepare_gathering(tt_resident *r, tt_error *error)
{
    const tt_errand *e = &r->errand;
    tt_column_source *columns = tt_arena_alloc(&r->arena, e->column_count, sizeof *columns);
    r->places_made = tt_arena_alloc(&r->arena, e->stride, sizeof(double));
    if (!columns || !r->places_made)
        return tt_fail_memory(error);
    for (size_t i = 0; i < e->column_count; i++)
        columns[i] = tt_column_source_of(r->design, i);
    tt_area *sources = NULL;
    TT_TRY(
        r->annex->allocate(r->annex, e->column_count * sizeof *columns, columns, &sources, error));
    TT_TRY(r->annex->allocate(r->annex, e->stride * sizeof(double), NULL, &r->places, error));
    TT_TRY(r->annex->allocate(r->annex, values_bytes(e), NULL, &r->values, error));
    tt_area *const areas[] = {sources, r->inputs, r->annex->outputs, r->places, r->values, NULL};
    return r->annex->bind(r->annex, "gather", areas, &r->gather, error);
}

static tt_status prepare_sums(tt_resident *r, tt_error *error)
{
    const size_t bytes = sums_bytes(&r->errand, r->errand.stride);
    r->sums_read = tt_arena_alloc(&r->arena, bytes, 1);
    if (!r->sums_read)
        return tt_fail_memory(error);
    TT_TRY(r->annex->allocate(r->annex, bytes, NULL, &r->sums, error));
    tt_area *const areas[] = {r->values, r->sums, NULL};
    TT_TRY(r->annex->bind(r->annex, "spread", areas, &r->spread, error));
    return r->annex->bind(r->annex, "multiply", areas, &r->multiply, error);
}

static tt_status write_source(char **source, tt_error *error)
{
    static const char path[] = "kernels/resident/entry.cl";
    const tt_kernel kernel = {.defines = tt_philox_source, .source = path};
    return tt_source_join(&(tt_text){0}, &kernel, path, source, error);
}

static tt_status prepare(tt_resident *r, tt_backend *backend, tt_poll poll, tt_error *error)
{
    char *source = NULL;
    TT_TRY(write_source(&source, error));
    const tt_status status = backend->open_annex(backend, source, poll, &r->annex, error);
    free(source);
    TT_TRY(status);
    TT_TRY(prepare_inputs(r, error));
    TT_TRY(prepare_draws(r, error));
    TT_TRY(prepare_gathering(r, error));
    TT_TRY(prepare_sums(r, error));
    return tt_census_open(&r->census, r->annex, &r->errand, r->values,
                          tt_accumulator_histograms(r->accumulator), error);
}

static tt_errand errand_for(const tt_design *design, tt_batch *batch, const tt_backend *backend,
                            tt_accumulator *accumulator)
{
    return (tt_errand){
        .stride = tt_batch_stride(batch),
        .single = backend->precision == TT_FLOAT,
        .input_count = design->model->input_count,
        .column_count = design->output_count,
        .leaf = tt_leaf_members(design),
        .replicate_samples = tt_moments_shape_of(design, design->output_count, true).samples,
        .slots = tt_census_slots(tt_accumulator_histograms(accumulator)),
        .sampling = tt_sampling_of(design),
        .clock = tt_clock_of(tt_batch_plan(batch)),
    };
}

static bool fits(const tt_errand *e, size_t limit)
{
    return values_bytes(e) <= limit && sums_bytes(e, e->stride) <= limit &&
           e->column_count * e->slots * sizeof(tt_bin) <= limit && sizeof(tt_copula) <= limit;
}

tt_status tt_resident_open(const tt_design *design, tt_batch *batch, tt_backend *backend,
                           tt_accumulator *accumulator, tt_poll poll, tt_resident **resident,
                           tt_error *error)
{
    const tt_errand errand = errand_for(design, batch, backend, accumulator);
    if (!backend->open_annex || !fits(&errand, backend->buffer_limit))
        return TT_OK;
    tt_resident *made = calloc(1, sizeof *made);
    if (!made)
        return tt_fail_memory(error);
    *made = (tt_resident){design, batch, accumulator, .errand = errand};
    const tt_status status = prepare(made, backend, poll, error);
    if (status == TT_OK)
        *resident = made;
    else
        tt_resident_close(made);
    return status;
}

void tt_resident_close(tt_resident *resident)
{
    if (!resident)
        return;
    tt_census_close(&resident->census);
    if (resident->annex)
        resident->annex->close(resident->annex);
    tt_arena_free(&resident->arena);
    free(resident);
}
