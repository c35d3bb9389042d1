#include "expression/vector.h"

#include "expression/algebra.h"

#include <string.h>

enum {
    WORLD,
    BODY,
    DOT,
    CROSS,
    NORM,
    INERTIA
};

const char *const tt_vector_functions[] = {"world", "body",    "dot", "cross",
                                           "norm",  "inertia", NULL};

tt_id tt_dot_product(tt_graph *g, const tt_id *a, const tt_id *b)
{
    tt_id sum = TT_ZERO;
    for (size_t i = 0; i < 3; i++)
        sum = tt_add(g, sum, tt_multiply(g, a[i], b[i]));
    return sum;
}

void tt_transform(tt_graph *g, const tt_id *matrix, bool transposed, const tt_id *v, tt_id *out)
{
    tt_id result[3];
    for (size_t i = 0; i < 3; i++) {
        const tt_id column[] = {matrix[i], matrix[3 + i], matrix[6 + i]};
        result[i] = tt_dot_product(g, transposed ? column : matrix + 3 * i, v);
    }
    memcpy(out, result, sizeof result);
}

void tt_cross_product(tt_graph *g, const tt_id *a, const tt_id *b, tt_id *out)
{
    tt_id result[3];
    for (size_t i = 0; i < 3; i++) {
        const tt_id first = tt_multiply(g, a[(i + 1) % 3], b[(i + 2) % 3]);
        result[i] = tt_subtract(g, first, tt_multiply(g, a[(i + 2) % 3], b[(i + 1) % 3]));
    }
    memcpy(out, result, sizeof result);
}

tt_operand tt_in_axes(tt_graph *g, const tt_frames *frames, tt_operand vector, tt_axes axes)
{
    if (vector.axes != axes)
        tt_transform(g, frames->rotation, axes == TT_BODY_AXES, vector.parts, vector.parts);
    vector.axes = axes;
    return vector;
}

/* Where they differ, body axes win: torques end there. */
static void align(tt_graph *g, const tt_frames *frames, tt_operand *a, tt_operand *b)
{
    const tt_axes axes = a->axes > b->axes ? a->axes : b->axes;
    *a = tt_in_axes(g, frames, *a, axes);
    *b = tt_in_axes(g, frames, *b, axes);
}

static tt_status check_call(size_t function, const tt_term *term, const tt_operand *operands,
                            tt_error *error)
{
    const size_t count = function <= BODY ? 3 : function <= CROSS ? 2 : 1;
    bool fits = term->operands == count;
    for (size_t i = 0; i < term->operands; i++)
        fits &= function <= BODY ? operands[i].axes == TT_SCALAR : operands[i].axes != TT_SCALAR;
    static const char *const wanted[] = {"one vector", "two vectors", "three scalars"};
    return fits ? TT_OK
                : tt_fail_at(error, term->place, "%s takes %s", term->name, wanted[count - 1]);
}

tt_status tt_vector_call(tt_graph *g, const tt_frames *frames, size_t function, const tt_term *term,
                         tt_operand *operands, tt_error *error)
{
    TT_TRY(check_call(function, term, operands, error));
    tt_operand *a = &operands[0];
    if (function == DOT || function == CROSS)
        align(g, frames, a, &operands[1]);
    switch (function) {
    case DOT:
        *a = (tt_operand){TT_SCALAR, {tt_dot_product(g, a->parts, operands[1].parts)}};
        break;
    case CROSS:
        tt_cross_product(g, a->parts, operands[1].parts, a->parts);
        break;
    case NORM:
        *a = (tt_operand){
            TT_SCALAR,
            {tt_apply(g, TT_SQRT, tt_dot_product(g, a->parts, a->parts), TT_ZERO, TT_ZERO)}};
        break;
    case INERTIA:
        if (!frames->has_inertia)
            return tt_fail_at(error, term->place, "the inertia cannot be defined by itself");
        *a = tt_in_axes(g, frames, *a, TT_BODY_AXES);
        tt_transform(g, frames->inertia, false, a->parts, a->parts);
        break;
    default:
        *a = (tt_operand){function == WORLD ? TT_WORLD_AXES : TT_BODY_AXES,
                          {a->parts[0], operands[1].parts[0], operands[2].parts[0]}};
    }
    return TT_OK;
}

/* NULL if the operation makes sense for these operands, of which at least one is a vector. */
static const char *type_error(tt_operation operation, const tt_operand *operands)
{
    switch (operation) {
    case TT_NEGATE:
        return NULL;
    case TT_ADD:
    case TT_SUBTRACT:
        return tt_may_be_vector(operands[0]) && tt_may_be_vector(operands[1])
                   ? NULL
                   : "a vector and a scalar cannot be added or subtracted";
    case TT_MULTIPLY:
        return operands[0].axes == TT_SCALAR || operands[1].axes == TT_SCALAR
                   ? NULL
                   : "two vectors multiply only by dot() or cross()";
    case TT_DIVIDE:
        return operands[1].axes == TT_SCALAR ? NULL : "nothing can be divided by a vector";
    case TT_IF:
        return operands[0].axes == TT_SCALAR && tt_may_be_vector(operands[1]) &&
                       tt_may_be_vector(operands[2])
                   ? NULL
                   : "if takes a condition, and then two scalars or two vectors";
    default:
        return "this needs a scalar, not a vector; take its norm(), or its dot() with a direction";
    }
}

tt_status tt_vector_apply(tt_graph *g, const tt_frames *frames, tt_operation operation,
                          const tt_term *term, tt_operand *operands, tt_error *error)
{
    const char *fault = type_error(operation, operands);
    if (fault)
        return tt_fail_at(error, term->place, "%s", fault);
    if (operation == TT_ADD || operation == TT_SUBTRACT || operation == TT_IF)
        align(g, frames, &operands[term->operands - 2], &operands[term->operands - 1]);

    tt_operand result = {TT_SCALAR, {TT_ZERO}};
    for (size_t part = 0; part < 3; part++) {
        tt_id ids[TT_MOST_OPERANDS] = {TT_ZERO};
        for (size_t i = 0; i < term->operands; i++) {
            ids[i] = operands[i].parts[operands[i].axes == TT_SCALAR ? 0 : part];
            result.axes = operands[i].axes == TT_SCALAR ? result.axes : operands[i].axes;
        }
        result.parts[part] = tt_apply(g, operation, ids[0], ids[1], ids[2]);
    }
    operands[0] = result;
    return TT_OK;
}
