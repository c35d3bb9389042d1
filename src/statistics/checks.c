#include "statistics/checks.h"

#include "statistics/binomial.h"

#include <math.h>
#include <stdlib.h>

#define NONE ((double)NAN)

tt_status tt_checks_add(tt_statistics_set *sets, const tt_design *design,
                        const tt_snapshot *snapshot, const bool *counted, tt_error *error)
{
    if (design->check_count == 0)
        return TT_OK;
    tt_arena arena = {0};
    double **columns = tt_arena_alloc(&arena, design->input_columns, sizeof *columns);
    bool *chosen = tt_arena_alloc(&arena, snapshot->count, sizeof *chosen);
    tt_status status = columns && chosen ? TT_OK : tt_fail_memory(error);
    for (size_t i = 0; status == TT_OK && i < design->input_columns; i++)
        columns[i] = snapshot->inputs[design->varying[i]];
    const tt_observations seen = {snapshot->first, snapshot->count, columns, chosen};
    for (size_t k = 0; status == TT_OK && k <= design->check_count; k++) {
        for (size_t i = 0; i < snapshot->count; i++)
            chosen[i] =
                counted[i] && (k == 0 || snapshot->outputs[tt_check_output(design, k - 1)][i] == 0);
        status = tt_set_add(&sets[k], &seen, error);
    }
    tt_arena_free(&arena);
    return status;
}

/* One input, over some of the members. */
typedef struct group {
    const tt_histogram *histogram;
    const tt_spread *spread;
    double count;
} group;

static group group_of(const tt_statistics_set *set, const tt_moments *total, size_t input)
{
    return (group){&set->histograms[input], &total->spreads[input], total->count};
}

static void find_moments(group g, double *mean, double *deviation)
{
    *mean = g.count > 0 ? g.spread->origin + g.spread->shift : NONE;
    *deviation = g.count > 1 ? sqrt(g.spread->squares / (g.count - 1)) : NONE;
}

/* A part's bins lie within those of the whole, so both counts are exact at the edges of those. */
static tt_status find_distance(group all, group part, tt_separation *s, tt_error *error)
{
    tt_bin_range *whole = tt_histogram_ranges(all.histogram, all.spread->min, all.spread->max);
    tt_bin_range *own = tt_histogram_ranges(part.histogram, part.spread->min, part.spread->max);
    const tt_status status = whole && own ? TT_OK : tt_fail_memory(error);
    double below = 0;
    s->distance = s->statistic = 0;
    for (size_t i = 0, j = 0; whole && own && i < all.histogram->used; i++) {
        for (; j < part.histogram->used && own[j].low <= whole[i].high; j++)
            below += (double)own[j].count;
        const double both = (double)(whole[i].before + whole[i].count);
        const double rest = all.count - part.count;
        const double gap = fabs(below / part.count - (both - below) / rest);
        s->distance = fmax(s->distance, gap);
        if (i + 1 == all.histogram->used)
            break;
        /* Half of each bin beside the edge, so that ties count alike at either end. */
        const double weight = (double)(whole[i].count + whole[i + 1].count) / 2;
        s->statistic += gap * gap * part.count * rest * weight / (both * (all.count - both));
    }
    free(whole);
    free(own);
    return status;
}

static tt_status separate(group all, group violators, tt_separation *s, tt_error *error)
{
    find_moments(all, &s->mean, &s->deviation);
    find_moments(violators, &s->violators_mean, &s->violators_deviation);
    s->distance = s->statistic = NONE;
    const bool has_both = violators.count > 0 && violators.count < all.count;
    return has_both ? find_distance(all, violators, s, error) : TT_OK;
}

static void count_violations(tt_summary *summary, size_t check, double violators)
{
    const tt_design *design = summary->design;
    tt_violations *v = &summary->violations[check];
    v->members = tt_summary_members(summary);
    v->failed = tt_summary_failures(summary);
    v->count = (uint64_t)fmin(fmax(violators, 0), (double)(v->members - v->failed));
    v->first_member =
        v->count > 0 ? summary->statistics[tt_check_output(design, check)].min_member : UINT64_MAX;
    v->low = tt_share_low(design, v->count, v->members);
    v->high = tt_share_high(design, v->count + v->failed, v->members);
}

static tt_status infer_check(const tt_statistics_set *sets, size_t check, tt_summary *summary,
                             tt_error *error)
{
    const size_t inputs = summary->design->input_columns;
    const tt_statistics_set *own = &sets[1 + check];
    tt_moments *all = tt_tree_total(&sets->tree);
    tt_moments *violators = tt_tree_total(&own->tree);
    tt_status status = all && violators ? TT_OK : tt_fail_memory(error);
    if (all && violators)
        count_violations(summary, check, violators->count);
    for (size_t i = 0; all && violators && status == TT_OK && i < inputs; i++)
        status = separate(group_of(sets, all, i), group_of(own, violators, i),
                          &summary->separations[check * inputs + i], error);
    free(all);
    free(violators);
    return status;
}

tt_status tt_infer_checks(const tt_statistics_set *sets, tt_summary *summary, tt_error *error)
{
    for (size_t check = 0; check < summary->design->check_count; check++)
        TT_TRY(infer_check(sets, check, summary, error));
    return TT_OK;
}
