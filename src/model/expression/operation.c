#include "model/expression/operation.h"

#include "kernels/operation.h"

const tt_operation_form tt_operation_forms[TT_OPERATIONS] = {
    [TT_ADD] = {"+", 2},       [TT_SUBTRACT] = {"-", 2},  [TT_MULTIPLY] = {"*", 2},
    [TT_DIVIDE] = {"/", 2},    [TT_NEGATE] = {"-", 1},    [TT_POWER] = {"^", 2},
    [TT_LESS] = {"<", 2},      [TT_AT_MOST] = {"<=", 2},  [TT_GREATER] = {">", 2},
    [TT_AT_LEAST] = {">=", 2}, [TT_EQUAL] = {"==", 2},    [TT_UNEQUAL] = {"!=", 2},
    [TT_AND] = {"and", 2},     [TT_OR] = {"or", 2},       [TT_NOT] = {"not", 1},
    [TT_IF] = {"if", 3},       [TT_SIN] = {"sin", 1},     [TT_COS] = {"cos", 1},
    [TT_TAN] = {"tan", 1},     [TT_ASIN] = {"asin", 1},   [TT_ACOS] = {"acos", 1},
    [TT_ATAN] = {"atan", 1},   [TT_ATAN2] = {"atan2", 2}, [TT_SINH] = {"sinh", 1},
    [TT_COSH] = {"cosh", 1},   [TT_TANH] = {"tanh", 1},   [TT_EXP] = {"exp", 1},
    [TT_LOG] = {"log", 1},     [TT_SQRT] = {"sqrt", 1},   [TT_ABS] = {"abs", 1},
    [TT_MIN] = {"min", 2},     [TT_MAX] = {"max", 2},
};

double tt_operation_apply(tt_operation operation, const double *operands)
{
    const size_t count = tt_operation_forms[operation].operands;
    return operate(operation, operands[0], count > 1 ? operands[1] : 0,
                   count > 2 ? operands[2] : 0);
}
