/* The derivative of the top's midpoint step. With U and F the variations of u and f at a fixed
 * tilt,
 *
 *   U = d(b - a)/near^2 + d(b + a)/far^2,   F = s (U (2 u c - a) - u da + dbeta),
 *
 * the kick's equation gives dg = (f' (dx + dv) + F)/(1 - f'). */
#ifndef TT_KERNELS_METHODS_TOP_TANGENTS_MIDPOINT_H
#define TT_KERNELS_METHODS_TOP_TANGENTS_MIDPOINT_H

#include "kernels/methods/top/tangents/tangent.h"

#ifdef DIRECTIONS

enum {
    D_X = REDUCED_ROWS,
    D_V,
    TANGENT_ROWS
};

typedef lanes tangent[TANGENT_ROWS + VARIED];

INLINE mask rests_on_pole(const method_state *s, int i)
{
    return s->top.side[i] == K(0.0);
}

INLINE void method_begin_tangent(const method_state *s, int i, const real *moving, lanes *x)
{
    const nutation d = begin_reduced(&s->top, i, moving, (const lanes *)x + TANGENT_ROWS, x);
    x[D_X][i] = d.x;
    x[D_V][i] = d.v;
    for (int row = D_A; row <= D_BETA; row++)
        x[row][i] = pick(rests_on_pole(s, i), K(0.0), x[row][i]);
}

INLINE void method_observe_tangent(const method_state *s, int i, const lanes *x, real *moving)
{
    const real now = dd_value(&s->x, i), near = tt_chord(now), far = tt_chord(PI_HIGH - now);
    moving[TOP_PHI] = x[D_PHI][i];
    moving[TOP_PSI] = s->top.parity[i] * x[D_PSI][i];
    observe_reduced(&s->top, i, x, (nutation){x[D_X][i], x[D_V][i]}, near * near, far * far,
                    rests_on_pole(s, i), moving);
}

/* The trial was measured before Newton's last update, which is too far from the root. */
INLINE void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    method_trial root;
    lanes half_step, per_near2, per_far2, gain;
    EACH (i)
        place_midpoint(s, &root, i, t->guess[i] + t->update[i]);
    EACH (i) {
        measure_midpoint(s, &root, i);
        newton_update(s, &root, i);
        const real per_sine = K(0.5) * root.cosecant[i];
        per_near2[i] = (per_sine * root.far[i]) * (per_sine * root.far[i]);
        per_far2[i] = (per_sine * root.near[i]) * (per_sine * root.near[i]);
        gain[i] = K(1.0) / (K(1.0) - root.df[i]);
        half_step[i] = K(1.0) / s->top.rate[i];
        error[i] = K(0.0);
    }
    for (int d = 0; d < DIRECTIONS; d++) {
        lanes *x = all[d];
        EACH (i) {
            const real h = half_step[i], u = root.u[i], sine = root.sine[i], c = root.cosine[i];
            const real own_u =
                h * mul_add(x[D_B_MINUS_A][i], per_near2[i], x[D_B_PLUS_A][i] * per_far2[i]);
            const real own_f = sine * mul_add(own_u, mul_add(u + u, c, -s->top.a[i]),
                                              h * mul_add(h, x[D_BETA][i], -(u * x[D_A][i])));
            const real ahead = mul_add(h, x[D_V][i], x[D_X][i]);
            const real dg = gain[i] * mul_add(root.df[i], ahead, own_f);
            const real du = mul_add(root.du[i], ahead + dg, own_u);
            const real d_carried = mul_add(du, c, -(u * sine * (ahead + dg)));
            x[D_X][i] = mul_add(K(2.0), mul_add(h, x[D_V][i], dg), x[D_X][i]);
            x[D_V][i] = mul_add(K(2.0) * s->top.rate[i], dg, x[D_V][i]);
            x[D_PHI][i] = mul_add(K(2.0), du, x[D_PHI][i]);
            x[D_PSI][i] = mul_add(K(2.0), mul_add(h, x[D_SPIN][i], -d_carried), x[D_PSI][i]);
        }
    }
}

#endif
#endif
