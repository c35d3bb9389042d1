/* Expressions as one graph, in which equal expressions are the same vertex.
 *
 * A vertex's operands have lower ids than it has, so every pass is a loop and none recurses. */
#ifndef TT_EXPRESSION_GRAPH_H
#define TT_EXPRESSION_GRAPH_H

#include "expression/operation.h"
#include "support/error.h"

#include <stdbool.h>

typedef uint32_t tt_id;

enum {
    TT_ZERO,
    TT_ONE
}; /* the ids of those numbers in every graph */

enum {
    TT_MOST_COORDINATES = 256,
    TT_BITS_OF_USES = 16, /* for the positions, and again for the velocities */
    TT_MOST_VERTICES = 1000000
};

typedef enum tt_vertex_kind {
    TT_NUMBER,
    TT_OPERATION,
    /* The rest are symbols, told apart by an index. */
    TT_INPUT,    /* one of the model's, which is constant for a member */
    TT_DISCRETE, /* which only an event or a switch changes, and so counts as an input */
    TT_POSITION, /* a coordinate */
    TT_VELOCITY,
    TT_TIME,
    TT_ARGUMENT, /* anything else that changes during a run */
} tt_vertex_kind;

/* What a vertex depends on: a bit for each position and velocity, and one for each other kind. In a
 * large model several share a bit, and only tt_reads tells them apart. */
#define TT_USES_POSITIONS UINT64_C(0xffff)
#define TT_USES_VELOCITIES (TT_USES_POSITIONS << TT_BITS_OF_USES)
#define TT_USES_TIME (UINT64_C(1) << 32)
#define TT_USES_ARGUMENTS (UINT64_C(1) << 33)
#define TT_USES_INPUTS (UINT64_C(1) << 34)

typedef struct tt_vertex {
    tt_vertex_kind kind;
    tt_operation operation;
    tt_id operands[TT_MOST_OPERANDS]; /* TT_ZERO where there is none */
    uint32_t index;
    double number;
    uint64_t uses;
} tt_vertex;

/* Start from {0}. Past the limit, or out of memory, new vertices are TT_ZERO; so callers check
 * once, at the end. Adding a vertex moves the array. */
typedef struct tt_graph {
    tt_vertex *vertices;
    size_t count, capacity;
    tt_id *slots; /* a hash table of twice the capacity, with ids plus one in its low bits */
    bool too_large, out_of_memory;
    const double
        *curves; /* as kernels/curve.h reads them; or NULL. They are not the graph's own. */
} tt_graph;

tt_status tt_graph_check(const tt_graph *graph, tt_place place, tt_error *error);
void tt_graph_free(tt_graph *graph);

static inline tt_vertex tt_graph_at(const tt_graph *graph, tt_id id)
{
    return id < graph->count ? graph->vertices[id] : (tt_vertex){.number = id == TT_ONE};
}

tt_id tt_number(tt_graph *graph, double number);
tt_id tt_symbol(tt_graph *graph, tt_vertex_kind kind, size_t index);

/* The operation just as it is given. algebra.h has the constructors that simplify. */
tt_id tt_graph_add(tt_graph *graph, tt_operation operation, tt_id a, tt_id b, tt_id c);

/* Whether it changes as a member moves. */
static inline bool tt_varies(const tt_graph *graph, tt_id id)
{
    return tt_graph_at(graph, id).uses & ~TT_USES_INPUTS;
}

/* All that some vertices depend on. */
static inline uint64_t tt_uses(const tt_graph *graph, const tt_id *ids, size_t count)
{
    uint64_t uses = 0;
    for (size_t i = 0; i < count; i++)
        uses |= tt_graph_at(graph, ids[i]).uses;
    return uses;
}

static inline size_t tt_operand_count(tt_vertex vertex)
{
    return vertex.kind == TT_OPERATION ? tt_operation_forms[vertex.operation].operands : 0;
}

/* Zeroed room for an item for each vertex that there is now, to free(). NULL if memory has run out,
 * which the graph then remembers. */
void *tt_graph_table(tt_graph *graph, size_t item_size);

/* A table of how often the roots, and the vertices that they need, use each vertex. The operands of
 * a vertex that is `known` are not needed; `known` may be NULL. In a graph past the limit only the
 * roots count, so that the passes on the way to its refusal have nothing to do. */
uint32_t *tt_graph_count_uses(tt_graph *graph, const tt_id *roots, size_t count, const bool *known);

/* Fills a table with every vertex's value, given those of the symbols. */
void tt_graph_evaluate(const tt_graph *graph, double *values);

#endif
