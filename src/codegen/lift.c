#include "codegen/lift.h"

#include "codegen/emit.h"
#include "expression/algebra.h"
#include "kernels/curve_layout.h"

#include <stdlib.h>

#define AT_A_POINT "const lanes *c, int i, const real *at"

typedef struct writer {
    tt_graph *g;
    tt_point_layout point;
    tt_lvalue *lvalues;
    tt_id *constants;
    tt_id *placed;
    uint32_t *anchors; /* as tt_function has them */
    size_t constant_count, placed_count, most_kept;
    size_t address_parts; /* that come before the constants */
    char curves[80];      /* how the functions that are being written find those */
} writer;

/* Marks what is constant for a member, and is used by a result or by something that varies. */
static void mark_constants(tt_graph *g, const tt_model_function *f, bool *marks)
{
    uint32_t *needed = tt_graph_count_uses(g, f->results, f->count, NULL);
    for (size_t i = 0; i < f->count; i++)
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
static void mark_placed(tt_graph *g, const tt_model_function *f, bool *marks)
{
    uint32_t *needed = tt_graph_count_uses(g, f->results, f->count, NULL);
    for (tt_id id = 0; needed && id < g->count; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        const bool costly = v.operation == TT_POWER || v.operation == TT_SMALL_POWER ||
                            v.operation == TT_INVERSE_ROOT || v.operation == TT_LOG10 ||
                            v.operation == TT_CURVE ||
                            (v.operation >= TT_SIN && v.operation <= TT_SQRT);
        marks[id] |= needed[id] && v.kind == TT_OPERATION && costly && tt_varies(g, id) &&
                     !(v.uses & (TT_USES_VELOCITIES | TT_USES_ARGUMENTS));
        if (marks[id] && tt_varies(g, id) && tt_is(g, id, TT_SIN))
            marks[v.operands[0]] |= tt_graph_at(g, v.operands[0]).kind == TT_OPERATION;
    }
    free(needed);
}

static void lift(writer *w, const tt_model_function *functions, size_t count, bool *marks)
{
    for (size_t i = 0; i < count; i++)
        if (functions[i].kind != TT_FROM_INPUTS)
            mark_constants(w->g, &functions[i], marks);
    for (size_t i = 0; i < count; i++)
        if (functions[i].kind == TT_IN_A_STEP)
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

static tt_lvalue lvalue_of_symbol(tt_vertex v, tt_point_layout point)
{
    switch (v.kind) {
    case TT_INPUT:
        return (tt_lvalue){"given[", "]", v.index};
    case TT_DISCRETE:
        return (tt_lvalue){"given[", "]", point.inputs + v.index};
    case TT_POSITION:
        return (tt_lvalue){"at[", "]", v.index};
    case TT_TIME:
        return (tt_lvalue){"at[", "]", point.positions};
    case TT_VELOCITY:
        return (tt_lvalue){"v[", "]", v.index};
    case TT_ARGUMENT:
        return (tt_lvalue){"arguments[", "]", v.index};
    default:
        return (tt_lvalue){0};
    }
}

static void emit(writer *w, tt_function function, tt_text *source)
{
    function.lvalues = w->lvalues;
    function.curves = w->curves;
    function.arguments = w->point.positions > TT_MOST_UNROLLED ? function.arguments : NULL;
    const size_t kept = tt_emit(w->g, &function, source);
    w->most_kept = kept > w->most_kept ? kept : w->most_kept;
}

static void write_function(writer *w, const tt_model_function *f, tt_text *source)
{
    const bool from_inputs = f->kind == TT_FROM_INPUTS;
    char head[160], arguments[64];
    snprintf(head, sizeof head, "%s(%s, %sreal *out)", f->name,
             from_inputs ? "const real *given" : AT_A_POINT ", const real *v",
             f->takes_arguments ? "const real *arguments, " : "");
    snprintf(arguments, sizeof arguments, "%s, %sout", from_inputs ? "given" : "c, i, at, v",
             f->takes_arguments ? "arguments, " : "");
    emit(w, (tt_function){head, NULL, f->results, f->count, .arguments = arguments}, source);
}

static void write_place(writer *w, tt_text *source)
{
    const size_t first = w->point.positions + 1;
    for (tt_id id = 0; id < w->g->count; id++)
        if (tt_graph_at(w->g, id).kind == TT_POSITION)
            w->anchors[id] = tt_graph_at(w->g, id).index + 1;
    for (size_t i = 0; i < w->placed_count; i++)
        w->anchors[w->placed[i]] = (uint32_t)(first + i + 1);
    emit(w,
         (tt_function){"model_place(" AT_A_POINT ", anchor *by, real *out)", NULL, w->placed,
                       w->placed_count, w->anchors, .arguments = "c, i, at, by, out"},
         source);
    for (size_t i = 0; i < w->placed_count; i++)
        w->lvalues[w->placed[i]] = (tt_lvalue){"at[", "]", first + i};
}

static void write_prepare(writer *w, tt_text *source)
{
    emit(w,
         (tt_function){w->address_parts ? "model_constants(const real *given, real *out)"
                                        : "model_prepare(const real *given, real *out)",
                       NULL, w->constants, w->constant_count, .checks_underflow = true,
                       .arguments = "given, out"},
         source);
    if (w->address_parts)
        tt_text_add(source,
                    "\nINLINE void model_prepare(const real *given, real *out)\n{\n"
                    "    for (int j = 0; j < TT_ADDRESS_PARTS; j++)\n"
                    "        out[j] = given[%zu + j];\n"
                    "    model_constants(given, out + TT_ADDRESS_PARTS);\n}\n",
                    w->point.inputs + w->point.discretes);
    for (size_t i = 0; i < w->constant_count && w->constants[i] != TT_ZERO; i++)
        w->lvalues[w->constants[i]] = (tt_lvalue){"c[", "][i]", w->address_parts + i};
}

/* Each function is given what those before it have computed. */
static void write_all(writer *w, const tt_model_function *functions, size_t count, tt_text *source)
{
    const size_t address = w->point.inputs + w->point.discretes;
    tt_text_add(source, "enum { CONSTANTS = %zu, PLACED = %zu, DISCRETES = %zu };\n",
                w->address_parts + w->constant_count, w->placed_count,
                w->point.discretes + w->address_parts);
    if (w->address_parts)
        tt_text_add(source, "#define HAS_CURVES\n#include \"kernels/curve.h\"\n");
    snprintf(w->curves, sizeof w->curves, "curves_at(given[%zu], given[%zu], given[%zu])", address,
             address + 1, address + 2);
    for (tt_id id = 0; id < w->g->count; id++)
        w->lvalues[id] = lvalue_of_symbol(tt_graph_at(w->g, id), w->point);
    for (size_t i = 0; i < count; i++)
        if (functions[i].kind == TT_FROM_INPUTS)
            write_function(w, &functions[i], source);
    write_prepare(w, source);

    snprintf(w->curves, sizeof w->curves, "curves_at(c[0][i], c[1][i], c[2][i])");
    write_place(w, source);
    for (size_t i = 0; i < count; i++)
        if (functions[i].kind != TT_FROM_INPUTS)
            write_function(w, &functions[i], source);
}

size_t tt_emit_model(tt_graph *g, tt_point_layout point, const tt_model_function *functions,
                     size_t count, tt_text *source)
{
    writer w = {g,
                point,
                .lvalues = tt_graph_table(g, sizeof(tt_lvalue)),
                .constants = tt_graph_table(g, sizeof(tt_id)),
                .placed = tt_graph_table(g, sizeof(tt_id)),
                .anchors = tt_graph_table(g, sizeof(uint32_t)),
                .address_parts = g->curves ? TT_ADDRESS_PARTS : 0};
    bool *marks = tt_graph_table(g, sizeof *marks);
    if (w.lvalues && w.constants && w.placed && w.anchors && marks && !g->too_large) {
        lift(&w, functions, count, marks);
        write_all(&w, functions, count, source);
    }
    free(marks);
    free(w.anchors);
    free(w.placed);
    free(w.constants);
    free(w.lvalues);
    return w.constant_count + w.placed_count + w.most_kept;
}
