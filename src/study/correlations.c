/* The key `correlations`, and the copula that gives the values those correlations. */
#include "study/draft.h"
#include "study/draws/copula.h"
#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>

/* How far the quadrature may misplace the end of a pair's range. */
#define RANGE_SLACK 1e-6

/* The correlations so far. */
typedef struct reading {
    tt_design *design;
    tt_correlation *of_values, *of_scores;
    tt_copula *copula;
    tt_draw_shape *shapes; /* by position in the copula, while that is in the order met */
} reading;

static const char *name_of(const reading *r, size_t input)
{
    return r->design->model->inputs[input].label.name;
}

static tt_status read_name(reading *r, const tt_node *node, size_t *input, tt_error *error)
{
    TT_TRY(tt_require_text(node, "a correlated value", "a name", error));
    TT_TRY(tt_input_find(r->design->model, node->text, node->place, input, error));
    if (r->design->values[*input].source != TT_FROM_DRAW)
        return tt_fail_at(error, node->place,
                          "%s is not drawn from a distribution, so it cannot be correlated",
                          node->text);
    if (r->design->uniform_attitude && tt_is_euler_start(r->design->model, *input))
        return tt_fail_at(error, node->place,
                          "%s belongs to 'attitude_0: uniform', so it cannot be correlated",
                          node->text);
    return TT_OK;
}

static tt_status read_pair(reading *r, const tt_node *item, tt_correlation *pair, tt_error *error)
{
    if (item->kind != TT_NODE_LIST || tt_node_count(item) != 3)
        return tt_fail_at(error, item->place,
                          "expected two values and their correlation, as in correlations: "
                          "[[a, b, 0.5]]");
    const tt_node *a = item->first;
    const tt_node *b = a->next;
    TT_TRY(read_name(r, a, &pair->first, error));
    TT_TRY(read_name(r, b, &pair->second, error));
    TT_TRY(tt_read_number(b->next, "a correlation", &pair->value, error));
    if (pair->first == pair->second)
        return tt_fail_at(error, b->place, "%s cannot be correlated with itself", b->text);
    if (fabs(pair->value) > 1)
        return tt_fail_at(error, b->next->place,
                          "the correlation of %s and %s must be from -1 to 1, but is %s", a->text,
                          b->text, b->next->text);
    for (const tt_correlation *other = r->of_values; other < pair; other++)
        if ((other->first == pair->first && other->second == pair->second) ||
            (other->first == pair->second && other->second == pair->first))
            return tt_fail_at(error, item->place, "the correlation of %s and %s is given twice",
                              a->text, b->text);
    return TT_OK;
}

/* Takes the input into the copula, if it is not there yet. */
static tt_status find_shape(reading *r, size_t input, tt_place place, const tt_draw_shape **shape,
                            tt_error *error)
{
    const size_t position = tt_copula_position(r->copula, input);
    const tt_draw *draw = &r->design->values[input].draw;
    *shape = &r->shapes[position];
    if (position < r->copula->count)
        return TT_OK;
    if (position == TT_MOST_CORRELATED)
        return tt_fail_at(error, place, "a study may correlate at most %d values",
                          TT_MOST_CORRELATED);
    if (tt_draw_moments(draw).sd == 0)
        return tt_fail_at(error, place, "%s has no spread, so it cannot be correlated",
                          name_of(r, input));
    if (!tt_draw_find_shape(&r->design->values[input], &r->shapes[position]))
        return tt_fail_at(error, place, "%s has too long a tail to be correlated",
                          name_of(r, input));
    r->copula->inputs[r->copula->count++] = input;
    return TT_OK;
}

static tt_status match_scores(reading *r, const tt_node *item, tt_correlation *pair,
                              tt_error *error)
{
    const tt_node *second = item->first->next;
    const tt_draw_shape *a = NULL;
    const tt_draw_shape *b = NULL;
    TT_TRY(find_shape(r, pair->first, item->first->place, &a, error));
    TT_TRY(find_shape(r, pair->second, second->place, &b, error));
    const double least = tt_shapes_correlation(a, b, -tt_shapes_reach(a, b));
    const double most = tt_shapes_correlation(a, b, tt_shapes_reach(a, b));
    if (pair->value < least - RANGE_SLACK || pair->value > most + RANGE_SLACK)
        return tt_fail_at(error, second->next->place,
                          "with their distributions, %s and %s can only %s a correlation from "
                          "%.6g to %.6g, not %s",
                          item->first->text, second->text,
                          tt_shapes_reach(a, b) < 1 ? "be given" : "have", least, most,
                          second->next->text);
    pair->value = tt_copula_parameter(a, b, pair->value);
    return TT_OK;
}

static tt_status factor(const reading *r, const tt_correlation *pairs, tt_place place,
                        const char *fault, tt_error *error)
{
    if (tt_copula_factor(r->copula, pairs, r->design->correlation_count))
        return TT_OK;
    tt_text names = {0};
    for (size_t i = 0; i < r->copula->count; i++) {
        const char *joint = i + 1 == r->copula->count ? " and " : ", ";
        tt_text_add(&names, "%s%s", i ? joint : "", name_of(r, r->copula->inputs[i]));
    }
    const tt_status status =
        names.failed ? tt_fail_memory(error)
                     : tt_fail_at(error, place,
                                  "the correlations among %s %s is not positive semi-definite (a "
                                  "pair that is not listed has correlation 0)",
                                  names.data, fault);
    tt_text_free(&names);
    return status;
}

static tt_status read_all(reading *r, const tt_node *list, tt_error *error)
{
    size_t k = 0;
    for (const tt_node *item = list->first; item; item = item->next, k++) {
        TT_TRY(read_pair(r, item, &r->of_values[k], error));
        r->of_scores[k] = r->of_values[k];
        if (r->of_values[k].value != 0)
            TT_TRY(match_scores(r, item, &r->of_scores[k], error));
    }
    /* So that the draws do not depend on the order in which the pairs are written. */
    qsort(r->copula->inputs, r->copula->count, sizeof *r->copula->inputs, tt_compare_u64);
    TT_TRY(factor(r, r->of_values, list->place, "are impossible together: their matrix", error));
    return factor(r, r->of_scores, list->place,
                  "are too strong for a Gaussian copula of their distributions: its matrix", error);
}

tt_status tt_draft_correlations(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *list = tt_draft_key(draft, "correlations");
    if (!tt_is_given(list))
        return TT_OK;
    if (list->kind != TT_NODE_LIST)
        return tt_fail_at(error, list->place, "correlations must be a list, as in [[a, b, 0.5]]");
    const size_t count = tt_node_count(list);
    if (count == 0)
        return TT_OK;
    tt_arena *arena = &design->arena;
    reading r = {design, tt_arena_alloc(arena, count, sizeof *r.of_values),
                 tt_arena_alloc(arena, count, sizeof *r.of_scores),
                 tt_arena_alloc(arena, 1, sizeof *r.copula),
                 tt_arena_alloc(arena, TT_MOST_CORRELATED, sizeof *r.shapes)};
    if (!r.of_values || !r.of_scores || !r.copula || !r.shapes)
        return tt_fail_memory(error);
    design->correlations = r.of_values;
    design->correlation_count = count;
    TT_TRY(read_all(&r, list, error));
    design->copula = r.copula->count > 0 ? r.copula : NULL;
    return TT_OK;
}
