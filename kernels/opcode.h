/* The operations of the expression language. */
#ifndef TT_KERNELS_OPCODE_H
#define TT_KERNELS_OPCODE_H

typedef enum tt_operation {
    TT_ADD,
    TT_SUBTRACT,
    TT_MULTIPLY,
    TT_DIVIDE,
    TT_NEGATE,
    TT_POWER,
    TT_LESS,
    TT_AT_MOST,
    TT_GREATER,
    TT_AT_LEAST,
    TT_EQUAL,
    TT_UNEQUAL,
    TT_AND,
    TT_OR,
    TT_NOT,
    TT_IF, /* the first that is written as a call */
    TT_SIN,
    TT_COS,
    TT_TAN,
    TT_ASIN,
    TT_ACOS,
    TT_ATAN,
    TT_ATAN2,
    TT_SINH,
    TT_COSH,
    TT_TANH,
    TT_EXP,
    TT_LOG,
    TT_SQRT,
    TT_ABS,
    TT_MIN,
    TT_MAX,
    TT_ROUND_DOWN,
    TT_MOD,
    TT_LOG10,
    /* Only the compiler makes the rest. */
    TT_INVERSE_ROOT,
    TT_SMALL_POWER,
    TT_POSITIVE_SIGN, /* 1 if its operand is above 0, and otherwise 0, even for a NaN */
    TT_SMALLER,       /* as min and max, but these pass on only a second operand's NaN */
    TT_LARGER,
    TT_HASH,  /* of a key and a counter */
    TT_CURVE, /* of two arguments and a code; it alone needs more than its operands: see curve.h */
    TT_OPERATIONS
} tt_operation;

#endif
