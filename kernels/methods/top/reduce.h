/* The top as its methods see it: tilted by x from the pole that is nearer at the start, with rates
 * measured in half steps, which frees every number of the user's units.
 *
 *   a = h/2 p_psi/I1,   b = h/2 p_phi/I1,   beta = h^2/4 m g l/I1
 *   h/2 phi' = (b - a cos x)/sin^2 x = (b - a)/near^2 + (b + a)/far^2
 *
 * where near and far are the chords from the top's axis to the poles. The first form cancels near a
 * pole. The second does not, if b - a and b + a come straight from the start values. */
#ifndef TT_KERNELS_METHODS_TOP_REDUCE_H
#define TT_KERNELS_METHODS_TOP_REDUCE_H

#include "kernels/math/chord.h"
#include "kernels/math/format.h"
#include "kernels/methods/top/layout.h"
#include "kernels/rows.h"

/* pi as users can type it, the nearest double, so that a start at 180 deg is on the pole. */
#define PI_HIGH K(3.141592653589793)
#define PI_LOW BY_PRECISION(K(0.0), K(-8.742278e-8))

/* Any nearer to a pole, and the square of the tilt underflows. */
#define LEAST_TILT BY_PRECISION(K(1e-130), K(1e-12))

/* What a member keeps of its start. */
typedef struct {
    lanes a, b_minus_a, b_plus_a, beta;
    lanes spin; /* h/2 p_psi/I3 */

    /* Only for reporting. theta is pole + side x, and the user's psi is parity psi. */
    dd_lanes pole;
    lanes side, parity;
    lanes rate; /* 2/h */
    lanes inertia, weight, fixed_energy, p_phi, p_psi;
#ifdef DIRECTIONS
    lanes given[TOP_INPUTS], first_near, first_far; /* for tangents to begin from */
#endif
} reduced_top;

typedef struct {
    dd x, phi, psi;
    real near, far, sine, cosine;
    real v, u; /* h/2 x' and h/2 phi' */
    mask on_pole, valid;
} reduced_start;

/* Finds the nearest pole, and returns the tilt from it. On the pole, the side is where it heads. */
INLINE dd measure_from_pole(reduced_top *top, int i, dd theta, real theta_dot)
{
    const real half_turns = tt_round(theta.high / PI_HIGH);
    const dd pole = dd_scale((dd){PI_HIGH, PI_LOW}, half_turns);
    const dd offset = dd_add(theta, (dd){-pole.high, -pole.low});
    const mask even = half_turns == K(2.0) * tt_round(K(0.5) * half_turns);
    const real lean = pick(offset.high == K(0.0), theta_dot, offset.high);
    dd_set(&top->pole, i, pole);
    top->parity[i] = pick(even, K(1.0), K(-1.0));
    top->side[i] = pick(lean < K(0.0), K(-1.0), K(1.0));
    return dd_scale(offset, top->side[i]);
}

INLINE reduced_start reduce_top(reduced_top *top, int i, real step, const dd_lanes *given)
{
    const real i1 = dd_value(&given[TOP_I1], i);
    const real i3 = dd_value(&given[TOP_I3], i);
    const real mass = dd_value(&given[TOP_M], i);
    const real phi_dot = dd_value(&given[TOP_PHI_DOT_0], i);
    const real theta_dot = dd_value(&given[TOP_THETA_DOT_0], i);
    const real half_step = K(0.5) * step;

    const dd x = measure_from_pole(top, i, dd_get(&given[TOP_THETA_0], i), theta_dot);
    const real parity = top->parity[i];
    const real near = tt_chord(x.high);
    const real far = tt_chord(PI_HIGH - x.high);
    const real sine = K(0.5) * near * far;
    const real cosine = mul_add(K(-0.5) * near, near, K(1.0));
    const real omega = mul_add(phi_dot, cosine, parity * dd_value(&given[TOP_PSI_DOT_0], i));
    const real force = checked_product(mass, dd_value(&given[TOP_G], i));

    const real swing = half_step * phi_dot * sine * sine;
    top->weight[i] = parity * checked_product(force, dd_value(&given[TOP_L], i));
    top->a[i] = half_step * omega * (i3 / i1);
    top->b_minus_a[i] = mul_add(K(-0.5) * top->a[i], near * near, swing);
    top->b_plus_a[i] = mul_add(K(0.5) * top->a[i], far * far, swing);
    top->beta[i] = top->weight[i] / i1 * half_step * half_step;
    top->spin[i] = half_step * omega;
    top->rate[i] = K(1.0) / half_step;
    top->inertia[i] = i1;
    top->fixed_energy[i] = K(0.5) * i3 * omega * omega;
    top->p_phi[i] = mul_add(i1 * phi_dot, sine * sine, i3 * omega * cosine);
    top->p_psi[i] = parity * i3 * omega;
#ifdef DIRECTIONS
    for (int j = 0; j < TOP_INPUTS; j++)
        top->given[j][i] = dd_value(&given[j], i);
    top->first_near[i] = near;
    top->first_far[i] = far;
#endif

    return (reduced_start){
        .x = x,
        .phi = dd_get(&given[TOP_PHI_0], i),
        .psi = dd_scale(dd_get(&given[TOP_PSI_0], i), parity),
        .near = near,
        .far = far,
        .sine = sine,
        .cosine = cosine,
        .v = top->side[i] * half_step * theta_dot,
        .u = half_step * phi_dot,
        .on_pole = x.high == K(0.0),
        .valid = (i1 > K(0.0)) & (i3 > K(0.0)) & (mass >= K(0.0)) & is_finite(top->weight[i]),
    };
}

/* The top's state is its start values, and nothing in it depends on the time. */
INLINE void restart_inputs(int i, const dd_lanes *given, const dd_lanes *state, dd_lanes *inputs)
{
    for (int j = 0; j < TOP_INPUTS; j++)
        dd_set(&inputs[j], i, dd_get(j < TOP_PHI_0 ? &given[j] : &state[j - TOP_PHI_0], i));
}

/* `excused` members may start nearer to the pole than LEAST_TILT. */
INLINE real start_status(const reduced_start *start, mask excused)
{
    const mask clear = excused | (start->x.high >= LEAST_TILT);
    return pick(start->valid, pick(clear, STATUS(OK), STATUS(UNRESOLVED)), STATUS(INVALID));
}

INLINE void shorten_top(reduced_top *top, int i, real fraction)
{
    top->a[i] *= fraction;
    top->b_minus_a[i] *= fraction;
    top->b_plus_a[i] *= fraction;
    top->spin[i] *= fraction;
    top->beta[i] *= fraction * fraction;
    top->rate[i] /= fraction;
}

/* A pole is at 0, or else no nearer to it than x can be. */
INLINE dd users_theta(const reduced_top *top, int i, dd x)
{
    const dd sum = fast_two_sum(top->pole.high[i], top->side[i] * x.high);
    return (dd){sum.high, sum.low + mul_add(top->side[i], x.low, top->pole.low[i])};
}

INLINE real users_theta_dot(const reduced_top *top, int i, real v)
{
    return top->side[i] * top->rate[i] * v;
}

/* From v = h/2 x' and u = h/2 phi'. */
INLINE void set_users_rates(const reduced_top *top, int i, real v, real u, real cosine,
                            dd_lanes *values)
{
    const real psi_dot = top->rate[i] * mul_add(-u, cosine, top->spin[i]);
    dd_set(&values[TOP_PHI_DOT], i, dd_from(top->rate[i] * u));
    dd_set(&values[TOP_THETA_DOT], i, dd_from(users_theta_dot(top, i, v)));
    dd_set(&values[TOP_PSI_DOT], i, dd_from(top->parity[i] * psi_dot));
}

#endif
