/* What the top's tangents share: the derivative of reduce.h.
 *
 * Their rates are per second, not per half step, so that a step may be shortened without them.
 *
 * On a pole, the Euler angles have no derivative in a direction that leads off it: however small
 * the tilt, it decides phi. Such a tangent is NaN. */
#ifndef TT_KERNELS_METHODS_TOP_TANGENTS_TANGENT_H
#define TT_KERNELS_METHODS_TOP_TANGENTS_TANGENT_H

#ifdef DIRECTIONS

/* The first rows of a tangent. No step changes those after the two angles. */
enum {
    D_PHI,
    D_PSI,
    D_A,
    D_B_MINUS_A,
    D_B_PLUS_A,
    D_BETA,
    D_SPIN,
    REDUCED_ROWS
};

/* The variations of the tilt and of its rate. */
typedef struct {
    real x, v;
} nutation;

INLINE real method_step_length(const method_state *s, int i)
{
    return K(2.0) / s->top.rate[i];
}

INLINE real vary_input(const lanes *varied, int i, int input)
{
    real found = K(0.0);
    for (int j = 0; j < VARIED; j++)
        if (VARIED_INPUT(j) == input)
            found = varied[j][i];
    return found;
}

/* Of m g l/I1. */
INLINE real vary_gravity(const reduced_top *top, int i, const lanes *varied)
{
    const real m = top->given[TOP_M][i], g = top->given[TOP_G][i], l = top->given[TOP_L][i];
    const real force = mul_add(vary_input(varied, i, TOP_M), g, m * vary_input(varied, i, TOP_G));
    const real lever =
        mul_add(-l / top->inertia[i], vary_input(varied, i, TOP_I1), vary_input(varied, i, TOP_L));
    return mul_add(force, l, m * g * lever) / top->inertia[i];
}

/* Fills the REDUCED_ROWS, for a top that has just started. */
INLINE nutation begin_reduced(const reduced_top *top, int i, const real *moving,
                              const lanes *varied, lanes *x)
{
    const real near = top->first_near[i], far = top->first_far[i], parity = top->parity[i];
    const real sine = K(0.5) * near * far, cosine = mul_add(K(-0.5) * near, near, K(1.0));
    const mask rests = top->given[TOP_THETA_DOT_0][i] == K(0.0);
    const mask leaves = (moving[TOP_THETA] != K(0.0)) | (rests & (moving[TOP_THETA_DOT] != K(0.0)));
    const real defined = pick((near == K(0.0)) & leaves, NOT_A_NUMBER, K(1.0));
    const real dx = defined * top->side[i] * moving[TOP_THETA];

    const real phi_dot = top->given[TOP_PHI_DOT_0][i], omega = top->rate[i] * top->spin[i];
    const real ratio = top->given[TOP_I3][i] / top->inertia[i];
    const real d_ratio =
        mul_add(-ratio, vary_input(varied, i, TOP_I1), vary_input(varied, i, TOP_I3)) /
        top->inertia[i];
    const real d_omega = mul_add(moving[TOP_PHI_DOT], cosine,
                                 mul_add(-phi_dot * sine, dx, parity * moving[TOP_PSI_DOT]));
    const real da = mul_add(d_omega, ratio, omega * d_ratio);
    const real by_tilt = mul_add(K(2.0) * phi_dot, cosine, -(omega * ratio));
    const real d_swing = sine * mul_add(moving[TOP_PHI_DOT], sine, by_tilt * dx);
    x[D_PHI][i] = defined * moving[TOP_PHI];
    x[D_PSI][i] = defined * parity * moving[TOP_PSI];
    x[D_A][i] = da;
    x[D_B_MINUS_A][i] = mul_add(K(-0.5) * da, near * near, d_swing);
    x[D_B_PLUS_A][i] = mul_add(K(0.5) * da, far * far, d_swing);
    x[D_BETA][i] = parity * vary_gravity(top, i, varied);
    x[D_SPIN][i] = d_omega;
    return (nutation){dx, defined * top->side[i] * moving[TOP_THETA_DOT]};
}

/* Gives the variations of the tilt and the rates, from the squares of the chords. A top that is
 * `asleep` reports all its turning as spin. */
INLINE void observe_reduced(const reduced_top *top, int i, const lanes *x, nutation d, real near2,
                            real far2, mask asleep, real *moving)
{
    const real sine = K(0.5) * square_root(near2 * far2), cosine = K(0.25) * (far2 - near2);
    const real of_near = top->rate[i] * top->b_minus_a[i] / near2;
    const real of_far = top->rate[i] * top->b_plus_a[i] / far2;
    const real d_near2 = K(2.0) * sine * d.x;
    const real d_turning = mul_add(-of_near, d_near2, x[D_B_MINUS_A][i]) / near2 +
                           mul_add(of_far, d_near2, x[D_B_PLUS_A][i]) / far2;
    const real d_carried = mul_add(d_turning, cosine, -((of_near + of_far) * sine * d.x));
    moving[TOP_THETA] = top->side[i] * d.x;
    moving[TOP_THETA_DOT] = top->side[i] * d.v;
    moving[TOP_PHI_DOT] = pick(asleep, d.x, d_turning);
    moving[TOP_PSI_DOT] = top->parity[i] * (x[D_SPIN][i] - pick(asleep, d.x, d_carried));
}

#endif
#endif
