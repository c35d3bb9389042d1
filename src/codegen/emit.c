#include "codegen/emit.h"

#include "expression/algebra.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Inlining a larger function at each of its calls costs much time to compile, and gains little. */
enum {
    MOST_INLINED_STATEMENTS = 160,
    /* A compiler takes more than linear time over a function that is much longer. */
    STATEMENTS_IN_A_PART = 128
};

typedef struct emitter {
    tt_graph *g;
    const tt_function *function;
    uint32_t *uses;
    bool *fused;     /* products that are written inside a sum */
    bool *negated;   /* whether the negative is needed */
    tt_id *partners; /* of a sine, the cosine of its angle if that is needed too; and the reverse */
    tt_text code;
    size_t statements;

    /* Where it is written in parts. Both tables count from 1. */
    uint32_t *parts; /* that computes each vertex */
    uint32_t *slots; /* in `kept`, of those that a later part uses */
    uint32_t part, slot_count;
} emitter;

static bool is_given(const emitter *e, tt_id id)
{
    return e->function->lvalues[id].before != NULL;
}

static bool computes(const emitter *e, tt_id id, tt_operation operation)
{
    return e->uses[id] > 0 && !is_given(e, id) && tt_is(e->g, id, operation);
}

static void add_number(tt_text *text, double number)
{
    const double size = fabs(number);
    if (isnan(number))
        tt_text_add(text, "NOT_A_NUMBER");
    else if (isinf(number))
        tt_text_add(text, "splat(%sINFINITY)", number < 0 ? "-" : "");
    else if (size == 0 || (size >= (double)FLT_MIN && size <= (double)FLT_MAX))
        tt_text_add(text, "K(%a)", number);
    else
        tt_text_add(text, "BY_PRECISION(K(%a), NOT_A_NUMBER)", number);
}

static void add_variable(emitter *e, tt_id id)
{
    if (!e->parts || e->parts[id] == e->part) {
        tt_text_add(&e->code, "x%u", id);
        return;
    }
    if (e->slots[id] == 0)
        e->slots[id] = ++e->slot_count;
    tt_text_add(&e->code, "kept[%u]", e->slots[id] - 1);
}

static void add_value(emitter *e, const char *before, tt_id id)
{
    tt_text_add(&e->code, "%s", before);
    const tt_lvalue lvalue = e->function->lvalues[id];
    if (lvalue.before)
        tt_text_add(&e->code, "%s%zu%s", lvalue.before, lvalue.index, lvalue.after);
    else if (tt_graph_at(e->g, id).kind == TT_NUMBER)
        add_number(&e->code, tt_graph_at(e->g, id).number);
    else if (tt_is(e->g, id, TT_NEGATE))
        add_value(e, "-", tt_graph_at(e->g, id).operands[0]);
    else
        add_variable(e, id);
}

static void add_signed(emitter *e, bool negative, tt_id id)
{
    add_value(e, negative ? "-(" : "", id);
    tt_text_add(&e->code, "%s", negative ? ")" : "");
}

/* The product that a term of a sum is, whatever its sign, if nothing else uses it. */
static tt_id lone_product(const emitter *e, tt_id term)
{
    if (computes(e, term, TT_NEGATE) && e->uses[term] == 1)
        term = tt_graph_at(e->g, term).operands[0];
    return computes(e, term, TT_MULTIPLY) && e->uses[term] == 1 ? term : TT_ZERO;
}

/* Which term of a sum to fuse with it: 0, 1, or -1 for neither. */
static int fused_term(const emitter *e, tt_id sum)
{
    for (int term = 1; term >= 0 && !e->function->checks_underflow; term--)
        if (lone_product(e, tt_graph_at(e->g, sum).operands[term]) != TT_ZERO)
            return term;
    return -1;
}

/* An FMA negates its operands for nothing, but not its result. So a sum that is wanted only with
 * its sign changed is written as the negative of that, and the two signs cancel. */
static void add_fused_sum(emitter *e, tt_id id, int term)
{
    const tt_vertex sum = tt_graph_at(e->g, id);
    const tt_id product = lone_product(e, sum.operands[term]);
    const bool flipped = e->negated[id] && e->uses[id] == 1;
    tt_text_add(&e->code, "%smul_add(", flipped ? "-" : "");
    add_signed(e, flipped == (product == sum.operands[term]),
               tt_graph_at(e->g, product).operands[0]);
    add_value(e, ", ", tt_graph_at(e->g, product).operands[1]);
    tt_text_add(&e->code, ", ");
    add_signed(e, flipped, sum.operands[1 - term]);
    tt_text_add(&e->code, ")");
}

static void add_operation(emitter *e, tt_id id)
{
    const tt_vertex v = tt_graph_at(e->g, id);
    const tt_operation_form *form = &tt_operation_forms[v.operation];
    const bool checked = v.operation == TT_MULTIPLY && e->function->checks_underflow;
    const char *function = checked ? "checked_product" : form->function;
    if (v.operation == TT_ADD && fused_term(e, id) >= 0) {
        add_fused_sum(e, id, fused_term(e, id));
    } else if (v.operation == TT_DIVIDE && v.operands[0] == TT_ONE) {
        add_value(e, "checked_inverse(", v.operands[1]);
        tt_text_add(&e->code, ")");
    } else if (function) {
        tt_text_add(&e->code, "%s(", function);
        if (v.operation == TT_CURVE)
            tt_text_add(&e->code, "%s, ", e->function->curves);
        for (size_t i = 0; i < form->operands; i++)
            add_value(e, i == 0 ? "" : ", ", v.operands[i]);
        tt_text_add(&e->code, ")");
    } else {
        add_value(e, "", v.operands[0]);
        tt_text_add(&e->code, " %s", form->name);
        add_value(e, " ", v.operands[1]);
    }
}

static void add_sincos(emitter *e, tt_id sine, tt_id cosine)
{
    const tt_id angle = tt_graph_at(e->g, sine).operands[0];
    const uint32_t *anchors = e->function->anchors;
    tt_text_add(&e->code, "    real x%u, x%u;\n", sine, cosine);
    if (anchors && anchors[angle] && anchors[sine] && anchors[cosine])
        tt_text_add(&e->code, "    sincos_from(by, %u, %u, %u, ", anchors[angle] - 1,
                    anchors[sine] - 1, anchors[cosine] - 1);
    else
        tt_text_add(&e->code, "    tt_sincos(");
    add_value(e, "", angle);
    tt_text_add(&e->code, ", &x%u, &x%u)", sine, cosine);
}

static void add_statement(emitter *e, tt_id id)
{
    const tt_id partner = e->partners[id];
    if (partner == TT_ZERO) {
        tt_text_add(&e->code, "    const real x%u = ", id);
        add_operation(e, id);
    } else if (partner > id || e->parts) {
        const bool sine = tt_is(e->g, id, TT_SIN);

        add_sincos(e, sine ? id : partner, sine ? partner : id);
    } else {
        return;
    }
    tt_text_add(&e->code, ";\n");
    e->statements++;
}

static void plan(emitter *e, tt_id *first_of_angle)
{
    for (tt_id id = 0; id < e->g->count; id++) {
        const tt_vertex v = tt_graph_at(e->g, id);
        if (computes(e, id, TT_ADD) && fused_term(e, id) >= 0)
            e->fused[lone_product(e, v.operands[fused_term(e, id)])] = true;
        if (computes(e, id, TT_NEGATE))
            e->negated[v.operands[0]] = true;
        if (computes(e, id, TT_SIN) || computes(e, id, TT_COS)) {
            tt_id *first = &first_of_angle[v.operands[0]];
            e->partners[id] = *first;
            if (*first != TT_ZERO)
                e->partners[*first] = id;
            *first = id;
        }
    }
}

static bool is_statement(const emitter *e, tt_id id)
{
    const tt_operation operation = tt_graph_at(e->g, id).operation;
    return computes(e, id, operation) && operation != TT_NEGATE && !e->fused[id];
}

static void add_result(emitter *e, size_t i)
{
    tt_text_add(&e->code, "    out[%zu] =", i);
    add_value(e, " ", e->function->results[i]);
    tt_text_add(&e->code, ";\n");
    e->statements++;
}

static void write_whole(emitter *e, tt_text *text)
{
    for (tt_id id = 0; id < e->g->count; id++)
        if (is_statement(e, id))
            add_statement(e, id);
    for (size_t i = 0; i < e->function->result_count; i++)
        add_result(e, i);
    tt_text_add(text, "\n%s void %s\n{\n%s}\n",
                e->statements > MOST_INLINED_STATEMENTS ? "OUT_OF_LINE" : "INLINE",
                e->function->head, e->code.data ? e->code.data : "");
}

/* ---- In parts ---- */

static int name_length(const emitter *e)
{
    return (int)strcspn(e->function->head, "(");
}

static void make_room(emitter *e)
{
    if (e->statements < (size_t)e->part * STATEMENTS_IN_A_PART)
        return;
    const char *head = e->function->head;
    tt_text_add(&e->code, "%s\nOUT_OF_LINE void %.*s_%u(real *kept, %s\n{\n", e->part ? "}\n" : "",
                name_length(e), head, e->part + 1, head + name_length(e) + 1);
    e->part++;
}

/* A sine brings its cosine with it. */
static void add_to_part(emitter *e, tt_id id)
{
    const tt_id both[] = {id, e->partners[id]};
    make_room(e);
    add_statement(e, id);
    for (size_t i = 0; i < TT_COUNT(both) && both[i] != TT_ZERO; i++) {
        e->parts[both[i]] = e->part;
        if (e->slots[both[i]] > 0)
            tt_text_add(&e->code, "    kept[%u] = x%u;\n", e->slots[both[i]] - 1, both[i]);
    }
}

static tt_id first_awaited(const emitter *e, tt_id id)
{
    const tt_vertex v = tt_graph_at(e->g, id);
    for (size_t i = 0; !is_given(e, id) && i < tt_operand_count(v); i++)
        if (v.operands[i] != TT_ZERO && e->parts[v.operands[i]] == 0)
            return v.operands[i];
    return TT_ZERO;
}

/* Depth first, so that few values wait to be used. `path` has room for every vertex. */
static void add_parts(emitter *e, tt_id *path)
{
    memset(e->parts, 0, e->g->count * sizeof *e->parts);
    tt_text_free(&e->code);
    e->statements = e->part = 0;
    for (size_t i = 0; i < e->function->result_count; i++) {
        path[0] = e->function->results[i];
        for (size_t depth = e->parts[path[0]] == 0; depth > 0;) {
            const tt_id id = path[depth - 1], awaited = first_awaited(e, id);
            if (awaited != TT_ZERO) {
                path[depth++] = awaited;
                continue;
            }
            e->parts[id] = UINT32_MAX; /* unless it has a statement of its own */
            if (is_statement(e, id))
                add_to_part(e, id);
            depth--;
        }
        make_room(e);
        add_result(e, i);
    }
}

/* The first time finds which values must be kept. */
static void write_in_parts(emitter *e, tt_id *path, tt_text *text)
{
    const tt_function *f = e->function;
    add_parts(e, path);
    add_parts(e, path);
    tt_text_add(text, "%s}\n\nOUT_OF_LINE void %s\n{\n    real kept[%u];\n",
                e->code.data ? e->code.data : "", f->head, e->slot_count + 1);
    for (uint32_t part = 1; part <= e->part; part++)
        tt_text_add(text, "    %.*s_%u(kept, %s);\n", name_length(e), f->head, part, f->arguments);
    tt_text_add(text, "}\n");
}

static void write_function(emitter *e, tt_text *text)
{
    size_t statements = e->function->result_count;
    for (tt_id id = 0; id < e->g->count; id++)
        statements += is_statement(e, id);
    if (!e->function->arguments || statements <= MOST_INLINED_STATEMENTS) {
        write_whole(e, text);
        return;
    }
    e->parts = tt_graph_table(e->g, sizeof *e->parts);
    e->slots = tt_graph_table(e->g, sizeof *e->slots);
    tt_id *path = tt_graph_table(e->g, sizeof *path);
    if (e->parts && e->slots && path)
        write_in_parts(e, path, text);
    free(path);
    free(e->slots);
    free(e->parts);
}

size_t tt_emit(tt_graph *g, const tt_function *function, tt_text *text)
{
    bool *given = tt_graph_table(g, sizeof *given);
    for (tt_id id = 0; given && id < g->count; id++)
        given[id] = function->lvalues[id].before != NULL;
    emitter e = {g,
                 function,
                 .uses = tt_graph_count_uses(g, function->results, function->result_count, given),
                 .fused = tt_graph_table(g, sizeof(bool)),
                 .negated = tt_graph_table(g, sizeof(bool)),
                 .partners = tt_graph_table(g, sizeof(tt_id))};
    tt_id *first_of_angle = tt_graph_table(g, sizeof *first_of_angle);
    if (given && e.uses && e.fused && e.negated && e.partners && first_of_angle) {
        plan(&e, first_of_angle);
        write_function(&e, text);
        text->failed |= e.code.failed;
    }
    tt_text_free(&e.code);
    free(first_of_angle);
    free(e.partners);
    free(e.negated);
    free(e.fused);
    free(e.uses);
    free(given);
    return e.slot_count;
}
