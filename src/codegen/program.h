/* From expressions to a program's routines, both as instructions and as source. Each operation is
 * rounded on its own in both, so that they give the same bits. */
#ifndef TT_CODEGEN_PROGRAM_H
#define TT_CODEGEN_PROGRAM_H

#include "expression/graph.h"
#include "host/routines.h"
#include "support/arena.h"

/* A routine reads all that it needs before it stores anything. */
typedef struct tt_store {
    int routine;
    int target; /* a register */
    tt_id value;
} tt_store;

/* Start from {0}, and free `items`. */
typedef struct tt_stores {
    tt_store *items;
    size_t count, capacity;
} tt_stores;

/* If memory runs out, the graph remembers. */
void tt_add_store(tt_graph *g, tt_stores *stores, int routine, int target, tt_id value);

/* The register that a symbol stands for. A TT_ARGUMENT's is its index. */
int tt_register_of(const tt_program *program, tt_vertex symbol);

/* Completes `routines`, whose program is laid out already, apart from the registers that this adds
 * for TT_PREPARE to fill, and for the address of the curves. */
tt_status tt_assemble(tt_graph *g, tt_stores *stores, tt_arena *arena, tt_routines *routines,
                      tt_error *error);

#endif
