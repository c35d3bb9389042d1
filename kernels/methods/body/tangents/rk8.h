/* The derivative of a step of Prince's pair, and its error.
 *
 * The stages leave the unit sphere, so within a step the attitude's variation is that of all four
 * parts of the quaternion: q (0, e/2) at first. The VARIABLES after those are a tangent's rows. */
#ifndef TT_KERNELS_METHODS_BODY_TANGENTS_RK8_H
#define TT_KERNELS_METHODS_BODY_TANGENTS_RK8_H

#include "kernels/methods/body/tangents/tangent.h"

#ifdef DIRECTIONS

typedef struct {
    stage at;
    quaternion attitude;
    real twice_per_norm;
} kept_stage;

/* The turn that a variation of q comes to, times half the norm of q. */
INLINE vector turn_within(quaternion q, quaternion dq)
{
    return composed((quaternion){q.w, scaled(K(-1.0), q.v)}, dq).v;
}

INLINE real twice_per_norm(quaternion q)
{
    return K(2.0) / mul_add(q.w, q.w, inner(q.v, q.v));
}

/* q (0, a/2) */
INLINE quaternion spun(quaternion q, vector a)
{
    const vector half_a = scaled(K(0.5), a);
    return (quaternion){-inner(q.v, half_a), plus_crossed(scaled(q.w, half_a), q.v, half_a)};
}

INLINE void find_means(CONSTANT_POINTER scalar *weights, int count, const stage_slopes *slopes,
                       lanes *mean)
{
    UNROLL_ROWS
    for (int j = 0; j < VARIABLES; j++)
        EACH (i)
            mean[j][i] = count == 0 ? K(0.0) : weighted_sum(weights, count, slopes, j, i);
}

SHARED void keep_stage(const stage_context *restrict x, const lanes *restrict mean, scalar node,
                       kept_stage *restrict kept)
{
    EACH (i) {
        motion m;
        follow_slopes(x, i, mean, node, &m);
        find_stage(x->s, &m, i, momenta_of(x->s, &m, i), &kept[i].at);
        kept[i].attitude = quaternion_get(m.attitude, i);
        kept[i].twice_per_norm = twice_per_norm(kept[i].attitude);
    }
}

/* Where these mean slopes lead a tangent: all but its turn, and the quaternion's variation. */
INLINE quaternion follow_varied_slopes(const method_state *s, int i, const lanes *own,
                                       const lanes *mean, variation *x)
{
    const real h = s->step[i];
    read_variation(own, i, x);
    FOR (j, PHASE - D_POSITION)
        x->of[D_POSITION + j] = mul_add(h, mean[POSITION + j][i], x->of[D_POSITION + j]);
    const quaternion dq = spun(quaternion_get(s->now.attitude, i), vector_of(x->of + D_TURN));
    return (quaternion){mul_add(h, mean[ATTITUDE][i], dq.w),
                        plus_scaled(dq.v, h, vector_get(mean + ATTITUDE + 1, i))};
}

SHARED void vary_slopes(const method_state *restrict s, const kept_stage *restrict kept,
                        const lanes *restrict own, const lanes *restrict mean,
                        lanes *restrict slopes)
{
    EACH (i) {
        const quaternion q = kept[i].attitude;
        const vector p = kept[i].at.momentum;
        variation x;
        real rates[KICKED];
        const quaternion dq = follow_varied_slopes(s, i, own, mean, &x);
        put_vector(x.of + D_TURN, scaled(kept[i].twice_per_norm, turn_within(q, dq)));
        vary_loads(s, i, &kept[i].at, &x, rates);

        const vector omega = omega_of(s, i, p), varied_omega = vary_omega(s, i, p, &x);
        const quaternion first = spun(dq, omega), second = spun(q, varied_omega);
        quaternion_set(slopes + ATTITUDE, i,
                       (quaternion){first.w + second.w, plus(first.v, second.v)});
        put_vector(rates, plus_crossed(plus_crossed(vector_of(rates), p, varied_omega),
                                       vector_of(x.of + D_MOMENTUM), omega));
        FOR (k, 3 * IS_FREE)
            slopes[POSITION + k][i] = x.of[D_VELOCITY + k];
        FOR (j, KICKED)
            slopes[MOMENTUM + j][i] = rates[j];
    }
}

/* The largest part of a tangent, with each rate as the way that it goes in a step. The rates alone
 * will not do, since for a turn about the vertical they are nothing but rounding. */
INLINE real size_of(const method_state *s, int i, const real *x)
{
    real size = K(0.0);
    FOR (j, PHASE) {
        const bool angular = j >= D_MOMENTUM && j < D_VELOCITY;
        const real rate =
            angular ? s->inverse_moments[angular ? j - D_MOMENTUM : 0][i] * x[j] : x[j];
        size = greater(absolute(j < D_MOMENTUM ? x[j] : s->step[i] * rate), size);
    }
    return size;
}

/* Gives the relative error. A tangent that leaves 0 has the same in any step, and so is let go. */
INLINE real move_tangent(const method_state *s, int i, quaternion end, const lanes *mean,
                         const lanes *errors, lanes *own)
{
    variation x;
    real missed[PHASE];
    read_variation(own, i, &x);
    const real before = size_of(s, i, x.of);
    const quaternion dq = follow_varied_slopes(s, i, own, mean, &x);
    put_vector(x.of + D_TURN, scaled(twice_per_norm(end), turn_within(end, dq)));
    FOR (j, PHASE) {
        own[j][i] = x.of[j];
        missed[j] = s->step[i] * errors[1 + j][i];
    }
    put_vector(missed + D_TURN,
               scaled(K(2.0) * s->step[i], turn_within(end, quaternion_get(errors + ATTITUDE, i))));
    const real size = greater(before, size_of(s, i, x.of)), error = size_of(s, i, missed);
    return pick((before > SMALLEST_NORMAL) & is_finite(size + error), error / size, K(0.0));
}

SHARED void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    stage_context context = {s, &s->now};
    stage_slopes slopes;
    kept_stage kept[STAGES][TT_PACKS];
    lanes mean[EQUATIONS], errors[VARIABLES];
    UNROLL
    for (int k = 0; k < STAGES; k++) {
        find_means(COUPLING[k], k, &slopes, mean);
        keep_stage(&context, (const lanes *)mean, NODE[k], kept[k]);
        if (k < STAGES - 1)
            find_slopes(&context, (const lanes *)mean, NODE[k], slopes.of[k]);
    }
    for (int d = 0; d < DIRECTIONS; d++) {
        const lanes *own = (const lanes *)all[d];
        UNROLL
        for (int k = 0; k < STAGES; k++) {
            find_means(COUPLING[k], k, &slopes, mean);
            vary_slopes(s, kept[k], own, (const lanes *)mean, slopes.of[k]);
        }
        find_means(WEIGHT, STAGES, &slopes, mean);
        find_means(ERROR_WEIGHT, STAGES, &slopes, errors);
        EACH (i)
            error[i] = greater(move_tangent(s, i, quaternion_get(t->attitude, i),
                                            (const lanes *)mean, (const lanes *)errors, all[d]),
                               error[i]);
    }
}

#endif
#endif
