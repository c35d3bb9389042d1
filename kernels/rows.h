/* One block's part of a buffer, as launch.h lays buffers out. */
#ifndef TT_KERNELS_ROWS_H
#define TT_KERNELS_ROWS_H

#include "kernels/launch.h"
#include "kernels/math/double_double.h"

enum {
    BLOCK_MEMBERS = TT_WIDTH * TT_PACKS
};

/* A GPU keeps a block in registers only if every index is known and no call sees its address. So
 * there the SHARED functions are inlined, and a call that is seldom made gets a pointer to a copy.
 * A CPU keeps the block in memory anyway and prefers less code, so its pointer is the original. */
// NOLINTBEGIN(bugprone-macro-parentheses): they take a type
#if TT_PACKS == 1
#define UNROLL_ROWS UNROLL
#define SHARED INLINE
#define COPY_OF(type, name, pointer) type name##_value = *(pointer), *name = &name##_value
#else
#define UNROLL_ROWS
#define SHARED OUT_OF_LINE
#define COPY_OF(type, name, pointer) type *name = (pointer)
#endif
// NOLINTEND(bugprone-macro-parentheses)

/* For loops whose lengths a compiled program knows. */
#ifdef TT_COMPILED_PROGRAM
#define UNROLL_PROGRAM UNROLL
#else
#define UNROLL_PROGRAM
#endif

/* A member's status travels as a real, like all else in a buffer. */
#define STATUS(name) splat((scalar)TT_STATUS_##name)

typedef struct {
    GLOBAL scalar *first;
    tt_u64 stride;
} rows;

INLINE rows rows_after(rows r, int count)
{
    return (rows){r.first + (tt_u64)count * r.stride, r.stride};
}

INLINE real row_get(rows r, int row, int i)
{
    return load(rows_after(r, row).first + i * TT_WIDTH);
}

INLINE void row_set(rows r, int row, int i, real x)
{
    store(rows_after(r, row).first + i * TT_WIDTH, x);
}

INLINE void row_set_where(mask chosen, rows r, int row, int i, real x)
{
    row_set(r, row, i, pick(chosen, x, row_get(r, row, i)));
}

INLINE dd input_get(rows inputs, int input, int i)
{
#if TT_SINGLE
    return (dd){row_get(inputs, 2 * input, i), row_get(inputs, 2 * input + 1, i)};
#else
    return dd_from(row_get(inputs, input, i));
#endif
}

/* Processors disagree on the sign and payload of a NaN. */
INLINE real canonical(real x)
{
    return pick(is_nan(x), NOT_A_NUMBER, x);
}

INLINE void output_set(rows outputs, int output, int i, dd x)
{
#if TT_SINGLE
    row_set(outputs, 2 * output, i, canonical(x.high));
    row_set(outputs, 2 * output + 1, i, canonical(x.low));
#else
    row_set(outputs, output, i, canonical(dd_round(x)));
#endif
}

/* For the one member at which the rows begin. */
INLINE void output_set_one(rows outputs, int output, scalar x)
{
    *rows_after(outputs, BY_PRECISION(1, 2) * output).first = x;
    if (TT_SINGLE)
        *rows_after(outputs, 2 * output + 1).first = 0;
}

#endif
