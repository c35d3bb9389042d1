/* Writing part of a graph as a program for the kernels' interpreter. */
#ifndef TT_CODEGEN_PROGRAM_H
#define TT_CODEGEN_PROGRAM_H

#include "expression/graph.h"
#include "kernels/program.h"

/* Fills in the instructions, and the register of a signal for each root. A TT_ARGUMENT is the
 * model's quantity of that index. Instructions past TT_MOST_INSTRUCTIONS are only counted. */
void tt_emit_program(tt_graph *g, const tt_id *roots, size_t count, tt_program *program);

#endif
