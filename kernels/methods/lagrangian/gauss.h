/* Galerkin variational steps of order 2s: a polynomial path of degree s, and a discrete Lagrangian
 * that is the quadrature of L on s Gauss points.
 *
 * With the velocities v at the nodes as unknowns, its equations are those of Gauss collocation:
 *
 *   Q = q0 + h A v,   P(Q, v) = p0 + h A F(Q, v)      at each node
 *   q1 = q0 + h b.v,  p1 = p0 + h b.F
 *
 * They are solved by sweeping from forces to momenta to velocities, which needs only the n x n mass
 * matrix. Members on which the sweeps stall get Newton's method on all s n unknowns.
 *
 * The including file gives NODES, NODE, WEIGHT (b) and COUPLING (A). */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_GAUSS_H
#define TT_KERNELS_METHODS_LAGRANGIAN_GAUSS_H

enum {
    ORDER = 2 * NODES
};

#define MOST_UNKNOWNS (NODES * COORDINATES)
#include "kernels/methods/lagrangian/resolution.h"

enum {
    UNKNOWNS = NODES * N,
    /* A step that takes more sweeps than this is long enough to inspect. */
    USUAL_SWEEPS = BY_PRECISION(12, 6),
    MOST_SWEEPS = BY_PRECISION(24, 12)
};

/* Sweeps converge linearly, gaining a factor of 5 to 100 each, so the last change must be tiny. */
#define SWEEP_TOLERANCE BY_PRECISION(K(0x1p-46), K(0x1p-19))
#define FEWEST_SWEEPS K(2.0)
#define MOST_MISPREDICTION K(0.5)

typedef struct {
    motion m;
    lanes predicted[NODES][N];
    lanes least_sweeps; /* one less than the last step needed; testing sooner would be wasted */
} method_state;

typedef struct {
    real q[N], p[N];      /* at the start of the step */
    real guess[UNKNOWNS]; /* node after node */
    point nodes[NODES];
    real aims[NODES][N]; /* where the nodes are going */
    real forces[UNKNOWNS];
    real v[UNKNOWNS]; /* better than the guess */
    step_rates by;
    real negligible[N];
    real sweeps; /* that it has needed, or will need at least */
    mask pending;
} attempt;

typedef struct {
    attempt pack[TT_PACKS];
} method_trial;

INLINE void begin_steps(method_state *s, int i, const linearization *l)
{
    for (int k = 0; k < NODES; k++)
        for (int j = 0; j < N; j++)
            s->predicted[k][j][i] = s->m.recent[j][i];
    s->least_sweeps[i] = FEWEST_SWEEPS;
}

/* The sum over the nodes of weights times values, for each coordinate. */
INLINE void combine(CONSTANT_POINTER scalar *weights, const real *values, real *sums)
{
    FOR (j, N) {
        sums[j] = splat(weights[0]) * values[j];
        FOR (k, NODES - 1)
            sums[j] = mul_add(splat(weights[k + 1]), values[(k + 1) * N + j], sums[j]);
    }
}

INLINE void locate_node(const motion *m, int i, const attempt *a, int k, point *node)
{
    combine(COUPLING[k], a->guess, node->at);
    FOR (j, N)
        node->at[j] = mul_add(m->step[i], node->at[j], a->q[j]);
    node->at[N] = m->time.high[i] + (m->time.low[i] + splat(NODE[k]) * m->step[i]);
}

SHARED void place_nodes(const motion *m, int i, const attempt *a, point *nodes)
{
    FOR (k, NODES) {
        locate_node(m, i, a, k, &nodes[k]);
        model_place(m->constants, i, nodes[k].at, 0, nodes[k].at + N + 1);
    }
}

INLINE void set_node(attempt *a, int k, mask chosen, const point *node)
{
    FOR (j, N + 1 + PLACED)
        a->nodes[k].at[j] = pick(chosen, node->at[j], a->nodes[k].at[j]);
}

SHARED __attribute__((cold)) void replace_nodes(const motion *m, int i, attempt *a, mask far)
{
    point exact[NODES];
    place_nodes(m, i, a, exact);
    UNROLL_ROWS
    for (int k = 0; k < NODES; k++)
        set_node(a, k, far, &exact[k]);
}

/* Finds where the guess puts the nodes. Returns the greatest square of an angle by which a sine
 * must turn; only that is used of the placing, so the compiler drops the rest. */
INLINE real aim_nodes(const motion *m, int i, attempt *a)
{
    anchor by = {.slight = true, .widest = K(0.0)};
    FOR (k, NODES) {
        point aim;
        locate_node(m, i, a, k, &aim);
        FOR (j, N)
            a->aims[k][j] = aim.at[j];
        by.from = a->nodes[k].at;
        model_place(m->constants, i, aim.at, &by, aim.at + N + 1);
    }
    return by.widest;
}

INLINE void turn_nodes(const motion *m, int i, attempt *a, bool slight)
{
    real from[N + 1 + PLACED];
    anchor by = {from, slight, K(0.0)};
    FOR (k, NODES) {
        real *at = a->nodes[k].at;
        FOR (j, N + 1 + PLACED)
            from[j] = at[j];
        FOR (j, N)
            at[j] = a->aims[k][j];
        model_place(m->constants, i, at, &by, at + N + 1);
    }
    if (!slight && any_lane(by.widest > SMALL_TURN))
        replace_nodes(m, i, a, by.widest > SMALL_TURN);
}

/* Each sweep turns the sines on from the last, so the late ones cost next to nothing. */
INLINE void move_nodes(const motion *m, attempt *pack)
{
    real widest = K(0.0);
    EACH (i)
        widest = greater(aim_nodes(m, i, &pack[i]), widest);
    if (any_lane(widest > SLIGHT_TURN)) {
        EACH (i)
            turn_nodes(m, i, &pack[i], false);
    } else {
        EACH (i)
            turn_nodes(m, i, &pack[i], true);
    }
}

INLINE void node_momenta(const motion *m, int i, const attempt *a, int k, real *p)
{
    combine(COUPLING[k], a->forces, p);
    FOR (j, N)
        p[j] = mul_add(m->step[i], p[j], a->p[j]);
}

INLINE void find_forces(const motion *m, int i, attempt *a)
{
    FOR (k, NODES)
        model_forces(m->constants, i, a->nodes[k].at, a->guess + k * N, a->forces + k * N);
}

INLINE void find_node_velocities(const motion *m, int i, const attempt *a, real *v)
{
    FOR (k, NODES) {
        real p[N];
        node_momenta(m, i, a, k, p);
        model_velocities(m->constants, i, a->nodes[k].at, a->guess + k * N, p, v + k * N);
    }
}

/* Positions follow from the guess, so velocities that a sweep leaves alone solve both equations.
 * One that only rounding moves may never be left alone: stalled_on_rounding judges it. */
INLINE mask has_converged(const attempt *a, const real *v)
{
    mask converged = EVERY_LANE;
    FOR (j, N) {
        real excess = -a->negligible[j];
        FOR (k, NODES)
            excess += absolute(v[k * N + j] - a->guess[k * N + j]);
        const real size = absolute(v[j]) + absolute(v[UNKNOWNS - N + j]);
        converged &= mul_add(-SWEEP_TOLERANCE, size, excess) <= K(0.0);
    }
    return converged;
}

/* A lane that has converged keeps its guess, so further sweeps give it the same bits again. */
INLINE void take_velocities(attempt *a, const real *v, real sweeps)
{
    const mask due = sweeps >= a->sweeps;
    a->sweeps = pick(a->pending & due, sweeps, a->sweeps);
    a->pending &= is_false(due & has_converged(a, v));
    FOR (k, UNKNOWNS) {
        a->guess[k] = pick(a->pending, v[k], a->guess[k]);
        a->v[k] = v[k];
    }
}

/* Until some lane is due for its test, none has converged. */
INLINE void improve_guess(const motion *m, int i, attempt *a, real sweeps, bool testing)
{
    real v[UNKNOWNS];
    find_node_velocities(m, i, a, v);
    if (testing)
        take_velocities(a, v, sweeps);
    else
        FOR (k, UNKNOWNS)
            a->guess[k] = v[k];
}

INLINE void begin_attempt(const method_state *s, int i, mask live, attempt *a)
{
    FOR (k, UNKNOWNS)
        a->guess[k] = s->predicted[k / N][k % N][i];
    FOR (j, N) {
        a->q[j] = dd_value(&s->m.q[j], i);
        a->p[j] = dd_value(&s->m.p[j], i);
        a->negligible[j] = K(16.0) * negligible_speed(&s->m, i, j);
    }
    a->pending = live;
    a->sweeps = pick(live, s->least_sweeps[i], splat((scalar)USUAL_SWEEPS));
    place_nodes(&s->m, i, a, a->nodes);
}

/* The loops are short so that the processor can overlap the packs' long chains of operations. */
INLINE void sweep_to_convergence(const motion *m, attempt *pack)
{
    real soonest = pack[0].sweeps;
    EACH (i)
        soonest = lesser(pack[i].sweeps, soonest);
    for (int n = 1; n <= MOST_SWEEPS; n++) {
        const real sweeps = splat((scalar)n);
        const bool testing = any_lane(soonest <= sweeps);
        if (n > 1)
            move_nodes(m, pack);
        EACH (i)
            find_forces(m, i, &pack[i]);
        mask pending = is_false(EVERY_LANE);
        EACH (i) {
            improve_guess(m, i, &pack[i], sweeps, testing);
            pending |= pack[i].pending;
        }
        if (testing && !any_lane(pending))
            return;
    }
}

/* Adds to the Jacobian what depends on the state at node k. That node's positions move with the
 * velocities at node u by A[k][u] h; linearizing with and without a reach tells by how much. */
INLINE void add_node_to_jacobian(const linearization *still, const linearization *moved, real h,
                                 int k, real *jacobian)
{
    for (int u = 0; u < NODES; u++) {
        for (int entry = 0; entry < N * N; entry++) {
            const real coupling = splat(COUPLING[k][u]);
            const real own = u == k ? K(1.0) : K(0.0);
            const real d_momentum =
                mul_add(coupling, moved->d_momenta[entry] - still->d_momenta[entry],
                        own * still->d_momenta[entry]);
            const real d_force = mul_add(coupling, moved->d_forces[entry] - still->d_forces[entry],
                                         own * still->d_forces[entry]);
            real *column = jacobian + (entry / N) * UNKNOWNS + u * N + entry % N;
            column[k * N * UNKNOWNS] += d_momentum;
            for (int row = 0; row < NODES; row++)
                column[row * N * UNKNOWNS] -= h * splat(COUPLING[row][k]) * d_force;
        }
    }
}

/* Finds the nodes, the forces, the residual and the Jacobian at the guess. */
OUT_OF_LINE void linearize_path(const motion *m, int i, attempt *a, misfit *fit, real *jacobian)
{
    for (int entry = 0; entry < UNKNOWNS * UNKNOWNS; entry++)
        jacobian[entry] = K(0.0);
    place_nodes(m, i, a, a->nodes);
    for (int k = 0; k < NODES; k++) {
        linearization still;
        linearization moved;
        linearize_out_of_line(m, i, &a->nodes[k], a->guess + k * N, K(0.0), &still);
        linearize_out_of_line(m, i, &a->nodes[k], a->guess + k * N, m->step[i], &moved);
        add_node_to_jacobian(&still, &moved, m->step[i], k, jacobian);
        for (int j = 0; j < N; j++) {
            a->forces[k * N + j] = still.forces[j];
            fit->residual[k * N + j] = -still.momenta[j];
        }
    }
    for (int k = 0; k < NODES; k++) {
        real p[N];
        node_momenta(m, i, a, k, p);
        for (int j = 0; j < N; j++)
            fit->residual[k * N + j] += p[j];
    }
}

/* The impulse up to a node has at most the terms of that over the whole step. */
OUT_OF_LINE void find_path_rounding(const motion *m, int i, const attempt *a, const real *jacobian,
                                    misfit *fit)
{
    real terms[UNKNOWNS];
    for (int j = 0; j < N; j++)
        terms[j] = absolute(a->p[j]);
    for (int k = 0; k < NODES; k++)
        add_impulse_terms(m, i, &a->nodes[k], a->guess + k * N, splat(WEIGHT[k]) * m->step[i],
                          terms);
    for (int k = N; k < UNKNOWNS; k++)
        terms[k] = terms[k - N];
    find_rounding(m, i, a->guess, jacobian, terms, UNKNOWNS, fit);
}

OUT_OF_LINE void newton_update(const motion *m, int i, attempt *a, newton *n, real *jacobian,
                               real *update)
{
    linearize_path(m, i, a, &n->fit, jacobian);
    if (needs_residual(n))
        find_path_rounding(m, i, a, jacobian, &n->fit);
    for (int k = 0; k < UNKNOWNS; k++) {
        update[k] = n->fit.residual[k];
        n->fit.diagonal[k] = jacobian[k * UNKNOWNS + k];
    }
    solve(jacobian, update, UNKNOWNS);
}

/* Whether the sweeps have a solution that they cannot recognize: some coordinate is so near rest
 * that its tolerance is far below the rounding of its equation, and no residual is above that. */
OUT_OF_LINE mask stalled_on_rounding(const motion *m, int i, attempt *a, real *jacobian)
{
    misfit fit;
    linearize_path(m, i, a, &fit, jacobian);
    find_path_rounding(m, i, a, jacobian, &fit);
    mask near_rest = is_false(EVERY_LANE);
    for (int k = 0; k < UNKNOWNS; k++) {
        const real tolerance =
            mul_add(SWEEP_TOLERANCE, speed_scale(m, i, k % N, a->guess[k]), a->negligible[k % N]);
        near_rest |= K(16.0) * tolerance * absolute(jacobian[k * UNKNOWNS + k]) < fit.rounding[k];
    }
    return near_rest & is_within_rounding(&fit, UNKNOWNS);
}

/* Replaces the guess of the chosen lanes with their solution, and returns those that have none. The
 * last evaluation makes the forces those of the solution. */
INLINE mask iterate_path(const motion *m, int i, attempt *a, mask chosen, real *jacobian)
{
    for (int k = 0; k < UNKNOWNS; k++)
        a->guess[k] = pick(chosen, m->recent[k % N][i], a->guess[k]);
    real update[UNKNOWNS];
    newton n;
    begin_newton(&n, chosen, 1);
    do
        newton_update(m, i, a, &n, jacobian, update);
    while (next_guess(m, i, &n, a->guess, update, UNKNOWNS));
    for (int k = 0; k < UNKNOWNS; k++)
        a->guess[k] = pick(chosen, a->guess[k] + update[k], a->guess[k]);
    linearize_path(m, i, a, &n.fit, jacobian);
    return n.failed;
}

/* Returns the lanes that failed. Those that are not `stalled` keep the bits that the sweeps gave.
 */
OUT_OF_LINE mask solve_by_newton(const motion *m, int i, attempt *solved, mask stalled)
{
    attempt a = *solved;
    real jacobian[UNKNOWNS * UNKNOWNS]; /* large, so there is only this one */
    mask unsolved = stalled & is_false(stalled_on_rounding(m, i, &a, jacobian));
    if (any_lane(unsolved))
        unsolved = iterate_path(m, i, &a, unsolved, jacobian);
    for (int k = 0; k < NODES; k++) {
        for (int j = 0; j < N; j++) {
            solved->v[k * N + j] = pick(stalled, a.guess[k * N + j], solved->v[k * N + j]);
            solved->forces[k * N + j] =
                pick(stalled, a.forces[k * N + j], solved->forces[k * N + j]);
        }
        set_node(solved, k, stalled, &a.nodes[k]);
    }
    return unsolved;
}

INLINE void sum_up(const motion *m, int i, attempt *a)
{
    combine(WEIGHT, a->v, a->by.velocity);
    combine(WEIGHT, a->forces, a->by.force);
    a->by.power = K(0.0);
    FOR (k, NODES)
        a->by.power += splat(WEIGHT[k]) * power_at(m, i, &a->nodes[k], a->v + k * N);
}

OUT_OF_LINE mask is_path_too_coarse(const motion *m, int i, const attempt *a)
{
    real leads[UNKNOWNS];
    for (int k = 0; k < NODES; k++)
        combine(COUPLING[k], a->v, leads + k * N);
    return is_too_coarse(m, i, &a->by, leads, a->v, NODES);
}

INLINE bool end_attempt(const method_state *s, int i, mask live, attempt *a, real *status)
{
    const motion *m = &s->m;
    if (any_lane(a->pending)) {
        COPY_OF(const motion, from, m);
        COPY_OF(attempt, solved, a);
        solved->pending = solve_by_newton(from, i, solved, solved->pending);
        *a = *solved;
    }
    sum_up(m, i, a);

    real miss[N];
    FOR (j, N)
        miss[j] = a->v[UNKNOWNS - N + j] - s->predicted[NODES - 1][j][i];
    mask suspect = live & ((a->sweeps > splat((scalar)USUAL_SWEEPS)) |
                           is_mispredicted(m, i, miss, MOST_MISPREDICTION));
    if (any_lane(suspect)) {
        COPY_OF(const motion, from, m);
        COPY_OF(const attempt, solved, a);
        suspect &= is_path_too_coarse(from, i, solved);
    }
    return flag_failures(&a->by, live, a->pending, suspect, status);
}

SHARED bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    EACH (i)
        begin_attempt(s, i, live[i], &t->pack[i]);
    sweep_to_convergence(&s->m, t->pack);
    bool failed = false;
    EACH (i)
        failed |= end_attempt(s, i, live[i], &t->pack[i], &status[i]);
    return failed;
}

/* The polynomial through values at the nodes, at x steps from the start of their step. */
INLINE void interpolate(const real *values, real x, real *at_x)
{
    FOR (k, NODES) {
        real basis = K(1.0);
        FOR (other, NODES)
            if (other != k)
                basis *= (x - splat(NODE[other])) * splat(1 / (NODE[k] - NODE[other]));
        FOR (j, N)
            at_x[j] = k == 0 ? basis * values[j] : mul_add(basis, values[k * N + j], at_x[j]);
    }
}

INLINE void predict(method_state *s, int i, const real *values, real start, real length)
{
    FOR (k, NODES) {
        real v[N];
        interpolate(values, start + length * splat(NODE[k]), v);
        FOR (j, N)
            s->predicted[k][j][i] = v[j];
    }
}

INLINE void method_commit(method_state *s, const method_trial *t)
{
    EACH (i) {
        move_on(&s->m, i, &t->pack[i].by, t->pack[i].v + UNKNOWNS - N);
        predict(s, i, t->pack[i].v, K(1.0), K(1.0));
        s->least_sweeps[i] =
            greater(lesser(t->pack[i].sweeps, splat((scalar)USUAL_SWEEPS)) - K(1.0), FEWEST_SWEEPS);
    }
}

INLINE void method_shorten(method_state *s, int i, real fraction)
{
    real whole[UNKNOWNS];
    for (int k = 0; k < UNKNOWNS; k++)
        whole[k] = s->predicted[k / N][k % N][i];
    predict(s, i, whole, K(0.0), fraction);
    s->m.step[i] *= fraction;
    s->least_sweeps[i] = FEWEST_SWEEPS;
}

#include "kernels/methods/lagrangian/method.h"
#include "kernels/methods/lagrangian/tangents/gauss.h"

#include "kernels/march.h"

#endif
