/* The head of every generated model, and what the steppers can expect to follow it.
 *
 * A model defines COORDINATES and these facts:
 *
 *   PARAMETERS, OBSERVABLES   how many it has
 *   CONSTANTS   values that are fixed for a member, and so computed once
 *   PLACED      costly functions of position and time, computed once for each point
 *   QUADRATIC   whether the momenta are linear in the velocities
 *   HAS_POWER   whether anything changes the energy
 *   JUMPS_IN_TIME   whether L may jump at some time, and the energy with it
 *   STEADY      a bit for each coordinate whose force does not depend on the state
 *   CYCLIC        a bit for each coordinate on which nothing depends
 *
 * Its functions write to `out`. `c` is a block's constants and `i` the pack. `at` is a point: the
 * coordinates, the time, and then what model_place gives for those. With P = dL/dv, and F = dL/dq
 * plus the applied forces:
 *
 *   model_prepare(given)           the constants, from the inputs
 *   model_place(.., anchor)        the rest of a point, helped by one close to it if `anchored`
 *   model_forces(c, i, at, v)      F
 *   model_velocities(.., v, p)     a Newton iteration from v toward P = p, exact if QUADRATIC;
 *                                  not finite unless the mass matrix dP/dv is positive definite
 *   model_linearize(.., v, reach)  P, F, and the derivatives of each by v when q moves by reach v
 *   model_power(.., v)             the rate at which the energy should change
 *   model_observe(.., v)           the energy, then the observables
 *   model_begin(.., v)             1 if a start meets the requirements; then what F and the energy
 *                                  would be if none of their terms cancelled */
#ifndef TT_KERNELS_LAGRANGIAN_MODEL_H
#define TT_KERNELS_LAGRANGIAN_MODEL_H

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
