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

/* An iteration moves its points by less and less, and turning a known sine and cosine by a small
 * angle takes a third of the work of finding them. The caller judges whether the angles were small
 * enough, from `widest`. */
typedef struct {
    const real *from; /* a point nearby */
    bool slight;      /* whether to take only the first power of each angle */
    real widest;      /* the greatest square of an angle turned */
} anchor;

/* Squares of angles. Up to the first, the series below are right to rounding. Up to the second,
 * rounding loses all but their first terms, so a slight turn gives the very same bits. */
#define SMALL_TURN BY_PRECISION(K(0x1p-14), K(0x1p-6))
#define SLIGHT_TURN BY_PRECISION(K(0x1p-54), K(0x1p-25))

/* `by` may be null. The cosine's last term is trimmed to make up for the next. */
INLINE void sincos_from(anchor *by, int angle, int sine, int cosine, real x, real *s, real *c)
{
    if (!by) {
        tt_sincos(x, s, c);
        return;
    }
    real along = x - by->from[angle];
    const real t = along * along;
    by->widest = greater(t, by->widest);
    *s = by->from[sine];
    *c = by->from[cosine];
    if (!by->slight) {
        const real inward = t * mul_add(t, K(0.04166659585783), K(-0.5));
        along =
            mul_add(along * t, mul_add(t, K(0.008333333333333333), K(-0.16666666666666666)), along);
        *s = mul_add(*s, inward, *s);
        *c = mul_add(*c, inward, *c);
    }
    *s = mul_add(by->from[cosine], along, *s);
    *c = mul_add(-by->from[sine], along, *c);
}

#endif
