/* What every generated model is written with. */
#ifndef TT_KERNELS_GENERATED_H
#define TT_KERNELS_GENERATED_H

#include "kernels/operation.h"
#include "kernels/rows.h"

/* Every model's functions take the same arguments, whichever of them it needs. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

// NOLINTBEGIN(bugprone-macro-parentheses): it declares j
#define FOR(j, count) \
    UNROLL            \
    for (int j = 0; j < (count); j++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
    real sine, cosine;
} sine_and_cosine;

OUT_OF_LINE __attribute__((cold, const)) sine_and_cosine sincos_aside(real x)
{
    sine_and_cosine of_x;
    tt_sincos(x, &of_x.sine, &of_x.cosine);
    return of_x;
}

/* An iteration moves its points by less and less, and turning a known sine and cosine by a small
 * angle takes a third of the work of finding them. The cosine's last term is trimmed to
 * make up for the next, which leaves both series right to rounding. */
INLINE void sincos_from(bool anchored, const real *anchor, int angle, int sine, int cosine, real x,
                        real *s, real *c)
{
    if (!anchored) {
        tt_sincos(x, s, c);
        return;
    }
    const real turn = x - anchor[angle];
    const real t = turn * turn;
    const real along =
        mul_add(turn * t, mul_add(t, K(0.008333333333333333), K(-0.16666666666666666)), turn);
    const real inward = t * mul_add(t, K(0.04166659585783), K(-0.5));
    *s = mul_add(anchor[cosine], along, mul_add(anchor[sine], inward, anchor[sine]));
    *c = mul_add(-anchor[sine], along, mul_add(anchor[cosine], inward, anchor[cosine]));

    const mask far = t > BY_PRECISION(K(0x1p-14), K(0x1p-6));
    if (any_lane(far)) {
        const sine_and_cosine exact = sincos_aside(x);
        *s = pick(far, exact.sine, *s);
        *c = pick(far, exact.cosine, *c);
    }
}

#endif
