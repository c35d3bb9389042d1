#include "expression/rewrite.h"

#include "expression/algebra.h"
#include "expression/curves.h"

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

/* The table has each symbol's value plus one. */
static tt_id replace(tt_graph *g, tt_id id, const tt_id *operands, void *table)
{
    const tt_id value = ((const tt_id *)table)[id];
    return value > 0 ? value - 1 : tt_rebuild(g, id, operands);
}

void tt_substitute(tt_graph *g, tt_id *roots, size_t count, tt_substitution with)
{
    tt_id *table = tt_graph_table(g, sizeof *table);
    if (!table)
        return;
    for (size_t i = with.count; i-- > 0;)
        table[with.symbols[i]] = 1 + (with.values ? with.values[i] : TT_ZERO);
    tt_rewrite(g, roots, count, replace, table);
    free(table);
}

bool tt_reads(tt_graph *g, const tt_id *roots, size_t count, const tt_id *symbols,
              size_t symbol_count)
{
    if (!(tt_uses(g, roots, count) & tt_uses(g, symbols, symbol_count)))
        return false;
    uint32_t *needed = tt_graph_count_uses(g, roots, count, NULL);
    bool found = false;
    for (size_t i = 0; needed && i < symbol_count; i++)
        found |= needed[symbols[i]] > 0;
    free(needed);
    return found;
}

bool tt_reads_kind(tt_graph *g, tt_id root, tt_vertex_kind kind)
{
    uint32_t *needed = tt_graph_count_uses(g, &root, 1, NULL);
    bool found = false;
    for (tt_id id = 0; needed && id <= root; id++)
        found |= needed[id] && tt_graph_at(g, id).kind == kind;
    free(needed);
    return found;
}

static tt_id size_of_terms(tt_graph *g, tt_id id, const tt_id *sizes, void *context)
{
    (void)context;
    const tt_vertex v = tt_graph_at(g, id);
    if (tt_is(g, id, TT_NEGATE))
        return sizes[0];
    if (v.kind != TT_OPERATION || !tt_varies(g, id))
        return tt_unary(g, TT_ABS, id);
    switch (v.operation) {
    case TT_ADD:
    case TT_MULTIPLY:
        return tt_rebuild(g, id, sizes);
    case TT_ABS:
    case TT_MOD:
        return sizes[0];
    case TT_IF:
        return tt_if(g, v.operands[0], sizes[1], sizes[2]);
    case TT_MIN:
    case TT_MAX:
        return tt_if(g, tt_binary(g, TT_EQUAL, id, v.operands[0]), sizes[0], sizes[1]);
    default:
        return tt_unary(g, TT_ABS, id);
    }
}

void tt_size_terms(tt_graph *g, tt_id *roots, size_t count)
{
    tt_rewrite(g, roots, count, size_of_terms, NULL);
}

static bool rounds_down(const tt_graph *g, tt_vertex v, uint64_t uses)
{
    (void)g;
    return (v.operation == TT_ROUND_DOWN || v.operation == TT_MOD) && (v.uses & uses);
}

/* Any value can be a condition, and is then compared with 0. A curve's slope may jump at a knot. */
static bool jumps(const tt_graph *g, tt_vertex v, uint64_t uses)
{
    if (v.operation == TT_IF)
        return tt_graph_at(g, v.operands[0]).uses & uses;
    if (v.operation == TT_CURVE)
        return (v.uses & uses) && tt_curve_code(g, v) % TT_CURVE_IS_CUBIC != TT_CURVE_VALUE;
    return rounds_down(g, v, uses) || (tt_gives_truth(v.operation) && (v.uses & uses));
}

static bool switches(const tt_graph *g, tt_vertex v, uint64_t uses)
{
    const bool has_branches = v.operation == TT_ABS || v.operation == TT_MIN ||
                              v.operation == TT_MAX || v.operation == TT_ATAN2 ||
                              v.operation == TT_CURVE;
    return has_branches ? v.uses & uses : jumps(g, v, uses);
}

static bool has_a_domain(const tt_graph *g, tt_vertex v, uint64_t uses)
{
    const tt_vertex second = tt_graph_at(g, v.operands[1]);
    switch (v.operation) {
    case TT_POWER:
        return (tt_graph_at(g, v.operands[0]).uses & uses) &&
               !(second.kind == TT_NUMBER && second.number == floor(second.number));
    case TT_ASIN:
    case TT_ACOS:
    case TT_LOG:
    case TT_LOG10:
    case TT_SQRT:
        return v.uses & uses;
    default:
        return false;
    }
}

/* A root is a corner where it is a norm, and an inverse sine or cosine where it is of an angle. */
static bool jumps_or_kinks(const tt_graph *g, tt_vertex v, uint64_t uses)
{
    return has_a_domain(g, v, uses) || switches(g, v, uses);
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

bool tt_has_floor(tt_graph *g, const tt_id *roots, size_t count)
{
    return any_operation(g, roots, count, ~TT_USES_INPUTS, rounds_down);
}

bool tt_can_leave_domain(tt_graph *g, const tt_id *roots, size_t count)
{
    return any_operation(g, roots, count, ~TT_USES_INPUTS, has_a_domain);
}

bool tt_is_smooth(tt_graph *g, const tt_id *roots, size_t count)
{
    return !any_operation(g, roots, count, ~TT_USES_INPUTS, jumps_or_kinks);
}
