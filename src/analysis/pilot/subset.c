/* A probe is a direction among the inputs that vary, and its member is the one furthest that way.
 * Members are grid points x rows x samples, so each of those can be searched by itself. */
#include "analysis/pilot/subset.h"

#include "analysis/columns.h"
#include "integrate/integrator.h"
#include "kernels/sampling/random.h"
#include "study/draws/sampler.h"
#include "support/sizes.h"

#include <math.h>

enum {
    CORNER_BITS = 4,
    CORNERS = 1 << CORNER_BITS,
    PROBES = CORNERS + 32,
    /* Draws are searched in one sample of this many, within limits, so that it costs little. */
    SAMPLES_FOR_ONE_SEARCHED = 512,
    LEAST_SEARCHED = 2048,
    MOST_SEARCHED = 1 << 20,
    SAMPLES_AT_ONCE = 256,
    MOST_PASSED_OVER = 1 << 14
};

/* The weight of the input whose end a probe seeks, beside which the others only break ties. */
#define DOMINANT 1e9

/* Among the rows, or among the samples. */
typedef struct search {
    size_t first, count; /* of its inputs, among those that vary */
    double *weights;     /* [input][probe] */
    double *position;    /* of the candidate in each input's range, from 0 to 1 */
    double scores[PROBES];
    uint64_t best[PROBES];
} search;

static double weight(size_t probe, size_t varying)
{
    if (probe < CORNERS && varying < CORNER_BITS)
        return (probe >> varying & 1) ? 1 : -1;
    if (probe >= CORNERS && (probe - CORNERS) / 2 == varying)
        return probe % 2 ? DOMINANT : -DOMINANT;
    return tt_draw_share(0, probe, varying) < 0.5 ? 1 : -1;
}

static tt_status begin_search(search *s, size_t first, size_t count, tt_arena *arena,
                              tt_error *error)
{
    *s = (search){.first = first,
                  .count = count,
                  .weights = tt_arena_alloc(arena, count * PROBES + 1, sizeof(double)),
                  .position = tt_arena_alloc(arena, count + 1, sizeof(double))};
    if (!s->weights || !s->position)
        return tt_fail_memory(error);
    for (size_t probe = 0; probe < PROBES; probe++) {
        s->scores[probe] = -HUGE_VAL;
        for (size_t i = 0; i < count; i++)
            s->weights[i * PROBES + probe] = weight(probe, first + i);
    }
    return TT_OK;
}

/* A candidate with a NaN never wins. */
static void offer(search *s, uint64_t candidate)
{
    double scores[PROBES] = {0};
    for (size_t i = 0; i < s->count; i++)
        for (size_t probe = 0; probe < PROBES; probe++)
            scores[probe] += s->weights[i * PROBES + probe] * s->position[i];
    for (size_t probe = 0; probe < PROBES; probe++) {
        if (scores[probe] > s->scores[probe]) {
            s->scores[probe] = scores[probe];
            s->best[probe] = candidate;
        }
    }
}

static tt_status search_draws(tt_subset *subset, search *s, tt_error *error)
{
    const tt_design *design = subset->design;
    double **shares = tt_arena_alloc(&subset->arena, design->model->input_count, sizeof *shares);
    double *cells = tt_arena_alloc(&subset->arena, SAMPLES_AT_ONCE * s->count, sizeof *cells);
    if (!shares || !cells)
        return tt_fail_memory(error);
    for (size_t i = 0; i < s->count; i++)
        shares[tt_drawn_input(design, i)] = cells + i * SAMPLES_AT_ONCE;
    const uint64_t part = tt_least(design->samples / SAMPLES_FOR_ONE_SEARCHED, MOST_SEARCHED);
    const uint64_t searched = tt_least(design->samples, LEAST_SEARCHED + part);
    for (uint64_t first = 0; first < searched; first += SAMPLES_AT_ONCE) {
        const size_t count = tt_least(searched - first, SAMPLES_AT_ONCE);
        tt_sampler_fill(design, TT_OWN_SHARES, first, count, shares, 0);
        for (size_t k = 0; k < count; k++) {
            for (size_t i = 0; i < s->count; i++)
                s->position[i] = cells[i * SAMPLES_AT_ONCE + k];
            offer(s, first + k);
        }
    }
    return TT_OK;
}

static void offer_row(search *s, const tt_column_range *ranges, const double *cells, uint64_t row)
{
    for (size_t i = 0; i < s->count; i++) {
        const double width = ranges[i].high - ranges[i].low;
        s->position[i] = (cells[i] - ranges[i].low) / (width > 0 ? width : 1);
        if (isinf(s->position[i]))
            return;
    }
    offer(s, row);
}

static tt_status search_rows(tt_subset *subset, search *s, tt_error *error)
{
    const tt_design *design = subset->design;
    tt_column_range *ranges = NULL;
    TT_TRY(tt_column_ranges(design->table, &subset->arena, &ranges, error));
    double *cells = tt_arena_alloc(&subset->arena, TT_ROWS_AT_ONCE * s->count, sizeof *cells);
    if (!cells)
        return tt_fail_memory(error);
    for (uint64_t first = 0; first < design->rows; first += TT_ROWS_AT_ONCE) {
        const size_t count = tt_least(design->rows - first, TT_ROWS_AT_ONCE);
        TT_TRY(tt_table_numbers(design->table, first, count, cells, error));
        for (size_t row = 0; row < count; row++)
            offer_row(s, ranges, cells + row * s->count, first + row);
    }
    return TT_OK;
}

/* A listed axis need not be in order. */
static uint64_t axis_end(const tt_axis *axis, bool high)
{
    if (!axis->listed)
        return high == (axis->to > axis->from) ? axis->count - 1 : 0;
    uint64_t end = 0;
    for (uint64_t i = 1; i < axis->count; i++)
        if (high ? axis->listed[i] > axis->listed[end] : axis->listed[i] < axis->listed[end])
            end = i;
    return end;
}

static uint64_t grid_corner(const tt_design *design, size_t probe)
{
    uint64_t point = 0;
    for (size_t i = 0; i < design->axis_count; i++) {
        const tt_axis *axis = &design->values[design->varying[i]].axis;
        point = point * axis->count + axis_end(axis, weight(probe, i) > 0);
    }
    return point;
}

static void add(tt_subset *subset, uint64_t member)
{
    for (size_t i = 0; i < subset->count; i++)
        if (subset->members[i] == member)
            return;
    subset->members[subset->count++] = member;
}

/* A member with a derived value that is not finite would tell nothing, and most of a grid may lie
 * outside an energy shell. Its inputs go in the subset's next lane. */
static tt_status add_if_possible(tt_subset *subset, uint64_t member, tt_error *error)
{
    const tt_design *design = subset->design;
    if (design->derived_count > 0)
        TT_TRY(tt_fill_inputs(design, tt_design_inputs, member, 1, subset->inputs, subset->count,
                              error));
    for (size_t k = 0; k < design->derived_count; k++)
        if (!isfinite(subset->inputs[design->derived[k]][subset->count]))
            return TT_OK;
    add(subset, member);
    return TT_OK;
}

static tt_status add_extremes(tt_subset *subset, tt_error *error)
{
    const tt_design *design = subset->design;
    const size_t columns = design->table ? tt_table_shape_of(design->table)->column_count : 0;
    const size_t undrawn = design->axis_count + columns;
    search rows;
    search draws;
    TT_TRY(begin_search(&rows, design->axis_count, columns, &subset->arena, error));
    TT_TRY(begin_search(&draws, undrawn, design->draw_count, &subset->arena, error));
    if (columns > 0)
        TT_TRY(search_rows(subset, &rows, error));
    if (design->draw_count > 0)
        TT_TRY(search_draws(subset, &draws, error));
    for (size_t probe = 0; probe < PROBES; probe++) {
        const uint64_t row = grid_corner(design, probe) * design->rows + rows.best[probe];
        TT_TRY(add_if_possible(subset, row * design->samples + draws.best[probe], error));
    }
    return TT_OK;
}

static tt_status choose_members(tt_subset *subset, const tt_suspects *suspects, tt_error *error)
{
    const uint64_t members = subset->design->members;
    if (members <= TT_LARGEST_SUBSET) {
        for (uint64_t member = 0; member < members; member++)
            add(subset, member);
        return TT_OK;
    }
    for (size_t i = 0; suspects && i < suspects->count; i++)
        add(subset, suspects->members[i]);
    TT_TRY(add_extremes(subset, error));
    for (uint64_t i = 0; subset->count < TT_LARGEST_SUBSET; i++) {
        const uint64_t member = (uint64_t)(tt_draw_share(1, i, 0) * (double)members) % members;
        if (i < MOST_PASSED_OVER)
            TT_TRY(add_if_possible(subset, member, error));
        else
            add(subset, member);
    }
    return TT_OK;
}

tt_status tt_subset_choose(tt_subset *subset, const tt_suspects *suspects, tt_error *error)
{
    const tt_design *design = subset->design;
    subset->inputs =
        tt_arena_columns(&subset->arena, design->model->input_count, TT_LARGEST_SUBSET + 1);
    if (!subset->inputs)
        return tt_fail_memory(error);
    TT_TRY(choose_members(subset, suspects, error));
    for (size_t k = 0; k < subset->count; k++)
        TT_TRY(tt_fill_inputs(design, tt_design_inputs, subset->members[k], 1, subset->inputs, k,
                              error));
    return TT_OK;
}
