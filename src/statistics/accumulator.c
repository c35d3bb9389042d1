#include "statistics/accumulator.h"

#include "kernels/statistics/leaf.h"
#include "statistics/inference.h"
#include "statistics/sensitivity.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

/* For each histogram: at most, and at least. Between those, the histograms of the results share one
 * budget and those over time another, at 32 bytes a bin. */
enum {
    MOST_BINS = 1 << 13,
    FEWEST_BINS = 1 << 7,
    BINS_IN_ALL = 1 << 21
};

/* The statistics of some columns at one time. */
typedef struct statistics_set {
    tt_tree tree;
    tt_histogram *histograms;
} statistics_set;

struct tt_accumulator {
    const tt_design *design;
    uint64_t counts[TT_MEMBER_STATUSES];
    uint64_t first_with[TT_MEMBER_STATUSES];
    /* The results'; one for each save time and quantity; and one for each optional output, which
     * has a count of its own and is 0 in the first. */
    statistics_set *sets;
    size_t set_count, first_optional;
    tt_tree contrasts;
    tt_error_counts errors;
    tt_suspects suspects;
    tt_arena arena;
};

static tt_tree empty_tree(const tt_design *design, size_t columns, bool covariance)
{
    return (tt_tree){tt_moments_shape_of(design, columns, covariance),
                     .leaf = tt_leaf_members(design)};
}

static bool add_sets(tt_accumulator *accumulator, size_t count, size_t columns, bool covariance)
{
    tt_histogram *histograms =
        tt_arena_alloc(&accumulator->arena, count * columns, sizeof *histograms);
    if (!histograms)
        return false;
    size_t bins = MOST_BINS;
    while (bins > FEWEST_BINS && bins * count * columns > BINS_IN_ALL)
        bins /= 2;
    for (size_t i = 0; i < count * columns; i++)
        histograms[i] = (tt_histogram){.most = bins, .avx2 = accumulator->design->avx2};
    for (size_t i = 0; i < count; i++)
        accumulator->sets[accumulator->set_count++] = (statistics_set){
            empty_tree(accumulator->design, columns, covariance), histograms + i * columns};
    return true;
}

tt_status tt_accumulator_create(const tt_design *design, uint64_t save_times,
                                tt_accumulator **accumulator, tt_error *error)
{
    tt_accumulator *made = calloc(1, sizeof *made);
    if (!made)
        return tt_fail_memory(error);
    const size_t cells = save_times * design->model->variable_count;
    size_t optional = 0;
    for (size_t i = 0; i < design->output_count; i++)
        optional += tt_is_optional(&design->outputs[i]);
    made->design = design;
    made->contrasts = empty_tree(design, tt_contrast_count(design), false);
    made->sets = tt_arena_alloc(&made->arena, 1 + cells + optional, sizeof(statistics_set));
    made->first_optional = 1 + cells;
    if (!made->sets || !add_sets(made, 1, design->output_count, true) ||
        !add_sets(made, cells, 1, false) || !add_sets(made, optional, 1, false)) {
        tt_accumulator_free(made);
        return tt_fail_memory(error);
    }
    *accumulator = made;
    return TT_OK;
}

void tt_accumulator_clear(tt_accumulator *accumulator)
{
    memset(accumulator->counts, 0, sizeof accumulator->counts);
    for (size_t i = 0; accumulator->sets && i < accumulator->set_count; i++) {
        statistics_set *s = &accumulator->sets[i];
        tt_tree_clear(&s->tree);
        for (size_t column = 0; column < s->tree.shape.columns; column++)
            tt_histogram_clear(&s->histograms[column]);
    }
    tt_tree_clear(&accumulator->contrasts);
    accumulator->errors = (tt_error_counts){0};
    accumulator->suspects.count = 0;
}

void tt_accumulator_free(tt_accumulator *accumulator)
{
    if (!accumulator)
        return;
    tt_accumulator_clear(accumulator);
    tt_arena_free(&accumulator->arena);
    free(accumulator);
}

/* ---- Counting ---- */

static tt_status check_histograms(const statistics_set *s, tt_error *error)
{
    for (size_t column = 0; column < s->tree.shape.columns; column++)
        if (s->histograms[column].failed)
            return tt_fail_memory(error);
    return TT_OK;
}

static tt_status add_to_set(statistics_set *s, const tt_observations *seen, tt_error *error)
{
#pragma omp parallel for schedule(dynamic) if (seen->count > TT_LARGEST_LEAF && !omp_in_parallel())
    for (size_t column = 0; column < s->tree.shape.columns; column++) {
        tt_histogram own = s->histograms[column]; /* so that threads share no line of the cache */
        tt_histogram_add(&own, seen->columns[column], seen->counted, seen->count);
        s->histograms[column] = own;
    }
    TT_TRY(check_histograms(s, error));
    return tt_tree_add(&s->tree, seen, error);
}

static void count_status(tt_accumulator *accumulator, size_t status, uint64_t count, uint64_t first)
{
    if (count > 0 && (accumulator->counts[status] == 0 || first < accumulator->first_with[status]))
        accumulator->first_with[status] = first;
    accumulator->counts[status] += count;
}

static void add_status_counts(tt_accumulator *accumulator, const tt_status_counts *by_status)
{
    for (size_t status = 0; status < TT_MEMBER_STATUSES; status++)
        count_status(accumulator, status, by_status->counts[status], by_status->firsts[status]);
}

static size_t energy_error_output(const tt_design *design)
{
    size_t output = 0;
    while (design->outputs[output].kind != TT_OUTPUT_ENERGY_ERROR)
        output++;
    return output;
}

/* Where a device might have counted, only each leaf's worst is offered, since it knows no other. */
static void find_suspects(tt_accumulator *accumulator, const tt_observations *seen)
{
    const tt_design *design = accumulator->design;
    const double *errors = seen->columns[energy_error_output(design)];
    const size_t group = design->members >= TT_FEWEST_RESIDENTS ? tt_leaf_members(design) : 1;
    for (size_t first = 0; first < seen->count; first += group) {
        size_t worst = first;
        double largest = -1;
        for (size_t i = first; i < first + group && i < seen->count; i++) {
            if (errors[i] > largest && seen->counted[i]) {
                worst = i;
                largest = errors[i];
            }
        }
        if (largest >= 0)
            tt_suspects_offer(&accumulator->suspects, seen->first + worst, largest);
    }
}

tt_status tt_accumulate_leaf(tt_accumulator *accumulator, uint64_t first,
                             const tt_status_counts *by_status, const double *sums, tt_error *error)
{
    tt_tree *tree = &accumulator->sets[0].tree;
    tt_moments *leaf = tt_moments_from(tree->shape, sums);
    add_status_counts(accumulator, by_status);
    if (leaf && leaf->count > 0) {
        const tt_spread *errors = &leaf->spreads[energy_error_output(accumulator->design)];
        tt_suspects_offer(&accumulator->suspects, errors->max_member, errors->max);
    }
    return tt_tree_add_leaf(tree, first, leaf, error);
}

tt_error_counts *tt_accumulator_errors(tt_accumulator *accumulator)
{
    return &accumulator->errors;
}

const tt_suspects *tt_accumulator_suspects(const tt_accumulator *accumulator)
{
    return &accumulator->suspects;
}

tt_histogram *tt_accumulator_histograms(tt_accumulator *accumulator)
{
    return accumulator->sets[0].histograms;
}

/* An observable may be undefined for a while, or an event unfired, which is no concern of the other
 * columns. */
static tt_status add_finite(statistics_set *s, const tt_observations *all, size_t column)
{
    bool *counted = malloc(all->count * sizeof *counted);
    if (!counted)
        return TT_SYSTEM_ERROR;
    for (size_t i = 0; i < all->count; i++)
        counted[i] = all->counted[i] && isfinite(all->columns[column][i]);
    const tt_observations seen = {all->first, all->count, all->columns + column, counted};
    const tt_status status = add_to_set(s, &seen, NULL);
    free(counted);
    return status;
}

static tt_status add_results(tt_accumulator *accumulator, const tt_observations *seen,
                             tt_arena *scratch, tt_error *error)
{
    const tt_design *design = accumulator->design;
    if (accumulator->first_optional == accumulator->set_count)
        return add_to_set(&accumulator->sets[0], seen, error);
    double **columns = tt_arena_alloc(scratch, design->output_count, sizeof *columns);
    double *zeros = tt_arena_alloc(scratch, seen->count, sizeof *zeros);
    if (!columns || !zeros)
        return tt_fail_memory(error);
    statistics_set *own = &accumulator->sets[accumulator->first_optional];
    for (size_t i = 0; i < design->output_count; i++) {
        const bool optional = tt_is_optional(&design->outputs[i]);
        columns[i] = optional ? zeros : seen->columns[i];
        if (optional && add_finite(own++, seen, i) != TT_OK)
            return tt_fail_memory(error);
    }
    const tt_observations whole = {seen->first, seen->count, columns, seen->counted};
    return add_to_set(&accumulator->sets[0], &whole, error);
}

tt_status tt_accumulate_results(tt_accumulator *accumulator, const tt_snapshot *snapshot,
                                tt_error *error)
{
    bool *counted = malloc(snapshot->count * sizeof *counted);
    if (!counted)
        return tt_fail_memory(error);
    tt_status_counts by_status;
    tt_count_statuses(snapshot->status, snapshot->first, snapshot->count, &by_status);
    add_status_counts(accumulator, &by_status);
    for (size_t i = 0; i < snapshot->count; i++)
        counted[i] = !tt_member_failed(tt_status_at(snapshot, i));
    const tt_observations seen = {snapshot->first, snapshot->count, snapshot->outputs, counted};
    find_suspects(accumulator, &seen);
    tt_arena scratch = {0};
    const tt_status status = add_results(accumulator, &seen, &scratch, error);
    tt_arena_free(&scratch);
    free(counted);
    return status;
}

tt_status tt_accumulate_time(tt_accumulator *accumulator, uint64_t time,
                             const tt_observations *quantities, tt_error *error)
{
    const size_t count = accumulator->design->model->variable_count;
    bool failed = false;
#pragma omp parallel for schedule(dynamic) \
    reduction(|                            \
              : failed) if (quantities->count > TT_LARGEST_LEAF)
    for (size_t q = 0; q < count; q++)
        failed |= add_finite(&accumulator->sets[1 + time * count + q], quantities, q) != TT_OK;
    return failed ? tt_fail_memory(error) : TT_OK;
}

tt_status tt_accumulate_contrasts(tt_accumulator *accumulator, uint64_t first, size_t count,
                                  const double *values, tt_error *error)
{
    return tt_contrasts_add(&accumulator->contrasts, accumulator->design, first, count, values,
                            error);
}

/* ---- Joining ---- */

void tt_accumulator_pack(const tt_accumulator *accumulator, tt_text *bytes)
{
    for (size_t status = 0; status < TT_MEMBER_STATUSES; status++) {
        tt_pack_word(bytes, accumulator->counts[status]);
        tt_pack_word(bytes, accumulator->first_with[status]);
    }
    for (size_t i = 0; i < accumulator->set_count; i++) {
        const statistics_set *s = &accumulator->sets[i];
        tt_tree_pack(&s->tree, bytes);
        for (size_t column = 0; column < s->tree.shape.columns; column++)
            tt_histogram_pack(&s->histograms[column], bytes);
    }
    tt_tree_pack(&accumulator->contrasts, bytes);
    if (accumulator->design->verifies_each)
        tt_error_counts_pack(&accumulator->errors, bytes);
    tt_suspects_pack(&accumulator->suspects, bytes);
}

tt_status tt_accumulator_absorb(tt_accumulator *accumulator, tt_reader *reader, tt_error *error)
{
    for (size_t status = 0; status < TT_MEMBER_STATUSES; status++) {
        const uint64_t count = tt_unpack_word(reader, accumulator->design->members);
        count_status(accumulator, status, count,
                     tt_unpack_word(reader, accumulator->design->members));
    }
    for (size_t i = 0; i < accumulator->set_count; i++) {
        statistics_set *s = &accumulator->sets[i];
        TT_TRY(tt_tree_absorb(&s->tree, reader, error));
        for (size_t column = 0; column < s->tree.shape.columns; column++)
            tt_histogram_absorb(&s->histograms[column], reader);
        TT_TRY(check_histograms(s, error));
    }
    TT_TRY(tt_tree_absorb(&accumulator->contrasts, reader, error));
    if (accumulator->design->verifies_each)
        tt_error_counts_absorb(&accumulator->errors, reader);
    if (reader->left > 0) /* format 1 ends before them */
        tt_suspects_absorb(&accumulator->suspects, accumulator->design->members, reader);
    return tt_reader_check(reader, error);
}

/* ---- Finishing ---- */

uint64_t tt_accumulator_failures(const tt_accumulator *accumulator)
{
    return tt_failures_among(accumulator->counts);
}

/* `covariance` may be NULL. */
static tt_status finish_set(const tt_design *design, const statistics_set *s,
                            tt_statistic *statistics, double *covariance, tt_error *error)
{
    const size_t columns = s->tree.shape.columns;
    tt_moments *total = tt_tree_total(&s->tree);
    if (!total)
        return tt_fail_memory(error);
    tt_status status = TT_OK;
    for (size_t i = 0; i < columns && status == TT_OK; i++)
        status = tt_infer_statistic(design, total, i, &s->histograms[i], &statistics[i], error);
    for (size_t i = 0; covariance && i < columns * columns; i++) {
        const double product = tt_moments_product(s->tree.shape, total, i / columns, i % columns);
        covariance[i] = total->count > 1 ? product / (total->count - 1) : (double)NAN;
    }
    free(total);
    return status;
}

static tt_status finish_optional(const tt_accumulator *accumulator, tt_summary *summary,
                                 tt_error *error)
{
    const tt_design *design = accumulator->design;
    const size_t count = design->output_count;
    const statistics_set *own = &accumulator->sets[accumulator->first_optional];
    for (size_t i = 0; i < count; i++) {
        if (!tt_is_optional(&design->outputs[i]))
            continue;
        for (size_t j = 0; j < count; j++)
            summary->covariance[i * count + j] = summary->covariance[j * count + i] = NAN;
        TT_TRY(finish_set(design, own++, &summary->statistics[i],
                          &summary->covariance[i * count + i], error));
    }
    return TT_OK;
}

static tt_status finish_over_time(const tt_accumulator *accumulator, tt_summary *summary,
                                  tt_error *error)
{
    const size_t cells = accumulator->first_optional - 1;
    summary->over_time = tt_arena_alloc(&summary->arena, cells, sizeof(tt_statistic));
    if (!summary->over_time)
        return tt_fail_memory(error);
    bool failed = false;
#pragma omp parallel for reduction(| : failed)
    for (size_t cell = 0; cell < cells; cell++)
        failed |= finish_set(accumulator->design, &accumulator->sets[1 + cell],
                             &summary->over_time[cell], NULL, NULL) != TT_OK;
    return failed ? tt_fail_memory(error) : TT_OK;
}

tt_status tt_accumulator_finish(const tt_accumulator *accumulator, tt_summary *summary,
                                tt_error *error)
{
    for (size_t status = 0; status < TT_MEMBER_STATUSES; status++) {
        summary->counts[status] = accumulator->counts[status];
        summary->first_with[status] =
            accumulator->counts[status] > 0 ? accumulator->first_with[status] : 0;
    }
    if (accumulator->design->verifies_each) {
        summary->accuracy = tt_accuracy_of(&accumulator->errors, accumulator->design);
        summary->accuracy.single =
            summary->precision == TT_FLOAT && summary->accuracy.unmet > summary->accuracy.lost;
    }
    TT_TRY(finish_set(accumulator->design, &accumulator->sets[0], summary->statistics,
                      summary->covariance, error));
    TT_TRY(finish_optional(accumulator, summary, error));
    if (accumulator->first_optional > 1)
        TT_TRY(finish_over_time(accumulator, summary, error));
    return tt_infer_indices(&accumulator->contrasts, summary, error);
}
