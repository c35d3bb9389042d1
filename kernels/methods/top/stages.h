/* A step of the spherical top, as kicks and drifts in turn.
 *
 * The attitude is the quaternion q, and w = h/2 L/I1 is the angular momentum in world axes. Over a
 * fraction c of a step, each half of the motion has a closed form:
 *
 *   drift, without gravity   q <- (cos c|w|, sin c|w| w/|w|) q
 *   kick, gravity alone      w <- w + 4 c beta n,   where n = (z x axis)/2
 *
 * The sine and cosine are series in |w|^2. Cut short, they still give a rotation about w, so both
 * momenta hold to rounding whatever the degree.
 *
 * A method's file first defines ORDER, MOST_HALF_TURN (the limit on |w|), DRIFTS (how many a step
 * has) and the first half, up to and including the middle, of the symmetric tables `kicks` and
 * `drifts`. A step has one kick more than it has drifts. */
#ifndef TT_KERNELS_METHODS_TOP_STAGES_H
#define TT_KERNELS_METHODS_TOP_STAGES_H

#include "kernels/methods/top/turns.h"

/* What a step changes. Gravity has no torque about the vertical, so w's third part is constant. */
typedef struct {
    lanes qw, qx, qy, qz;
    lanes wx, wy;
} spinning;

/* Along the line of nodes, and half as long as the sine of the tilt. */
INLINE point node_of(const spinning *m, int i)
{
    return (point){mul_add(m->qw[i], m->qx[i], -(m->qz[i] * m->qy[i])),
                   mul_add(m->qw[i], m->qy[i], m->qz[i] * m->qx[i])};
}

INLINE real squared_momentum(const spinning *m, real wz_squared, int i)
{
    return mul_add(m->wx[i], m->wx[i], mul_add(m->wy[i], m->wy[i], wz_squared));
}

/* The correctors' torques are gravity's, times polynomials in sag = -beta cos(tilt)/2. They cost a
 * few operations, and spare many stages. */
INLINE real kick_share(real sag, real beta_squared, int k)
{
    real share = splat(kicks[k].share);
    real per_sag = splat(kicks[k].linear);
    if (kicks[k].quadratic != 0) {
        share = mul_add(splat(kicks[k].per_beta_squared), beta_squared, share);
        per_sag = mul_add(splat(kicks[k].quadratic), sag, per_sag);
    }
    if (kicks[k].linear != 0 || kicks[k].quadratic != 0)
        share = mul_add(per_sag, sag, share);
    return share;
}

/* -cos(tilt)/2 */
INLINE real half_depth(const spinning *m, int i)
{
    return mul_add(m->qx[i], m->qx[i], mul_add(m->qy[i], m->qy[i], K(-0.5)));
}

INLINE void kick(spinning *m, real beta, real beta_squared, int i, int k)
{
    const real strength = kick_share(beta * half_depth(m, i), beta_squared, k) * beta;
    const point node = node_of(m, i);
    m->wx[i] = mul_add(strength, node.x, m->wx[i]);
    m->wy[i] = mul_add(strength, node.y, m->wy[i]);
}

/* cos c|w| from the even powers, or sin c|w| / |w| from the odd. All but `square` is known to the
 * compiler, which leaves one fused operation a term. */
INLINE real series(real square, int d, int first)
{
    real sum = K(0.0);
    UNROLL
    for (int pair = MOST_DEGREE / 2; pair >= 0; pair--) {
        const int n = 2 * pair + first;
        const real term = splat(drifts[d].terms[n]);
        if (n <= drifts[d].degree)
            sum = n + 2 > drifts[d].degree ? term : mul_add(sum, square, term);
    }
    return sum;
}

INLINE void drift(spinning *m, const lanes wz, int i, real cosine, real sine)
{
    const real x = sine * m->wx[i], y = sine * m->wy[i], z = sine * wz[i];
    const real qw = m->qw[i], qx = m->qx[i], qy = m->qy[i], qz = m->qz[i];
    m->qw[i] = mul_add(-x, qx, mul_add(-y, qy, mul_add(-z, qz, cosine * qw)));
    m->qx[i] = mul_add(x, qw, mul_add(y, qz, mul_add(-z, qy, cosine * qx)));
    m->qy[i] = mul_add(-x, qz, mul_add(y, qw, mul_add(z, qx, cosine * qy)));
    m->qz[i] = mul_add(x, qy, mul_add(-y, qx, mul_add(z, qw, cosine * qz)));
}

INLINE int mirrored(int k, int last)
{
    return k < last - k ? k : last - k;
}

/* The loops are short so that the processor can overlap many members' long chains of operations. */
INLINE void take_stages(spinning *m, const lanes wz, const lanes beta)
{
    lanes wz_squared, beta_squared;
    EACH (i) {
        wz_squared[i] = wz[i] * wz[i];
        beta_squared[i] = beta[i] * beta[i];
    }
    UNROLL
    for (int stage = 0; stage <= DRIFTS; stage++) {
        EACH (i)
            kick(m, beta[i], beta_squared[i], i, mirrored(stage, DRIFTS));
        if (stage == DRIFTS)
            break;

        const int d = mirrored(stage, DRIFTS - 1);
        lanes cosine, sine;
        EACH (i) {
            const real square = squared_momentum(m, wz_squared[i], i);
            cosine[i] = series(square, d, 0);
            sine[i] = series(square, d, 1);
        }
        EACH (i)
            drift(m, wz, i, cosine[i], sine[i]);
    }
}

#endif
