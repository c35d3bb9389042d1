#include "ensemble/statistics.h"

#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEVELS = 41
}; /* a tree over 2^40 members needs fewer */

/* Of one output, over consecutive members. */
typedef struct spread {
    double count;
    double mean, squares; /* of departures from the mean */
    double min, max;
    uint64_t min_member, max_member;
} spread;

struct tt_tally {
    size_t output_count;
    uint64_t counts[TT_MEMBER_STATUSES];
    uint64_t first_with[TT_MEMBER_STATUSES];
    uint64_t leaf_count; /* bit k is set if level k of the edge holds a subtree */
    spread *edge;        /* [output][level] */
    spread *leaves;      /* of the chunk in hand: [leaf][output] */
};

tt_status tt_tally_create(size_t output_count, size_t capacity, tt_tally **tally, tt_error *error)
{
    tt_tally *made = calloc(1, sizeof *made);
    if (made) {
        made->output_count = output_count;
        made->edge = calloc(output_count * LEVELS, sizeof(spread));
        made->leaves = calloc(output_count * (capacity / TT_LEAF + 1), sizeof(spread));
    }
    if (!made || !made->edge || !made->leaves) {
        tt_tally_free(made);
        return tt_fail_memory(error);
    }
    *tally = made;
    return TT_OK;
}

void tt_tally_free(tt_tally *tally)
{
    if (!tally)
        return;
    free(tally->edge);
    free(tally->leaves);
    free(tally);
}

static bool counts_in(double status)
{
    return !tt_member_failed((tt_member_status)status);
}

/* Two passes, the first about a member's own value, so that a large mean costs no digits. */
static spread spread_of(const double *values, const double *status, size_t count, uint64_t first)
{
    spread s = {0};
    double origin = 0;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        if (!counts_in(status[i]))
            continue;
        if (s.count == 0)
            origin = values[i];
        if (s.count == 0 || values[i] < s.min)
            s.min = values[i], s.min_member = first + i;
        if (s.count == 0 || values[i] > s.max)
            s.max = values[i], s.max_member = first + i;
        sum += values[i] - origin;
        s.count++;
    }
    const double shift = s.count > 0 ? sum / s.count : 0;
    s.mean = origin + shift;
    for (size_t i = 0; i < count; i++)
        if (counts_in(status[i]))
            s.squares += (values[i] - origin - shift) * (values[i] - origin - shift);
    return s;
}

/* The pairwise update of Chan, Golub and LeVeque. */
static spread join(spread early, spread late)
{
    if (early.count == 0 || late.count == 0)
        return early.count == 0 ? late : early;
    spread s = early;
    s.count += late.count;
    const double gap = late.mean - early.mean;
    s.mean += gap * (late.count / s.count);
    s.squares += late.squares + gap * gap * (early.count * late.count / s.count);
    if (late.min < s.min)
        s.min = late.min, s.min_member = late.min_member;
    if (late.max > s.max)
        s.max = late.max, s.max_member = late.max_member;
    return s;
}

/* As in adding one to a binary number: each full level carries into the next. */
static void add_leaf(tt_tally *tally, const spread *leaf)
{
    for (size_t output = 0; output < tally->output_count; output++) {
        spread *edge = tally->edge + output * LEVELS;
        spread carry = leaf[output];
        int level = 0;
        for (; (tally->leaf_count >> level) & 1; level++)
            carry = join(edge[level], carry);
        edge[level] = carry;
    }
    tally->leaf_count++;
}

void tt_tally_add(tt_tally *tally, const tt_chunk *chunk)
{
    for (size_t i = 0; i < chunk->count; i++) {
        const size_t status = (size_t)chunk->status[i];
        if (tally->counts[status]++ == 0)
            tally->first_with[status] = chunk->first + i;
    }

    const size_t leaves = (chunk->count + TT_LEAF - 1) / TT_LEAF;
#pragma omp parallel for if (leaves > 1)
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        const size_t first = leaf * TT_LEAF;
        const size_t count = tt_least(chunk->count - first, TT_LEAF);
        for (size_t output = 0; output < tally->output_count; output++)
            tally->leaves[leaf * tally->output_count + output] = spread_of(
                chunk->outputs[output] + first, chunk->status + first, count, chunk->first + first);
    }
    for (size_t leaf = 0; leaf < leaves; leaf++)
        add_leaf(tally, tally->leaves + leaf * tally->output_count);
}

static tt_statistic statistic_of(spread s)
{
    const double none = (double)NAN;
    if (s.count == 0)
        return (tt_statistic){.mean = none, .deviation = none, .min = none, .max = none};
    const double deviation = s.count > 1 ? sqrt(s.squares / (s.count - 1)) : none;
    return (tt_statistic){s.mean, deviation, s.min, s.max, s.min_member, s.max_member};
}

void tt_tally_finish(const tt_tally *tally, tt_summary *summary)
{
    for (size_t status = 0; status < TT_MEMBER_STATUSES; status++) {
        summary->counts[status] = tally->counts[status];
        summary->first_with[status] = tally->first_with[status];
    }
    for (size_t output = 0; output < tally->output_count; output++) {
        spread whole = {0};
        for (int level = 0; level < LEVELS; level++)
            if ((tally->leaf_count >> level) & 1)
                whole = join(tally->edge[output * LEVELS + (size_t)level], whole);
        summary->statistics[output] = statistic_of(whole);
    }
}
