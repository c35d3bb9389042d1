/* All that differs between C and OpenCL C, double and single precision, scalars and vectors.
 *
 * A kernel computes on a block of TT_PACKS packs, and a pack (the type `real`) holds TT_WIDTH
 * members. In C a pack is one number and EACH is an `omp simd` loop. On a GPU both counts are 1.
 * On an OpenCL CPU device a pack is a vector type. The build sets TT_SINGLE, TT_WIDTH and TT_PACKS.
 *
 * Rules that keep one source right everywhere:
 * - Write constants as K(0.5), with a decimal point, so that single precision holds no double.
 * - A true mask is 1 or -1. Combine masks with &, | and is_false, and choose with pick.
 * - Every operation here is correctly rounded, and nothing is contracted. */
#ifndef TT_KERNELS_PORTABLE_H
#define TT_KERNELS_PORTABLE_H

#ifndef TT_SINGLE
#define TT_SINGLE 0
#endif
#ifndef TT_WIDTH
#define TT_WIDTH 1
#endif
#ifndef TT_PACKS
#define TT_PACKS 1
#endif

#define JOIN_TOKENS(a, b) a##b
#define JOIN(a, b) JOIN_TOKENS(a, b)

#if TT_SINGLE
#define SCALAR float
#define INTEGER int
#define K(literal) splat(literal##f)
#define BY_PRECISION(in_double, in_single) in_single
#else
#define SCALAR double
#define INTEGER long
#define K(literal) splat(literal)
#define BY_PRECISION(in_double, in_single) in_double
#endif

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)

#pragma OPENCL FP_CONTRACT OFF
#if !TT_SINGLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define GLOBAL __global
#define CONSTANT __constant
#define INLINE static inline __attribute__((always_inline))
#define UNROLL _Pragma("unroll")
#define EACH(i) for (int i = 0; i < TT_PACKS; i++)
#define BUILTIN(name) name

#if TT_WIDTH == 1
#define PACK_OF(type) type
#define any_lane(m) ((m) != 0)
#define load(from) (*(from))
#define store(to, x) (*(to) = (x))
#else
#define PACK_OF(type) JOIN(type, TT_WIDTH)
#define any_lane(m) any(m)
#define load(from) JOIN(vload, TT_WIDTH)(0, from)
#define store(to, x) JOIN(vstore, TT_WIDTH)(x, 0, to)
#endif

typedef SCALAR scalar;
typedef PACK_OF(SCALAR) real;
typedef PACK_OF(INTEGER) mask;
typedef PACK_OF(JOIN(u, INTEGER)) bits;

#define splat(x) ((real)(x))
#define splat_bits(x) ((bits)(x))
#define pick(m, yes, no) ((m) ? (yes) : (no))
#define to_bits(x) JOIN(as_, PACK_OF(JOIN(u, INTEGER)))(x)
#define from_bits(x) JOIN(as_, PACK_OF(SCALAR))(x)

#else /* C */

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define GLOBAL
#define CONSTANT static const
#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLL _Pragma("GCC unroll 64")
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares i
#define EACH(i) _Pragma("omp simd") for (int i = 0; i < TT_PACKS; i++)
#define BUILTIN(name) BY_PRECISION(__builtin_##name, __builtin_##name##f)

typedef SCALAR scalar;
typedef scalar real;
typedef BY_PRECISION(int64_t, int32_t) mask;
typedef BY_PRECISION(uint64_t, uint32_t) bits;

#define any_lane(m) ((m) != 0)
#define load(from) (*(from))
#define store(to, x) (*(to) = (x))
#define splat(x) ((real)(x))
#define splat_bits(x) ((bits)(x))

/* A function, so that both sides are evaluated and the vectorizer meets no branch. */
INLINE real pick(mask m, real yes, real no)
{
    return m ? yes : no;
}

typedef union {
    real number;
    bits pattern;
} real_or_bits;

#define to_bits(x) ((real_or_bits){.number = (x)}.pattern)
#define from_bits(x) ((real_or_bits){.pattern = (x)}.number)

#endif

/* One value for each member of a block. */
typedef real lanes[TT_PACKS];
typedef mask masks[TT_PACKS];

/* Spelled out, because OpenCL leaves the bits of NAN to the device. */
#define NOT_A_NUMBER from_bits(splat_bits(BY_PRECISION(0x7ff8000000000000, 0x7fc00000)))
#define SMALLEST_NORMAL BY_PRECISION(K(0x1p-1022), K(0x1p-126))

INLINE real mul_add(real a, real b, real c)
{
    return BUILTIN(fma)(a, b, c);
}

INLINE real square_root(real x)
{
    return BUILTIN(sqrt)(x);
}

INLINE real absolute(real x)
{
    return BUILTIN(fabs)(x);
}

INLINE mask is_false(mask m)
{
    return m == 0;
}

INLINE mask is_nan(real x)
{
    return x != x;
}

INLINE mask is_finite(real x)
{
    return absolute(x) < splat(INFINITY);
}

/* These two answer b when either is NaN. */
INLINE real lesser(real a, real b)
{
    return pick(a < b, a, b);
}

INLINE real greater(real a, real b)
{
    return pick(a > b, a, b);
}

INLINE bool any_member(const masks m)
{
    mask found = m[0];
    for (int i = 0; i < TT_PACKS; i++)
        found |= m[i];
    return any_lane(found);
}

#endif
