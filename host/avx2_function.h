/* The host's own loops over columns of members are INLINE functions that are built twice: plainly,
 * and inside a function marked TT_AVX2_FUNCTION, where they vectorize and a fused multiply-add is
 * not a call. The bits are the same. */
#ifndef TT_HOST_AVX2_FUNCTION_H
#define TT_HOST_AVX2_FUNCTION_H

#ifdef __x86_64__
#define TT_AVX2_FUNCTION static __attribute__((target("avx2,fma")))
#else
#define TT_AVX2_FUNCTION static
#endif

#endif
