/* Variational steps of a one-segment discrete Lagrangian, by Newton's method.
 *
 * The path is q + c h v for c from 0 to 1, and the discrete Lagrangian is a quadrature of L along
 * it, with nodes c and weights b. The forced discrete Euler-Lagrange equations are then
 *
 *   p0 = sum b (P - (1 - c) h F)      solved for v
 *   q1 = q0 + h v
 *   p1 = p0 + h sum b F
 *
 * The including file gives NODES, NODE and WEIGHT. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_ONE_SEGMENT_H
#define TT_KERNELS_METHODS_LAGRANGIAN_ONE_SEGMENT_H

#define SOLVES_EACH_STEP
#include "kernels/methods/lagrangian/resolution.h"

/* Past velocities, from whose extrapolation one Newton iteration is usually enough. */
enum {
    HISTORY = BY_PRECISION(8, 4)
};

/* A prediction that misses by more is of no use: the motion is not smooth on the scale of a step.
 */
#define MOST_MISPREDICTION K(0x1p-7)

typedef struct {
    motion m;
    lanes history[HISTORY - 2]
                 [N]; /* those before m.recent, newest first; the oldest is needed no more */
    lanes predicted[N];
} method_state;

typedef struct {
    real guess[N], update[N];
    point nodes[NODES];
    step_rates by;
} attempt;

typedef struct {
    attempt pack[TT_PACKS];
} method_trial;

INLINE void begin_steps(method_state *s, int i, const linearization *l)
{
    for (int j = 0; j < N; j++) {
        s->predicted[j][i] = s->m.recent[j][i];
        for (int age = 0; age < HISTORY - 2; age++)
            s->history[age][j][i] = s->m.recent[j][i];
    }
}

INLINE void place_nodes(const motion *m, int i, attempt *a)
{
    FOR (k, NODES) {
        const real reach = splat(NODE[k]) * m->step[i];
        place(m, i, a->guess, reach, reach, &a->nodes[k]);
    }
}

/* A compiler may not drop a product with 0, so those that are known are skipped. */
INLINE bool is_steady(int j)
{
    return (STEADY >> j) & 1;
}

/* Takes one node's share from the residual, and adds it to the Jacobian. */
INLINE void add_node(const linearization *l, int k, real h, real *residual, real *jacobian)
{
    const real weight = splat(WEIGHT[k]);
    const real kick = splat(WEIGHT[k] * (1 - NODE[k])) * h;
    FOR (j, N)
        residual[j] = mul_add(kick, l->forces[j], mul_add(-weight, l->momenta[j], residual[j]));
    FOR (j, N * N) {
        real share = weight * l->d_momenta[j];
        if (!is_steady(j / N))
            share = mul_add(-kick, l->d_forces[j], share);
        jacobian[j] = k == 0 ? share : jacobian[j] + share;
    }
}

/* One Newton iteration. The forces follow the update to first order, which spares an evaluation.
 * All but the first give the Jacobian's diagonal. */
INLINE void iterate(const motion *m, int i, attempt *a, bool first, real *diagonal)
{
    linearization l[NODES];
    real jacobian[N * N];
    real update[N];
    FOR (j, N)
        update[j] = m->p[j].high[i];
    FOR (k, NODES) {
        linearize(m, i, &a->nodes[k], a->guess, splat(NODE[k]) * m->step[i], &l[k]);
        if (!first)
            drop_infinite_derivatives(&l[k]);
        add_node(&l[k], k, m->step[i], update, jacobian);
    }
    FOR (j, N) {
        update[j] += m->p[j].low[i];
        if (!first)
            diagonal[j] = jacobian[j * N + j];
    }
#if COORDINATES == 3 && !TT_SINGLE
    solve_three(jacobian, update);
#else
    solve(jacobian, update, N);
#endif

    FOR (j, N) {
        a->update[j] = update[j];
        a->by.velocity[j] = a->guess[j] + update[j];
        FOR (k, NODES) {
            real force = l[k].forces[j];
            FOR (by, N)
                if (!is_steady(j))
                    force = mul_add(l[k].d_forces[j * N + by], update[by], force);
            a->by.force[j] = k == 0 ? splat(WEIGHT[k]) * force
                                    : mul_add(splat(WEIGHT[k]), force, a->by.force[j]);
        }
    }
    a->by.power = K(0.0);
    FOR (k, NODES)
        a->by.power += splat(WEIGHT[k]) * power_at(m, i, &a->nodes[k], a->by.velocity);
}

/* Few iterations need the residual, so it is found again here rather than kept by them all. */
OUT_OF_LINE void find_residual(const motion *m, int i, const attempt *a, misfit *fit)
{
    const real h = m->step[i];
    real jacobian[N * N];
    real terms[N];
    for (int j = 0; j < N; j++) {
        fit->residual[j] = dd_value(&m->p[j], i);
        terms[j] = absolute(fit->residual[j]);
    }
    for (int k = 0; k < NODES; k++) {
        linearization l;
        linearize_out_of_line(m, i, &a->nodes[k], a->guess, splat(NODE[k]) * h, &l);
        add_node(&l, k, h, fit->residual, jacobian);
        add_impulse_terms(m, i, &a->nodes[k], a->guess, splat(WEIGHT[k] * (1 - NODE[k])) * h,
                          terms);
    }
    find_rounding(m, i, a->guess, jacobian, terms, N, fit);
}

/* A lane that is mispredicted starts afresh from its last velocity, lest a wild guess lead to
 * another root. */
OUT_OF_LINE bool iterate_to_convergence(const motion *m, int i, attempt *a, mask pending,
                                        real *status)
{
    const mask mispredicted = pending & is_mispredicted(m, i, a->update, MOST_MISPREDICTION);
    for (int j = 0; j < N; j++)
        a->guess[j] =
            pick(pending, pick(mispredicted, m->recent[j][i], a->by.velocity[j]), a->guess[j]);
    newton n;
    begin_newton(&n, pending, 2);
    do {
        place_nodes(m, i, a);
        iterate(m, i, a, false, n.fit.diagonal);
        if (needs_residual(&n))
            find_residual(m, i, a, &n.fit);
    } while (next_guess(m, i, &n, a->guess, a->update, N));
    const mask suspect = mispredicted | n.restarted;
    const mask coarse = any_lane(suspect) ? suspect & is_segment_too_coarse(m, i, &a->by) : suspect;
    return flag_failures(&a->by, pending, n.failed, coarse, status);
}

/* The loops are short so that the processor can overlap the packs' long chains of operations. */
INLINE bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    EACH (i) {
        FOR (j, N)
            t->pack[i].guess[j] = s->predicted[j][i];
        place_nodes(&s->m, i, &t->pack[i]);
    }
    EACH (i)
        iterate(&s->m, i, &t->pack[i], true, 0);
    bool failed = false;
    EACH (i) {
        attempt *a = &t->pack[i];
        const mask pending = live[i] & is_mispredicted(&s->m, i, a->update, NEWTON_TOLERANCE);
        if (!any_lane(pending))
            continue;
        real outcome = status[i];
        COPY_OF(const motion, from, &s->m);
        COPY_OF(attempt, solved, a);
        failed |= iterate_to_convergence(from, i, solved, pending, &outcome);
        *a = *solved;
        status[i] = outcome;
    }
    return failed;
}

/* The polynomial through the last values has binomial coefficients as its weights, one step on. */
INLINE void remember(method_state *s, int i, int j, real velocity)
{
    scalar weight = HISTORY;
    real sum = splat(weight) * velocity;
    FOR (age, HISTORY - 1) {
        const real older = age == 0 ? s->m.recent[j][i] : s->history[age - 1][j][i];
        if (age > 0)
            s->history[age - 1][j][i] = velocity;
        velocity = older;
        weight *= -(scalar)(HISTORY - 1 - age);
        weight /= (scalar)(age + 2);
        sum = mul_add(splat(weight), older, sum);
    }
    s->predicted[j][i] = sum;
}

INLINE void method_commit(method_state *s, const method_trial *t)
{
    EACH (i) {
        FOR (j, N)
            remember(s, i, j, t->pack[i].by.velocity[j]);
        move_on(&s->m, i, &t->pack[i].by, t->pack[i].by.velocity);
    }
}

/* The middle of the shorter step is (1 + fraction)/2 of a step on from that of the last. */
INLINE void method_shorten(method_state *s, int i, real fraction)
{
    s->m.step[i] *= fraction;
    for (int j = 0; j < N; j++)
        s->predicted[j][i] +=
            K(0.5) * (fraction - K(1.0)) * (s->predicted[j][i] - s->m.recent[j][i]);
}

#include "kernels/methods/lagrangian/method.h"
#include "kernels/methods/lagrangian/tangents/one_segment.h"

#include "kernels/march.h"

#endif
