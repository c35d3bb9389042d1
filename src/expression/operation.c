#include "expression/operation.h"

#include "kernels/curve.h"
#include "kernels/operation.h"

const tt_operation_form tt_operation_forms[TT_OPERATIONS] = {
    [TT_ADD] = {"+", 2, NULL},
    [TT_SUBTRACT] = {"-", 2, NULL},
    [TT_MULTIPLY] = {"*", 2, NULL},
    [TT_DIVIDE] = {"/", 2, NULL},
    [TT_NEGATE] = {"-", 1, NULL},
    [TT_POWER] = {"^", 2, "tt_pow"},
    [TT_LESS] = {"<", 2, "op_less"},
    [TT_AT_MOST] = {"<=", 2, "op_at_most"},
    [TT_GREATER] = {">", 2, "op_greater"},
    [TT_AT_LEAST] = {">=", 2, "op_at_least"},
    [TT_EQUAL] = {"==", 2, "op_equal"},
    [TT_UNEQUAL] = {"!=", 2, "op_unequal"},
    [TT_AND] = {"and", 2, "op_and"},
    [TT_OR] = {"or", 2, "op_or"},
    [TT_NOT] = {"not", 1, "op_not"},
    [TT_IF] = {"if", 3, "op_if"},
    [TT_SIN] = {"sin", 1, "tt_sin"},
    [TT_COS] = {"cos", 1, "tt_cos"},
    [TT_TAN] = {"tan", 1, "tt_tan"},
    [TT_ASIN] = {"asin", 1, "tt_asin"},
    [TT_ACOS] = {"acos", 1, "tt_acos"},
    [TT_ATAN] = {"atan", 1, "tt_atan"},
    [TT_ATAN2] = {"atan2", 2, "tt_atan2"},
    [TT_SINH] = {"sinh", 1, "tt_sinh"},
    [TT_COSH] = {"cosh", 1, "tt_cosh"},
    [TT_TANH] = {"tanh", 1, "tt_tanh"},
    [TT_EXP] = {"exp", 1, "tt_exp"},
    [TT_LOG] = {"log", 1, "tt_log"},
    [TT_SQRT] = {"sqrt", 1, "square_root"},
    [TT_ABS] = {"abs", 1, "absolute"},
    [TT_MIN] = {"min", 2, "op_min"},
    [TT_MAX] = {"max", 2, "op_max"},
    [TT_ROUND_DOWN] = {"floor", 1, "op_floor"},
    [TT_MOD] = {"mod", 2, "op_mod"},
    [TT_LOG10] = {"log10", 1, "tt_log10"},
    [TT_INVERSE_ROOT] = {"1/sqrt", 1, "checked_inverse_root"},
    [TT_SMALL_POWER] = {"^", 2, "tt_small_power"},
    [TT_POSITIVE_SIGN] = {"0 <", 1, "op_positive"},
    [TT_SMALLER] = {"min", 2, "lesser"},
    [TT_LARGER] = {"max", 2, "greater"},
    [TT_HASH] = {"hash", 2, "tt_hash"},
    [TT_CURVE] = {"curve", 3, "look_up"},
};

double tt_operation_apply(tt_operation operation, const double *operands, const double *curves)
{
    if (operation == TT_CURVE)
        return look_up(curves, operands[0], operands[1], operands[2]);
    const size_t count = tt_operation_forms[operation].operands;
    return operate(operation, operands[0], count > 1 ? operands[1] : 0,
                   count > 2 ? operands[2] : 0);
}
