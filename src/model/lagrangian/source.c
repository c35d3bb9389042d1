/* A system's equations as kernel source, each value computed no more often than it changes. */
#include "model/expression/algebra.h"
#include "model/expression/emit.h"
#include "model/lagrangian/equations.h"

#include <stdlib.h>

#define GIVEN "const lanes *c, int i, const real *at"

typedef struct writer {
    tt_system *s;
    tt_graph *g;
    tt_cell *cells;
    tt_id *constants;  /* lifted out of the run */
    tt_id *placed;     /* lifted out of the iterations over velocities */
    uint32_t *anchors; /* as tt_function has them */
    size_t constant_count, placed_count;
} writer;

/* The functions that depend on the velocities. The first four make up a step. */
enum {
    FUNCTIONS = 6,
    STEP_FUNCTIONS = 4
};

static void list_functions(const writer *w, const tt_equations *e, tt_function *functions)
{
    const size_t n = w->s->n;
    const tt_function all[FUNCTIONS] = {
        {"model_forces(" GIVEN ", const real *v, real *out)", w->cells, e->forces, n, NULL, false},
        {"model_velocities(" GIVEN ", const real *v, const real *p, real *out)", w->cells,
         e->velocities, n, NULL, false},
        {"model_linearize(" GIVEN ", const real *v, const real *reach, real *out)", w->cells,
         e->linearized, 2 * n * (1 + n), NULL, false},
        {"model_power(" GIVEN ", const real *v, real *out)", w->cells, &e->power, 1, NULL, false},
        {"model_observe(" GIVEN ", const real *v, real *out)", w->cells, w->s->outputs,
         1 + w->s->text->observables.count, NULL, false},
        {"model_begin(" GIVEN ", const real *v, real *out)", w->cells, e->beginning, 2 + n, NULL,
         false},
    };
    for (size_t i = 0; i < FUNCTIONS; i++)
        functions[i] = all[i];
}

/* Marks what is constant for a member, and is used by a result or by something that varies. */
static void mark_constants(tt_graph *g, const tt_function *f, bool *marks)
{
    uint32_t *needed = tt_graph_count_uses(g, f->results, f->result_count, NULL);
    for (size_t i = 0; i < f->result_count; i++)
        marks[f->results[i]] |= tt_graph_at(g, f->results[i]).uses == TT_USES_INPUTS;
    for (tt_id id = 0; needed && id < g->count; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        for (size_t i = 0; needed[id] && tt_varies(g, id) && i < tt_operand_count(v); i++)
            marks[v.operands[i]] |= tt_graph_at(g, v.operands[i]).uses == TT_USES_INPUTS;
    }
    free(needed);
}

/* Marks the costly functions of position and time, and their angles. Other arithmetic is cheaper to
 * redo than to keep. */
static void mark_placed(tt_graph *g, const tt_function *f, bool *marks)
{
    uint32_t *needed = tt_graph_count_uses(g, f->results, f->result_count, NULL);
    for (tt_id id = 0; needed && id < g->count; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        const bool costly =
            v.operation == TT_POWER || (v.operation >= TT_SIN && v.operation <= TT_SQRT);
        marks[id] |= needed[id] && v.kind == TT_OPERATION && costly && tt_varies(g, id) &&
                     !(v.uses & (TT_USES_VELOCITIES | TT_USES_ARGUMENTS));
        if (marks[id] && tt_varies(g, id) && tt_is(g, id, TT_SIN))
            marks[v.operands[0]] |= tt_graph_at(g, v.operands[0]).kind == TT_OPERATION;
    }
    free(needed);
}

static void lift(writer *w, const tt_function *functions, bool *marks)
{
    for (size_t i = 0; i < FUNCTIONS; i++)
        mark_constants(w->g, &functions[i], marks);
    for (size_t i = 0; i < STEP_FUNCTIONS; i++)
        mark_placed(w->g, &functions[i], marks);
    for (tt_id id = 0; id < w->g->count; id++) {
        if (marks[id] && tt_varies(w->g, id))
            w->placed[w->placed_count++] = id;
        else if (marks[id])
            w->constants[w->constant_count++] = id;
    }
    if (w->constant_count == 0)
        w->constants[w->constant_count++] = TT_ZERO; /* C has no empty array */
}

static tt_cell cell_of_symbol(tt_vertex v, size_t n)
{
    switch (v.kind) {
    case TT_INPUT:
        return (tt_cell){"given[", "]", v.index};
    case TT_POSITION:
        return (tt_cell){"at[", "]", v.index};
    case TT_TIME:
        return (tt_cell){"at[", "]", n};
    case TT_VELOCITY:
        return (tt_cell){"v[", "]", v.index};
    case TT_ARGUMENT:
        return v.index == TT_REACH ? (tt_cell){"reach[", "]", 0} : (tt_cell){"p[", "]", v.index};
    default:
        return (tt_cell){0};
    }
}

/* Each function is given what those before it have computed. */
static void write_functions(writer *w, const tt_function *functions, tt_text *source)
{
    const size_t n = w->s->n;
    for (tt_id id = 0; id < w->g->count; id++)
        w->cells[id] = cell_of_symbol(tt_graph_at(w->g, id), n);
    for (size_t i = 0; i < n; i++)
        w->anchors[w->s->positions[i]] = (uint32_t)(i + 1);
    for (size_t i = 0; i < w->placed_count; i++)
        w->anchors[w->placed[i]] = (uint32_t)(n + 1 + i + 1);
    tt_emit(w->g,
            &(tt_function){"model_prepare(const real *given, real *out)", w->cells, w->constants,
                           w->constant_count, NULL, true},
            source);

    for (size_t i = 0; i < w->constant_count && w->constants[i] != TT_ZERO; i++)
        w->cells[w->constants[i]] = (tt_cell){"c[", "][i]", i};
    tt_emit(w->g,
            &(tt_function){"model_place(" GIVEN ", bool anchored, const real *anchor, real *out)",
                           w->cells, w->placed, w->placed_count, w->anchors, false},
            source);

    for (size_t i = 0; i < w->placed_count; i++)
        w->cells[w->placed[i]] = (tt_cell){"at[", "]", n + 1 + i};
    for (size_t i = 0; i < FUNCTIONS; i++)
        tt_emit(w->g, &functions[i], source);
}

static void write_facts(const writer *w, const tt_equations *e, tt_text *source)
{
    tt_text_add(source, "#include \"kernels/lagrangian/model.h\"\n\n#define COORDINATES %zu\n\n",
                w->s->n);
    tt_text_add(source,
                "enum {\n    PARAMETERS = %zu,\n    OBSERVABLES = %zu,\n    CONSTANTS = %zu,\n    "
                "PLACED = %zu,\n",
                w->s->text->parameters.count, w->s->text->observables.count, w->constant_count,
                w->placed_count);
    tt_text_add(source, "    STEADY = %u,\n", e->steady);
    tt_text_add(source, "    JUMPS_IN_TIME = %d,\n", e->jumps_in_time);
    tt_text_add(source, "    QUADRATIC = %d,\n    HAS_POWER = %d,\n    CYCLIC = %u\n};\n",
                e->quadratic, e->power != TT_ZERO, e->cyclic);
}

tt_status tt_system_write(tt_system *s, tt_text *source, bool *explicit_leapfrog, tt_error *error)
{
    tt_graph *g = &s->graph;
    tt_equations e;
    tt_equations_derive(s, &e);
    *explicit_leapfrog = e.explicit_leapfrog;

    writer w = {s,
                g,
                .cells = tt_graph_table(g, sizeof(tt_cell)),
                .constants = tt_graph_table(g, sizeof(tt_id)),
                .placed = tt_graph_table(g, sizeof(tt_id)),
                .anchors = tt_graph_table(g, sizeof(uint32_t))};
    bool *marks = tt_graph_table(g, sizeof *marks);
    if (w.cells && w.constants && w.placed && w.anchors && marks && !g->too_large) {
        tt_function functions[FUNCTIONS];
        list_functions(&w, &e, functions);
        lift(&w, functions, marks);
        write_facts(&w, &e, source);
        write_functions(&w, functions, source);
    }
    free(marks);
    free(w.anchors);
    free(w.placed);
    free(w.constants);
    free(w.cells);
    TT_TRY(tt_graph_check(g, s->text->place, error));
    return source->failed ? tt_fail_memory(error) : TT_OK;
}
