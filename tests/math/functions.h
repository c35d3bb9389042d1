/* Every function of kernels/math by number, for both C and OpenCL C. */
#ifndef TT_TESTS_MATH_FUNCTIONS_H
#define TT_TESTS_MATH_FUNCTIONS_H

#include "kernels/math/chord.h"
#include "kernels/math/elementary.h"
#include "kernels/math/normal.h"

enum {
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    ATAN2,
    SINH,
    COSH,
    TANH,
    EXP,
    LOG,
    POW,
    ROUND,
    CHORD,
    INVERSE_ROOT,
    SMALL_POWER,
    QUANTILE,
    LOG10,
    FUNCTION_COUNT
};

INLINE real evaluate(int function, real x, real y)
{
    switch (function) {
    case SIN:
        return tt_sin(x);
    case COS:
        return tt_cos(x);
    case TAN:
        return tt_tan(x);
    case ASIN:
        return tt_asin(x);
    case ACOS:
        return tt_acos(x);
    case ATAN:
        return tt_atan(x);
    case ATAN2:
        return tt_atan2(x, y);
    case SINH:
        return tt_sinh(x);
    case COSH:
        return tt_cosh(x);
    case TANH:
        return tt_tanh(x);
    case EXP:
        return tt_exp(x);
    case LOG:
        return tt_log(x);
    case LOG10:
        return tt_log10(x);
    case POW:
        return tt_pow(x, y);
    case ROUND:
        return tt_round(x);
    case CHORD:
        return tt_chord(x);
    case INVERSE_ROOT:
        return tt_inverse_root(x);
    case SMALL_POWER:
        return tt_small_power(x, y);
    default:
        return tt_normal_quantile(x);
    }
}

#endif
