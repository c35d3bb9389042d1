#include "codegen/emit.h"

#include "support/sizes.h"

#include <stdlib.h>

enum {
    TOP_BIT = 63
};

typedef struct assembly {
    const tt_graph *graph;
    const uint32_t *needed;
    int *registers; /* of each vertex */
    tt_program *program;
} assembly;

static tt_instruction load_number(double number)
{
    const union {
        double number;
        uint64_t bits;
    } in_double = {number};
    const union {
        float number;
        uint32_t bits;
    } in_single = {(float)number};
    return (tt_instruction){TT_LOAD_NUMBER, .number = {in_double.bits, in_single.bits}};
}

static tt_instruction instruction_for(const assembly *a, tt_vertex v)
{
    const int *r = a->registers;
    switch (v.kind) {
    case TT_NUMBER:
        return load_number(v.number);
    case TT_OPERATION:
        return (tt_instruction){(int)v.operation,
                                .operands = {r[v.operands[0]], r[v.operands[1]], r[v.operands[2]]}};
    case TT_TIME:
        return (tt_instruction){.operation = TT_LOAD_TIME};
    case TT_INPUT:
        return (tt_instruction){TT_LOAD_INPUT, .operands = {(int)v.index}};
    default:
        a->program->wanted |= (uint64_t)1 << tt_least(v.index, TOP_BIT);
        return (tt_instruction){TT_LOAD_QUANTITY, .operands = {(int)v.index}};
    }
}

/* One of the four sections of kernels/program.h. Returns where it ends. */
static int add_section(const assembly *a, int end, bool varying, bool operations)
{
    for (tt_id id = 0; id < a->graph->count; id++) {
        const tt_vertex v = tt_graph_at(a->graph, id);
        if (!a->needed[id] || tt_varies(a->graph, id) != varying ||
            (v.kind == TT_OPERATION) != operations)
            continue;
        if (end < TT_MOST_INSTRUCTIONS)
            a->program->instructions[end] = instruction_for(a, v);
        a->registers[id] = end++;
    }
    return end;
}

void tt_emit_program(tt_graph *g, const tt_id *roots, size_t count, tt_program *program)
{
    uint32_t *needed = tt_graph_count_uses(g, roots, count, NULL);
    const assembly a = {g, needed, tt_graph_table(g, sizeof(int)), program};
    if (a.needed && a.registers) {
        program->given_end = add_section(&a, 0, false, false);
        program->constant_end = add_section(&a, program->given_end, false, true);
        program->load_end = add_section(&a, program->constant_end, true, false);
        program->end = add_section(&a, program->load_end, true, true);
        for (size_t k = 0; k < count; k++)
            program->signals[k].source = a.registers[roots[k]];
    }
    free(needed);
    free(a.registers);
}
