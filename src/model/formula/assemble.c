/* Lays the graph out as instructions, in the four runs of kernels/program.h. */
#include "codegen/lower.h"
#include "model/formula/formula.h"
#include "model/lagrangian/lagrangian.h"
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

/* Answers where the run ends. Past the limit it only counts. */
static int add_run(const assembly *a, int end, bool varying, bool operations)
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

/* Only a smooth quantity is plain: a parabola through a jump or a kink overshoots it. */
static void add_signals(const assembly *a, const tt_formulas *formulas, const bool *smooth)
{
    tt_program *program = a->program;
    program->record_count = (int)formulas->record_count;
    program->margin_end = (int)(formulas->signal_count - formulas->gate_count);
    program->signal_count = (int)formulas->signal_count;
    program->plain = formulas->record_count == formulas->signal_count;
    for (size_t k = 0; k < formulas->signal_count; k++) {
        const tt_id id = formulas->signals[k];
        tt_signal *signal = &program->signals[k];
        signal->source = a->registers[id];
        if (k >= formulas->record_count)
            continue;
        signal->kind = (int)formulas->kinds[k];
        const tt_vertex v = tt_graph_at(a->graph, id);
        signal->plain = v.kind == TT_ARGUMENT && smooth[v.index];
        program->plain &= signal->plain;
        if (signal->kind == TT_RECORD_MIN || signal->kind == TT_RECORD_MAX)
            signal->berth = program->berth_count++;
    }
}

tt_status tt_formulas_assemble(tt_formulas *formulas, tt_place place, tt_program *program,
                               tt_error *error)
{
    const tt_model *model = formulas->model;
    bool *smooth = tt_arena_alloc(&formulas->scope.arena, model->quantity_count, sizeof *smooth);
    if (!smooth)
        return tt_fail_memory(error);
    if (model->lagrangian && formulas->record_count > 0)
        TT_TRY(tt_lagrangian_find_smooth(model->lagrangian, smooth, error));

    tt_graph *g = &formulas->graph;
    tt_lower(g, formulas->signals, formulas->signal_count);
    uint32_t *needed = tt_graph_count_uses(g, formulas->signals, formulas->signal_count, NULL);
    const assembly a = {g, needed, tt_graph_table(g, sizeof(int)), program};
    if (a.needed && a.registers) {
        program->given_end = add_run(&a, 0, false, false);
        program->constant_end = add_run(&a, program->given_end, false, true);
        program->load_end = add_run(&a, program->constant_end, true, false);
        program->end = add_run(&a, program->load_end, true, true);
        add_signals(&a, formulas, smooth);
    }
    free(needed);
    free(a.registers);
    TT_TRY(tt_graph_check(g, place, error));
    if (program->end > TT_MOST_INSTRUCTIONS)
        return tt_fail_at(error, place,
                          "record and stop need %d operations, beyond the limit of %d; put the "
                          "long expression under 'observe' in a model file",
                          program->end, TT_MOST_INSTRUCTIONS);
    return TT_OK;
}
