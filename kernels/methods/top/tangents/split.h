/* The derivative of the spherical top's kicks and drifts, as their series have them.
 *
 * A tangent has the variations of q and w, which are regular at the poles. Those of the angles
 * follow from d log A = dA/A and d log B = dB/B. The kicks feel the length of q, so its
 * renormalizing is differentiated too. The step is gone through again, and so keeps nothing. */
#ifndef TT_KERNELS_METHODS_TOP_TANGENTS_SPLIT_H
#define TT_KERNELS_METHODS_TOP_TANGENTS_SPLIT_H

#include "kernels/methods/top/tangents/tangent.h"

#ifdef DIRECTIONS

enum {
    D_QW = REDUCED_ROWS,
    D_QX,
    D_QY,
    D_QZ,
    D_WX,
    D_WY,
    D_WZ,
    TANGENT_ROWS
};

typedef lanes tangent[TANGENT_ROWS + VARIED];

typedef struct {
    real w, x, y, z;
} quaternion;

INLINE quaternion attitude_of(const spinning *m, int i)
{
    return (quaternion){m->qw[i], m->qx[i], m->qy[i], m->qz[i]};
}

INLINE quaternion varied_attitude(const lanes *x, int i)
{
    return (quaternion){x[D_QW][i], x[D_QX][i], x[D_QY][i], x[D_QZ][i]};
}

INLINE void set_varied_attitude(lanes *x, int i, quaternion dq)
{
    x[D_QW][i] = dq.w;
    x[D_QX][i] = dq.x;
    x[D_QY][i] = dq.y;
    x[D_QZ][i] = dq.z;
}

INLINE quaternion product(quaternion a, quaternion b, quaternion plus)
{
    return (quaternion){
        mul_add(-a.x, b.x, mul_add(-a.y, b.y, mul_add(-a.z, b.z, mul_add(a.w, b.w, plus.w)))),
        mul_add(a.x, b.w, mul_add(a.y, b.z, mul_add(-a.z, b.y, mul_add(a.w, b.x, plus.x)))),
        mul_add(-a.x, b.z, mul_add(a.y, b.w, mul_add(a.z, b.x, mul_add(a.w, b.y, plus.y)))),
        mul_add(a.x, b.y, mul_add(-a.y, b.x, mul_add(a.z, b.w, mul_add(a.w, b.z, plus.z))))};
}

INLINE point vary_node(quaternion q, quaternion dq)
{
    return (point){mul_add(dq.w, q.x, mul_add(q.w, dq.x, -mul_add(dq.z, q.y, q.z * dq.y))),
                   mul_add(dq.w, q.y, mul_add(q.w, dq.y, mul_add(dq.z, q.x, q.z * dq.x)))};
}

/* The variation of q as it now is. A tangent's rows are from before any renormalizing. */
INLINE quaternion renormalized_variation(const method_state *s, int i, const lanes *x)
{
    const quaternion q = attitude_of(&s->now, i), dq = varied_attitude(x, i);
    const mask rescaled = s->rescaled[i] != K(0.0);
    const real factor = pick(rescaled, s->rescaled[i], K(1.0));
    const real along = mul_add(q.w, dq.w, mul_add(q.x, dq.x, mul_add(q.y, dq.y, q.z * dq.z))) *
                       pick(rescaled, K(-1.0) / (factor * factor), K(0.0));
    return (quaternion){mul_add(along, q.w, factor * dq.w), mul_add(along, q.x, factor * dq.x),
                        mul_add(along, q.y, factor * dq.y), mul_add(along, q.z, factor * dq.z)};
}

/* ---- The step. Each of these comes before the motion's own ---- */

INLINE void vary_kick(const method_state *s, const spinning *m, int i, real half_step, int k,
                      tangent *all)
{
    const quaternion q = attitude_of(m, i);
    const point node = node_of(m, i);
    const real beta = s->top.beta[i], sag = beta * half_depth(m, i);
    const real share = kick_share(sag, beta * beta, k);
    const real slope = mul_add(splat(kicks[k].quadratic), sag + sag, splat(kicks[k].linear));
    const real growth = splat(kicks[k].per_beta_squared) * (beta + beta);
    const real by_beta = half_step * mul_add(growth, beta, mul_add(slope, sag, share));
    const real strength = s->top.rate[i] * beta * share;
    const real by_depth = s->top.rate[i] * beta * (beta + beta) * slope;
    for (int d = 0; d < DIRECTIONS; d++) {
        lanes *x = all[d];
        const quaternion dq = varied_attitude(x, i);
        const point d_node = vary_node(q, dq);
        real d_strength = by_beta * x[D_BETA][i];
        if (kicks[k].linear != 0 || kicks[k].quadratic != 0)
            d_strength = mul_add(by_depth, mul_add(q.x, dq.x, q.y * dq.y), d_strength);
        x[D_WX][i] = mul_add(d_strength, node.x, mul_add(strength, d_node.x, x[D_WX][i]));
        x[D_WY][i] = mul_add(d_strength, node.y, mul_add(strength, d_node.y, x[D_WY][i]));
    }
}

/* The derivative of `series` by the square. */
INLINE real series_slope(real square, int d, int first)
{
    real value = K(0.0), slope = K(0.0);
    UNROLL
    for (int pair = MOST_DEGREE / 2; pair >= 0; pair--) {
        const int n = 2 * pair + first;
        const real term = splat(drifts[d].terms[n]);
        if (n + 2 <= drifts[d].degree)
            slope = n + 4 > drifts[d].degree ? value : mul_add(slope, square, value);
        if (n <= drifts[d].degree)
            value = n + 2 > drifts[d].degree ? term : mul_add(value, square, term);
    }
    return slope;
}

/* This one moves the motion on too. */
INLINE void vary_drift(const method_state *s, spinning *m, int i, real half_step, int k,
                       tangent *all)
{
    const real wx = m->wx[i], wy = m->wy[i], wz = s->wz[i];
    const real square = squared_momentum(m, wz * wz, i);
    const real cosine = series(square, k, 0), sine = series(square, k, 1);
    const real step = half_step + half_step, reach = half_step * sine;
    const real by_cosine = step * series_slope(square, k, 0);
    const real by_sine = step * series_slope(square, k, 1);
    const quaternion turn = {cosine, sine * wx, sine * wy, sine * wz};
    const quaternion none = {K(0.0), K(0.0), K(0.0), K(0.0)};
    for (int d = 0; d < DIRECTIONS; d++) {
        lanes *x = all[d];
        const real along = mul_add(wx, x[D_WX][i], mul_add(wy, x[D_WY][i], wz * x[D_WZ][i]));
        const real d_sine = by_sine * along;
        const quaternion d_turn = {by_cosine * along, mul_add(d_sine, wx, reach * x[D_WX][i]),
                                   mul_add(d_sine, wy, reach * x[D_WY][i]),
                                   mul_add(d_sine, wz, reach * x[D_WZ][i])};
        set_varied_attitude(
            x, i, product(d_turn, attitude_of(m, i), product(turn, varied_attitude(x, i), none)));
    }
    drift(m, s->wz, i, cosine, sine);
}

SHARED void method_vary(const method_state *restrict s, const method_trial *t,
                        tangent *restrict all, lanes error)
{
    spinning m = s->now;
    lanes half_step;
    (void)t;
    EACH (i) {
        half_step[i] = K(1.0) / s->top.rate[i];
        error[i] = K(0.0);
        for (int d = 0; d < DIRECTIONS; d++) {
            lanes *x = all[d];
            set_varied_attitude(x, i, renormalized_variation(s, i, (const lanes *)x));
            x[D_PSI][i] = mul_add(K(2.0) * half_step[i], x[D_SPIN][i] - x[D_A][i], x[D_PSI][i]);
        }
    }
    UNROLL
    for (int stage = 0; stage <= DRIFTS; stage++) {
        const int k = mirrored(stage, DRIFTS);
        EACH (i) {
            vary_kick(s, &m, i, half_step[i], k, all);
            kick(&m, s->top.beta[i], s->top.beta[i] * s->top.beta[i], i, k);
        }
        if (stage < DRIFTS)
            EACH (i)
                vary_drift(s, &m, i, half_step[i], mirrored(stage, DRIFTS - 1), all);
    }
}

/* ---- From the user's variations, and back ---- */

INLINE void method_begin_tangent(const method_state *s, int i, const real *moving, lanes *x)
{
    const reduced_top *top = &s->top;
    const nutation d = begin_reduced(top, i, moving, (const lanes *)x + TANGENT_ROWS, x);
    const real near = top->first_near[i], far = top->first_far[i];
    const real sine = K(0.5) * near * far, cosine = mul_add(K(-0.5) * near, near, K(1.0));
    const real phi_dot = top->given[TOP_PHI_DOT_0][i];
    const real lead = mul_add(phi_dot, cosine, -(top->rate[i] * top->a[i]));
    const real d_lead =
        mul_add(moving[TOP_PHI_DOT], cosine, -mul_add(phi_dot * sine, d.x, x[D_A][i]));
    set_varied_attitude(x, i,
                        (quaternion){K(-0.25) * near * d.x, K(0.25) * far * d.x, K(0.0), K(0.0)});
    x[D_WX][i] = d.v;
    x[D_WY][i] = mul_add(sine, d_lead, cosine * lead * d.x);
    x[D_WZ][i] = K(0.5) * (x[D_B_MINUS_A][i] + x[D_B_PLUS_A][i]);
}

/* dz/z */
INLINE point vary_logarithm(point z, real dx, real dy)
{
    const real inverse = K(1.0) / squared(z);
    return (point){inverse * mul_add(z.x, dx, z.y * dy), inverse * mul_add(z.x, dy, -(z.y * dx))};
}

/* A top that is asleep has a tangent whose tilt is 0, or else NaN. */
INLINE void method_observe_tangent(const method_state *s, int i, const lanes *x, real *moving)
{
    const spinning *m = &s->now;
    const mask asleep = is_asleep(m, i);
    const quaternion dq = renormalized_variation(s, i, x);
    const point of_a = vary_logarithm(half_a(m, i), dq.w, dq.z);
    const point of_b = vary_logarithm(half_b(m, i), dq.x, dq.y);
    const real turn_of_b = pick(asleep, -of_a.y, of_b.y);
    moving[TOP_PHI] = x[D_PHI][i] + (of_a.y + turn_of_b);
    moving[TOP_PSI] = s->top.parity[i] * (x[D_PSI][i] + (of_a.y - turn_of_b));

    const real upper = squared(half_a(m, i)), lower = squared(half_b(m, i));
    const real length = square_root(upper * lower), scale = K(4.0) / (upper + lower);
    const point node = node_of(m, i), d_node = vary_node(attitude_of(m, i), dq);
    const real along = mul_add(m->wx[i], node.x, m->wy[i] * node.y);
    const real by_node =
        mul_add(m->wx[i], d_node.x, mul_add(m->wy[i], d_node.y, -(along * (of_a.x + of_b.x))));
    const real d_along =
        mul_add(x[D_WX][i], node.x, mul_add(x[D_WY][i], node.y, s->top.rate[i] * by_node));
    const nutation d = {pick(asleep, dq.x, K(0.5) * scale * length * (of_b.x - of_a.x)),
                        pick(asleep, dq.x, d_along / length)};
    observe_reduced(&s->top, i, x, d, scale * lower, scale * upper, asleep, moving);
}

#endif
#endif
