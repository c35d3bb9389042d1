/* Variational steps of a one-segment discrete Lagrangian.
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
    return STEADY[j];
}

/* Takes one node's share from the residual, and adds it to the Jacobian. */
INLINE void add_node(const linearization *l, int k, real h, real *residual, real *jacobian)
{
    const real weight = splat(WEIGHT[k]);
    const real kick = splat(WEIGHT[k] * (1 - NODE[k])) * h;
    FOR (j, N)
        residual[j] = mul_add(kick, l->forces[j], mul_add(-weight, l->momenta[j], residual[j]));
    FOR (j, ENTRIES) {
        real share = weight * l->d_momenta[j];
        if (!is_steady(DIAGONAL ? j : j / N))
            share = mul_add(-kick, l->d_forces[j], share);
        jacobian[j] = k == 0 ? share : jacobian[j] + share;
    }
}

/* Either gives method_solve. */
#if DIAGONAL
#include "kernels/methods/lagrangian/segment_jacobi.h"
#else
#include "kernels/methods/lagrangian/segment_newton.h"
#endif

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
