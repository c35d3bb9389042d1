/* Solving one_segment.h's equation with only the diagonal of its Jacobian, so that the work grows
 * as the model does.
 *
 * Each iteration gains a factor of about (h w / 2)^2, where w is the highest frequency of the
 * couplings. That convergence is linear, so it must go on until the updates are only rounding. A
 * step that is too long for it to converge is also too long to follow the motion. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_SEGMENT_JACOBI_H
#define TT_KERNELS_METHODS_LAGRANGIAN_SEGMENT_JACOBI_H

enum {
    USUAL_JACOBI_ITERATIONS = 8
};

/* Ahead of a wave each velocity is far below the last. One that is below this share of the greatest
 * is found only to the rounding of that share. */
#define SLIGHT_SPEED BY_PRECISION(K(0x1p-26), K(0x1p-12))
/* Updates that have stopped falling are rounding if they are within this share of the greatest. */
#define MOST_STALLED_UPDATE BY_PRECISION(K(0x1p-40), K(0x1p-16))

typedef struct {
    real greatest_speed, greatest_update;
    real excess; /* the most by which an update is beyond its own rounding */
} jacobi_progress;

OUT_OF_LINE void iterate(const motion *m, int i, attempt *a, jacobi_progress *now)
{
    const real h = m->step[i];
    const real last_bits = ROUNDING / absolute(h);
    linearization l[NODES];
    place_nodes(m, i, a);
    FOR (k, NODES)
        linearize(m, i, &a->nodes[k], a->guess, splat(NODE[k]) * h, &l[k]);
    real speed = K(0.0), change = K(0.0), excess = K(0.0);
    FOR (j, N) {
        real residual = m->p[j].high[i], slope = K(0.0), force = K(0.0), d_force = K(0.0);
        FOR (k, NODES) {
            const real weight = splat(WEIGHT[k]), kick = splat(WEIGHT[k] * (1 - NODE[k])) * h;
            const real own = pick(is_finite(l[k].d_forces[j]), l[k].d_forces[j], K(0.0));
            residual = mul_add(kick, l[k].forces[j], mul_add(-weight, l[k].momenta[j], residual));
            slope = mul_add(-kick, own, mul_add(weight, l[k].d_momenta[j], slope));
            force = mul_add(weight, l[k].forces[j], force);
            d_force = mul_add(weight, own, d_force);
        }
        const real update = a->update[j] = (residual + m->p[j].low[i]) / slope;
        a->by.velocity[j] = a->guess[j] + update;
        a->by.force[j] = mul_add(d_force, update, force);
        const real scale = speed_scale(m, i, j, a->by.velocity[j]);
        const real blur = CYCLIC[j] ? K(0.0) : last_bits * absolute(m->q[j].high[i]);
        speed = greater(scale, speed);
        change = greater(absolute(update), change);
        excess =
            greater(absolute(update) - mul_add(ROUNDING, scale, blur + m->noise[j][i]), excess);
    }
    *now = (jacobi_progress){speed, change, excess};
}

/* A lane that has converged keeps its guess, and so its bits. One that is mispredicted starts
 * afresh from its last velocity, lest a wild guess lead to another root. */
INLINE bool solve_pack(const motion *m, int i, attempt *a, mask live, real *status)
{
    jacobi_progress now;
    iterate(m, i, a, &now);
    const mask mispredicted = live & is_mispredicted(m, i, a->update, MOST_MISPREDICTION);
    mask pending = live, afresh = mispredicted;
    real last = TT_INFINITY, before_last = TT_INFINITY;
    for (int n = 1; n < MOST_JACOBI_ITERATIONS; n++) {
        mask done = now.excess <= ROUNDING * SLIGHT_SPEED * now.greatest_speed;
        if (n > USUAL_JACOBI_ITERATIONS)
            done |= (now.greatest_update >= before_last) &
                    (now.greatest_update <= MOST_STALLED_UPDATE * now.greatest_speed);
        pending &= afresh | is_false(done);
        if (!any_lane(pending))
            break;
        FOR (j, N)
            a->guess[j] =
                pick(pending, pick(afresh, m->recent[j][i], a->by.velocity[j]), a->guess[j]);
        afresh = is_false(EVERY_LANE);
        before_last = last;
        last = now.greatest_update;
        iterate(m, i, a, &now);
    }
    a->by.power = K(0.0);
    FOR (k, NODES)
        a->by.power += splat(WEIGHT[k]) * power_at(m, i, &a->nodes[k], a->by.velocity);
    const mask coarse =
        any_lane(mispredicted) ? mispredicted & is_segment_too_coarse(m, i, &a->by) : mispredicted;
    return flag_failures(&a->by, live, is_false(EVERY_LANE), coarse | pending, status);
}

SHARED bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    bool failed = false;
    EACH (i) {
        FOR (j, N)
            t->pack[i].guess[j] = s->predicted[j][i];
        failed |= solve_pack(&s->m, i, &t->pack[i], live[i], &status[i]);
    }
    return failed;
}

#endif
