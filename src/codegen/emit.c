#include "codegen/emit.h"

#include "expression/algebra.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Inlining a larger function at each of its calls costs much time to compile, and gains little. */
enum {
    MOST_INLINED_STATEMENTS = 160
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
        tt_text_add(&e->code, "x%u", id);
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
        tt_text_add(&e->code, "%s", function);
        for (size_t i = 0; i < form->operands; i++)
            add_value(e, i == 0 ? "(" : ", ", v.operands[i]);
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
    } else if (partner > id) {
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

static void add_body(emitter *e)
{
    for (tt_id id = 0; id < e->g->count; id++) {
        const tt_vertex v = tt_graph_at(e->g, id);
        if (computes(e, id, v.operation) && v.operation != TT_NEGATE && !e->fused[id])
            add_statement(e, id);
    }
    for (size_t i = 0; i < e->function->result_count; i++) {
        tt_text_add(&e->code, "    out[%zu] =", i);
        add_value(e, " ", e->function->results[i]);
        tt_text_add(&e->code, ";\n");
    }
    e->statements += e->function->result_count;
}

void tt_emit(tt_graph *g, const tt_function *function, tt_text *text)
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
        add_body(&e);
        tt_text_add(text, "\n%s void %s\n{\n%s}\n",
                    e.statements > MOST_INLINED_STATEMENTS ? "OUT_OF_LINE" : "INLINE",
                    function->head, e.code.data ? e.code.data : "");
        text->failed |= e.code.failed;
    }
    tt_text_free(&e.code);
    free(first_of_angle);
    free(e.partners);
    free(e.negated);
    free(e.fused);
    free(e.uses);
    free(given);
}
