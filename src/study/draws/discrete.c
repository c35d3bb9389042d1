#include "study/draws/discrete.h"

#include "study/draws/distribution.h"
#include "study/fields.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_OUTCOMES = 10000
};

static int by_value(const void *left, const void *right)
{
    const tt_outcome *a = left;
    const tt_outcome *b = right;
    return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                                : (a->weight > b->weight) - (a->weight < b->weight);
}

/* Keeps only those that can occur. */
static tt_status read_lists(const tt_node *list, const tt_node *weights, tt_outcome *outcomes,
                            size_t *count, tt_error *error)
{
    const tt_node *weight = weights ? weights->first : NULL;
    TT_EACH_ITEM (item, list) {
        tt_outcome outcome = {.weight = 1};
        TT_TRY(tt_read_number(item, "a discrete value", &outcome.value, error));
        outcome.value += 0.0; /* so that -0 sorts with 0 */
        if (weight) {
            TT_TRY(tt_read_number(weight, "a weight", &outcome.weight, error));
            if (outcome.weight < 0)
                return tt_fail_at(error, weight->place, "a weight must not be negative");
            weight = weight->next;
        }
        if (outcome.weight > 0)
            outcomes[(*count)++] = outcome;
    }
    return TT_OK;
}

/* Returns the sum of the weights. */
static double find_shares(tt_outcome *outcomes, size_t count, tt_draw *draw)
{
    double total = 0;
    for (size_t i = 0; i < count; i++)
        outcomes[i].share = total += outcomes[i].weight;
    double shift = 0;
    for (size_t i = 0; i < count; i++) {
        outcomes[i].share /= total;
        shift += outcomes[i].weight / total * (outcomes[i].value - outcomes[0].value);
    }
    double variance = 0;
    for (size_t i = 0; i < count; i++) {
        const double offset = outcomes[i].value - outcomes[0].value - shift;
        variance += outcomes[i].weight / total * offset * offset;
    }
    draw->parameters[0] = outcomes[0].value + shift;
    draw->parameters[1] = sqrt(variance);
    return total;
}

tt_status tt_outcomes_read(const tt_node *mapping, tt_arena *arena, tt_value *value,
                           tt_error *error)
{
    static const char *const keys[] = {"discrete", "weights", NULL};
    const tt_node *list = tt_node_find(mapping, "discrete");
    const tt_node *weights = tt_node_find(mapping, "weights");
    TT_TRY(tt_check_keys(mapping, mapping->key, keys, error));
    const size_t listed = list->kind == TT_NODE_LIST ? tt_node_count(list) : 0;
    if (listed == 0 || listed > MOST_OUTCOMES)
        return tt_fail_at(error, list->place,
                          "expected a list of 1 to %d values, as in discrete: [0, 1]",
                          MOST_OUTCOMES);
    if (weights && (weights->kind != TT_NODE_LIST || tt_node_count(weights) != listed))
        return tt_fail_at(error, weights->place,
                          "expected a list of %zu weights, one for each value of %s", listed,
                          mapping->key);
    tt_outcome *outcomes = tt_arena_alloc(arena, listed, sizeof *outcomes);
    if (!outcomes)
        return tt_fail_memory(error);
    size_t count = 0;
    TT_TRY(read_lists(list, weights, outcomes, &count, error));
    if (count == 0)
        return tt_fail_at(error, mapping->place, "the weights of %s are all 0", mapping->key);
    qsort(outcomes, count, sizeof *outcomes, by_value);
    value->outcomes = outcomes;
    value->outcome_count = count;
    value->draw = (tt_draw){.family = TT_LISTED, .stream = tt_draw_stream(mapping->key)};
    if (!isfinite(find_shares(outcomes, count, &value->draw) + value->draw.parameters[1]))
        return tt_fail_at(error, mapping->place, "the values or weights of %s are too large",
                          mapping->key);
    return TT_OK;
}

void tt_outcomes_pick(const tt_value *value, size_t count, double *x)
{
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        for (size_t last = value->outcome_count - 1; first < last;) {
            const size_t middle = first + (last - first) / 2;
            if (x[i] < value->outcomes[middle].share)
                last = middle;
            else
                first = middle + 1;
        }
        x[i] = value->outcomes[first].value;
    }
}
