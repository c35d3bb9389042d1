/* What each operation of the expression language computes.
 *
 * A truth value is 1 or 0, and any number but 0 counts as true. A NaN passes through comparisons,
 * min and max, so that it is noticed; only the branch of an `if` that is not taken can drop one. */
#ifndef TT_KERNELS_OPERATION_H
#define TT_KERNELS_OPERATION_H

#include "kernels/math/elementary.h"
#include "kernels/math/hash.h"
#include "kernels/opcode.h"

INLINE real unless_nan(real result, real a, real b)
{
    return pick(is_nan(a) | is_nan(b), NOT_A_NUMBER, result);
}

INLINE real truth(mask holds, real a, real b)
{
    return unless_nan(pick(holds, K(1.0), K(0.0)), a, b);
}

INLINE real op_less(real a, real b)
{
    return truth(a < b, a, b);
}

INLINE real op_at_most(real a, real b)
{
    return truth(a <= b, a, b);
}

INLINE real op_greater(real a, real b)
{
    return truth(a > b, a, b);
}

INLINE real op_at_least(real a, real b)
{
    return truth(a >= b, a, b);
}

INLINE real op_equal(real a, real b)
{
    return truth(a == b, a, b);
}

INLINE real op_unequal(real a, real b)
{
    return truth(a != b, a, b);
}

INLINE real op_and(real a, real b)
{
    return pick(a == K(0.0), K(0.0), truth(b != K(0.0), a, b));
}

INLINE real op_or(real a, real b)
{
    return pick(absolute(a) > K(0.0), K(1.0), truth(b != K(0.0), a, b));
}

INLINE real op_min(real a, real b)
{
    return pick(is_nan(a), a, lesser(a, b));
}

INLINE real op_max(real a, real b)
{
    return pick(is_nan(a), a, greater(a, b));
}

INLINE real op_floor(real a)
{
    const real nearest = tt_round(a);
    return pick(nearest > a, nearest - K(1.0), nearest);
}

/* It has the sign of b, and is exact where a has that sign too. A quotient that rounds up to a
 * whole number takes away one b too many. One that is too large to be counted leaves no value. */
INLINE real op_mod(real a, real b)
{
    const real quotient = op_floor(a / b);
    const real first = mul_add(-quotient, b, a);
    const real rest =
        pick(tt_times_sign(first, b) < K(0.0), mul_add(K(1.0) - quotient, b, a), first);
    return pick(absolute(quotient) < BY_PRECISION(K(0x1p53), K(0x1p24)), rest, NOT_A_NUMBER);
}

/* In single precision the square of an astronomical distance overflows. Its inverse must not pass
 * for 0, or a force would vanish with no sign. */
INLINE real checked_inverse(real x)
{
    return BY_PRECISION(K(1.0) / x, pick(is_finite(x), K(1.0) / x, NOT_A_NUMBER));
}

INLINE real checked_inverse_root(real x)
{
    const real y = tt_inverse_root(x);
    return BY_PRECISION(y, pick(is_finite(x), y, NOT_A_NUMBER));
}

INLINE real op_positive(real a)
{
    return pick(a > K(0.0), K(1.0), K(0.0));
}

INLINE real op_not(real a)
{
    return truth(a == K(0.0), a, a);
}

INLINE real op_if(real a, real b, real c)
{
    return unless_nan(pick(a != K(0.0), b, c), a, a);
}

INLINE real operate_logic(tt_operation operation, real a, real b)
{
    switch (operation) {
    case TT_LESS:
        return op_less(a, b);
    case TT_AT_MOST:
        return op_at_most(a, b);
    case TT_GREATER:
        return op_greater(a, b);
    case TT_AT_LEAST:
        return op_at_least(a, b);
    case TT_EQUAL:
        return op_equal(a, b);
    case TT_UNEQUAL:
        return op_unequal(a, b);
    case TT_AND:
        return op_and(a, b);
    case TT_OR:
        return op_or(a, b);
    default:
        return op_not(a);
    }
}

/* The rarer functions, and the operations that only the compiler makes. */
INLINE real operate_others(tt_operation operation, real a, real b)
{
    switch (operation) {
    case TT_ROUND_DOWN:
        return op_floor(a);
    case TT_MOD:
        return op_mod(a, b);
    case TT_LOG10:
        return tt_log10(a);
    case TT_INVERSE_ROOT:
        return tt_inverse_root(a);
    case TT_SMALL_POWER:
        return tt_small_power(a, b);
    case TT_POSITIVE_SIGN:
        return op_positive(a);
    case TT_HASH:
        return tt_hash(a, b);
    case TT_SMALLER:
        return lesser(a, b);
    default:
        return greater(a, b);
    }
}

INLINE real operate(tt_operation operation, real a, real b, real c)
{
    switch (operation) {
    case TT_ADD:
        return a + b;
    case TT_SUBTRACT:
        return a - b;
    case TT_MULTIPLY:
        return a * b;
    case TT_DIVIDE:
        return a / b;
    case TT_NEGATE:
        return -a;
    case TT_POWER:
        return tt_pow(a, b);
    case TT_IF:
        return op_if(a, b, c);
    case TT_SIN:
        return tt_sin(a);
    case TT_COS:
        return tt_cos(a);
    case TT_TAN:
        return tt_tan(a);
    case TT_ASIN:
        return tt_asin(a);
    case TT_ACOS:
        return tt_acos(a);
    case TT_ATAN:
        return tt_atan(a);
    case TT_ATAN2:
        return tt_atan2(a, b);
    case TT_SINH:
        return tt_sinh(a);
    case TT_COSH:
        return tt_cosh(a);
    case TT_TANH:
        return tt_tanh(a);
    case TT_EXP:
        return tt_exp(a);
    case TT_LOG:
        return tt_log(a);
    case TT_SQRT:
        return square_root(a);
    case TT_ABS:
        return absolute(a);
    case TT_MIN:
        return op_min(a, b);
    case TT_MAX:
        return op_max(a, b);
    default:
        return operation < TT_IF ? operate_logic(operation, a, b) : operate_others(operation, a, b);
    }
}

#endif
