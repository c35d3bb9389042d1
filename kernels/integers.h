/* Integers that are the same in C and OpenCL C, for what the host and kernels share. */
#ifndef TT_KERNELS_INTEGERS_H
#define TT_KERNELS_INTEGERS_H

#if defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__)
typedef uint tt_u32;
typedef ulong tt_u64;
typedef long tt_i64;
#define TT_TRAILING_ZEROS(x) popcount(~(x) & ((x)-1))
#define TT_HIGH_PRODUCT(a, b) mul_hi(a, b)
#else
#include <stdint.h>
typedef uint32_t tt_u32;
typedef uint64_t tt_u64;
typedef int64_t tt_i64;
#define TT_TRAILING_ZEROS(x) __builtin_ctzll(x)
#define TT_HIGH_PRODUCT(a, b) ((tt_u64)((__uint128_t)(a) * (b) >> 64))
#endif

#endif
