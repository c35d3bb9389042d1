#include "expression/rewrite.h"

#include "expression/algebra.h"

#include <math.h>
#include <stdlib.h>

tt_id tt_rebuild(tt_graph *g, tt_id id, const tt_id *operands)
{
    const tt_vertex v = tt_graph_at(g, id);
    return v.kind == TT_OPERATION ? tt_apply(g, v.operation, operands[0], operands[1], operands[2])
                                  : id;
}

void tt_rewrite(tt_graph *g, tt_id *roots, size_t count, tt_rule *rule, void *context)
{
    uint32_t *needed = tt_graph_count_uses(g, roots, count, NULL);
    tt_id *images = tt_graph_table(g, sizeof *images);
    const size_t end = needed && images ? g->count : 0;
    for (tt_id id = 0; id < end; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        const tt_id operands[] = {images[v.operands[0]], images[v.operands[1]],
                                  images[v.operands[2]]};
        if (needed[id])
            images[id] = rule(g, id, operands, context);
    }
    for (size_t i = 0; i < count && end > 0; i++)
        roots[i] = images[roots[i]];
    free(needed);
    free(images);
}

static tt_id replace(tt_graph *g, tt_id id, const tt_id *operands, void *context)
{
    const tt_substitution *with = context;
    for (size_t i = 0; i < with->count; i++)
        if (with->symbols[i] == id)
            return with->values ? with->values[i] : TT_ZERO;
    return tt_rebuild(g, id, operands);
}

void tt_substitute(tt_graph *g, tt_id *roots, size_t count, tt_substitution with)
{
    tt_rewrite(g, roots, count, replace, &with);
}

/* Any value can be a condition, and is then compared with 0. */
static bool jumps(const tt_graph *g, tt_vertex v, uint64_t uses)
{
    if (v.operation == TT_IF)
        return tt_graph_at(g, v.operands[0]).uses & uses;
    return tt_gives_truth(v.operation) && (v.uses & uses);
}

static bool switches(const tt_graph *g, tt_vertex v, uint64_t uses)
{
    const bool has_branches = v.operation == TT_ABS || v.operation == TT_MIN ||
                              v.operation == TT_MAX || v.operation == TT_ATAN2;
    return has_branches ? v.uses & uses : jumps(g, v, uses);
}

/* A root is a corner where it is a norm, and an inverse sine or cosine where it is of an angle. */
static bool jumps_or_kinks(const tt_graph *g, tt_vertex v, uint64_t uses)
{
    const tt_vertex second = tt_graph_at(g, v.operands[1]);
    switch (v.operation) {
    case TT_POWER:
        return (tt_graph_at(g, v.operands[0]).uses & uses) &&
               !(second.kind == TT_NUMBER && second.number == floor(second.number));
    case TT_ASIN:
    case TT_ACOS:
    case TT_SQRT:
        return v.uses & uses;
    default:
        return switches(g, v, uses);
    }
}

static bool any_operation(tt_graph *g, const tt_id *roots, size_t count, uint64_t uses,
                          bool (*test)(const tt_graph *, tt_vertex, uint64_t))
{
    uint32_t *needed = tt_graph_count_uses(g, roots, count, NULL);
    bool found = false;
    for (tt_id id = 0; needed && id < g->count; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        found |= needed[id] && v.kind == TT_OPERATION && test(g, v, uses);
    }
    free(needed);
    return found;
}

bool tt_can_jump(tt_graph *g, const tt_id *roots, size_t count, uint64_t uses)
{
    return any_operation(g, roots, count, uses, jumps);
}

bool tt_has_switch(tt_graph *g, const tt_id *roots, size_t count)
{
    return any_operation(g, roots, count, ~TT_USES_INPUTS, switches);
}

bool tt_is_smooth(tt_graph *g, const tt_id *roots, size_t count)
{
    return !any_operation(g, roots, count, ~TT_USES_INPUTS, jumps_or_kinks);
}
