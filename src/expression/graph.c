#include "expression/graph.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 16,
    ID_MASK = (1 << 20) - 1
};

_Static_assert((int)TT_MOST_VERTICES <= (int)ID_MASK, "a slot must hold any id");

static uint64_t bits_of(double number)
{
    uint64_t pattern = 0;
    memcpy(&pattern, &number, sizeof pattern);
    return pattern;
}

static bool same(const tt_vertex *a, const tt_vertex *b)
{
    return a->kind == b->kind && a->operation == b->operation && a->index == b->index &&
           bits_of(a->number) == bits_of(b->number) &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0;
}

static uint64_t hash(const tt_vertex *v)
{
    const uint64_t words[] = {v->kind,        v->operation,   v->index,          v->operands[0],
                              v->operands[1], v->operands[2], bits_of(v->number)};
    uint64_t mixed = 0;
    for (size_t i = 0; i < TT_COUNT(words); i++) {
        mixed = (mixed ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
        mixed ^= mixed >> 32;
    }
    return mixed;
}

/* Finds the vertex, or enters it as `fresh`. A slot's spare bits hold part of the hash, since in a
 * large graph each look at another vertex is a trip to memory. */
static tt_id find_or_enter(tt_graph *graph, const tt_vertex *vertex, tt_id fresh)
{
    const size_t last = 2 * graph->capacity - 1;
    const uint64_t mixed = hash(vertex);
    const uint32_t mark = (uint32_t)(mixed >> 32) & ~(uint32_t)ID_MASK;
    size_t at = mixed & last;
    for (; graph->slots[at]; at = (at + 1) & last) {
        const uint32_t held = graph->slots[at] ^ mark;
        if (held <= ID_MASK && same(&graph->vertices[held - 1], vertex))
            return held - 1;
    }
    graph->slots[at] = mark | (fresh + 1);
    return fresh;
}

static bool grow(tt_graph *graph)
{
    const size_t capacity = graph->capacity ? 2 * graph->capacity : FIRST_CAPACITY;
    tt_vertex *vertices = realloc(graph->vertices, capacity * sizeof *vertices);
    graph->vertices = vertices ? vertices : graph->vertices;
    tt_id *slots = vertices ? calloc(2 * capacity, sizeof *slots) : NULL;
    if (!slots) {
        graph->out_of_memory = true;
        return false;
    }
    free(graph->slots);
    graph->slots = slots;
    graph->capacity = capacity;
    if (graph->count == 0) {
        vertices[TT_ZERO] = (tt_vertex){.number = 0};
        vertices[TT_ONE] = (tt_vertex){.number = 1};
        graph->count = 2;
    }
    for (tt_id id = 0; id < graph->count; id++)
        find_or_enter(graph, &vertices[id], id);
    return true;
}

static tt_id intern(tt_graph *graph, tt_vertex vertex)
{
    graph->too_large |= graph->count >= TT_MOST_VERTICES;
    if (graph->too_large || (graph->count == graph->capacity && !grow(graph)))
        return TT_ZERO;
    const tt_id id = find_or_enter(graph, &vertex, (tt_id)graph->count);
    if (id == graph->count)
        graph->vertices[graph->count++] = vertex;
    return id;
}

tt_status tt_graph_check(const tt_graph *graph, tt_place place, tt_error *error)
{
    if (graph->too_large)
        return tt_fail_at(error, place,
                          "with its derivatives this is beyond the limit of a million nodes");
    return graph->out_of_memory ? tt_fail_memory(error) : TT_OK;
}

void tt_graph_free(tt_graph *graph)
{
    free(graph->vertices);
    free(graph->slots);
    *graph = (tt_graph){0};
}

tt_id tt_number(tt_graph *graph, double number)
{
    /* Most products ask for 1, and it needs no search. */
    if (number == 1)
        return TT_ONE;
    return intern(graph, (tt_vertex){.number = number == 0 ? 0 : number});
}

static uint64_t uses_of(tt_vertex_kind kind, size_t index)
{
    switch (kind) {
    case TT_POSITION:
        return UINT64_C(1) << (index % TT_BITS_OF_USES);
    case TT_VELOCITY:
        return UINT64_C(1) << (TT_BITS_OF_USES + index % TT_BITS_OF_USES);
    case TT_TIME:
        return TT_USES_TIME;
    case TT_INPUT:
    case TT_DISCRETE:
        return TT_USES_INPUTS;
    default:
        return TT_USES_ARGUMENTS;
    }
}

tt_id tt_symbol(tt_graph *graph, tt_vertex_kind kind, size_t index)
{
    return intern(
        graph, (tt_vertex){.kind = kind, .index = (uint32_t)index, .uses = uses_of(kind, index)});
}

tt_id tt_graph_add(tt_graph *graph, tt_operation operation, tt_id a, tt_id b, tt_id c)
{
    const uint64_t uses = tt_graph_at(graph, a).uses | tt_graph_at(graph, b).uses |
                          tt_graph_at(graph, c).uses | (operation == TT_CURVE ? TT_USES_INPUTS : 0);
    return intern(graph, (tt_vertex){TT_OPERATION, operation, {a, b, c}, .uses = uses});
}

void *tt_graph_table(tt_graph *graph, size_t item_size)
{
    void *table = graph->count > 0 || grow(graph) ? calloc(graph->count, item_size) : NULL;
    graph->out_of_memory |= !table;
    return table;
}

uint32_t *tt_graph_count_uses(tt_graph *graph, const tt_id *roots, size_t count, const bool *known)
{
    uint32_t *uses = tt_graph_table(graph, sizeof *uses);
    if (!uses)
        return NULL;
    for (size_t i = 0; i < count; i++)
        uses[roots[i]]++;
    for (size_t id = graph->too_large ? 0 : graph->count; id-- > 0;)
        if (uses[id] > 0 && !(known && known[id]))
            for (size_t i = 0; i < tt_operand_count(graph->vertices[id]); i++)
                uses[graph->vertices[id].operands[i]]++;
    return uses;
}

void tt_graph_evaluate(const tt_graph *graph, double *values)
{
    for (size_t id = 0; id < graph->count; id++) {
        const tt_vertex *v = &graph->vertices[id];
        if (v->kind == TT_NUMBER)
            values[id] = v->number;
        else if (v->kind == TT_OPERATION)
            values[id] = tt_operation_apply(
                v->operation,
                (double[]){values[v->operands[0]], values[v->operands[1]], values[v->operands[2]]},
                graph->curves);
    }
}
