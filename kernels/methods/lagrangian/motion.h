/* What every stepper carries for a generated model, and what it can find from that.
 *
 * The state is positions and momenta. Velocities are only ever derived from them, unless a
 * stepper carries those in their place. Its `p` and `force` are then velocities and accelerations.
 */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_MOTION_H
#define TT_KERNELS_METHODS_LAGRANGIAN_MOTION_H

#include "kernels/methods/lagrangian/solve.h"

#ifndef CARRIES_VELOCITIES
#define CARRIES_VELOCITIES 0
#endif

enum {
    N = COORDINATES,
    INPUTS = PARAMETERS + POSITIONED + N + HELD,
    DERIVED = N + HELD + 1 + OBSERVABLES, /* the quantities after the positions */
    QUANTITIES = POSITIONED + DERIVED,
    /* From a fair guess Newton's method is done by now, unless rounding keeps it going. */
    USUAL_NEWTON_ITERATIONS = 4,
    MOST_NEWTON_ITERATIONS = 16,
    MOST_DAMPED_ITERATIONS = 256,
    MOST_JACOBI_ITERATIONS = 128
};

/* After a Newton update this small, relative to the velocities, the error is about its square. */
#define NEWTON_TOLERANCE BY_PRECISION(K(0x1p-23), K(0x1p-11))
#define ROUNDING BY_PRECISION(K(0x1p-50), K(0x1p-21))
/* A residual has the errors of two long sums: its own, and that from which its guess came. */
#define RESIDUAL_ROUNDING (K(4.0) * ROUNDING)
/* A guess has run into a pole if the Jacobian's diagonal has grown by this factor. Damped updates
 * are the last resort, and may go as far as its square. */
#define MOST_STEEPENING BY_PRECISION(K(0x1p20), K(0x1p10))
/* Backtracking that gets down to this fraction of an update is at a least residual, not a root. */
#define LEAST_FRACTION K(0x1p-30)

typedef struct {
    dd_lanes q[N], p[N], time;
    dd_lanes work;    /* what the energy should have gained */
    lanes recent[N];  /* velocities near the present ones, to start a search from */
    lanes fastest[N]; /* each coordinate's greatest speed so far: the scale for its errors */
    lanes noise[N];   /* what rounding in the forces does to a velocity in a step */
    lanes energy_noise;
    lanes step;
    lanes constants[CONSTANTS];
#if POINT_MASSES
    lanes inverse_mass[N];
#endif
} motion;

/* A large model's arrays overflow the nearest cache, so its time goes in passes over them. With
 * this a stepper needs no pass for the velocities alone. */
#if POINT_MASSES
#define point_velocity(m, i, j, momentum) ((momentum) * (m)->inverse_mass[j][i])
#else
#define point_velocity(m, i, j, momentum) (momentum)
#endif

/* A step that has been solved. These are means of the rates of q, p and work. */
typedef struct {
    real velocity[N], force[N], power;

} step_rates;

typedef struct {
    real at[N + 1 + PLACED];
} point;

typedef struct {
    real momenta[N], forces[N];
    real d_momenta[ENTRIES], d_forces[ENTRIES];
} linearization;

/* Tangents need the point and the velocities of each stage. */
#ifdef DIRECTIONS
#define STAGE_ROWS (N + 1 + PLACED + N)
#else
#define STAGE_ROWS 0
#endif

INLINE void keep_stage(lanes *kept, int i, const point *where, const real *v)
{
    FOR (j, STAGE_ROWS)
        kept[j][i] = j <= N + PLACED ? where->at[j] : v[j - (N + 1 + PLACED)];
}

/* Where `velocity` leads in `span` from now, at a time `delay` from now. */
INLINE void locate(const motion *m, int i, const real *velocity, real span, real delay, point *to)
{
    FOR (j, N)
        to->at[j] = m->q[j].high[i] + mul_add(span, velocity[j], m->q[j].low[i]);
    to->at[N] = m->time.high[i] + (m->time.low[i] + delay);
}

INLINE void place(const motion *m, int i, const real *velocity, real span, real delay, point *to)
{
    locate(m, i, velocity, span, delay, to);
    model_place(m->constants, i, to->at, 0, to->at + N + 1);
}

SHARED void place_shared(const motion *m, int i, const real *velocity, real span, real delay,
                         point *to)
{
    place(m, i, velocity, span, delay, to);
}

INLINE void linearize(const motion *m, int i, const point *where, const real *v, real reach,
                      linearization *l)
{
    model_linearize(m->constants, i, where->at, v, &reach, (real *)l);
}

/* A force can be finite where its derivative is not, as that of |x|^1.5 is at 0. The derivative
 * only steers Newton's method, which does as well without it. */
INLINE void drop_infinite_derivatives(linearization *l)
{
    for (int j = 0; j < ENTRIES; j++)
        l->d_forces[j] = pick(is_finite(l->d_forces[j]), l->d_forces[j], K(0.0));
}

OUT_OF_LINE void linearize_out_of_line(const motion *m, int i, const point *where, const real *v,
                                       real reach, linearization *l)
{
    linearize(m, i, where, v, reach, l);
    drop_infinite_derivatives(l);
}

INLINE real power_at(const motion *m, int i, const point *where, const real *v)
{
    real power = K(0.0);
    if (HAS_POWER)
        model_power(m->constants, i, where->at, v, &power);
    return power;
}

INLINE real sum_of(const real *values, int count)
{
    real sum = values[0];
    for (int j = 1; j < count; j++)
        sum += values[j];
    return sum;
}

INLINE mask all_finite(const real *values, int count)
{
    return is_finite(sum_of(values, count));
}

INLINE bool any_lane_infinite(const real *values, int count)
{
    return any_not_below(absolute(sum_of(values, count)), TT_INFINITY);
}

INLINE real speed_scale(const motion *m, int i, int j, real velocity)
{
    return greater(m->fastest[j][i], absolute(velocity));
}

/* A change of velocity that moves a coordinate by only its last bits in a step. */
INLINE real negligible_speed(const motion *m, int i, int j)
{
    return CYCLIC[j] ? K(0.0) : ROUNDING * absolute(m->q[j].high[i] / m->step[i]);
}

/* Adds to `terms` what an impulse of the forces would be if none of their terms cancelled. */
OUT_OF_LINE void add_impulse_terms(const motion *m, int i, const point *where, const real *v,
                                   real span, real *terms)
{
    real sizes[2 + N];
    model_begin(m->constants, i, where->at, v, sizes);
    for (int j = 0; j < N; j++)
        terms[j] += pick(is_finite(sizes[1 + j]), absolute(span * sizes[1 + j]), K(0.0));
}

/* What rounding can leave of each residual: the last bits of its own `terms`, and of every velocity
 * and position as the Jacobian passes them on (the componentwise backward error). So a coordinate
 * at rest takes its scale from those that it is coupled to, in its own units, and from no others.
 */
OUT_OF_LINE void find_rounding(const motion *m, int i, const real *v, const real *jacobian,
                               const real *terms, int size, misfit *fit)
{
    real blur[MOST_UNKNOWNS];
    for (int k = 0; k < size; k++)
        blur[k] = mul_add(RESIDUAL_ROUNDING, speed_scale(m, i, k % N, v[k]) + SMALLEST_NORMAL,
                          negligible_speed(m, i, k % N));
    for (int row = 0; row < size; row++) {
        real sum = RESIDUAL_ROUNDING * (terms[row] + SMALLEST_NORMAL);
        for (int k = DIAGONAL ? row : 0; k < (DIAGONAL ? row + 1 : size); k++)
            sum = mul_add(absolute(jacobian[DIAGONAL ? k : row * size + k]), blur[k], sum);
        fit->rounding[row] = sum;
    }
}

/* Newton's method for the velocities at one node or several. While next_guess returns true, the
 * caller finds the update and fit.diagonal at the guess, and all of `fit` if needs_residual.
 *
 * Whole updates come first, since they are cheaper and seldom fail. Lanes on which they do fail
 * start again with damped ones. A lane that has converged keeps its guess, so further iterations
 * give it the same bits again: its solution is the guess plus the update. */
typedef struct {
    misfit fit;
    real first_diagonal[MOST_UNKNOWNS];
    line_search search;
    mask pending, failed;
    mask restarted; /* with damped updates */
    int first, iteration;
    bool damped;
} newton;

INLINE void begin_newton(newton *n, mask chosen, int iteration)
{
    n->pending = chosen;
    n->failed = n->restarted = is_false(EVERY_LANE);
    n->first = n->iteration = iteration;
    n->damped = false;
}

INLINE bool needs_residual(const newton *n)
{
    return n->damped || n->iteration > USUAL_NEWTON_ITERATIONS;
}

/* A velocity at or near 0 has no scale of its own, and its updates never fall below the rounding of
 * the momenta that it shares with the others. Only the residual can tell that it is done. */
INLINE mask newton_converged(const motion *m, int i, const newton *n, const real *guess,
                             const real *update, int size)
{
    mask converged = EVERY_LANE;
    for (int k = 0; k < size; k++) {
        const int j = k % N;
        converged &= absolute(update[k]) <= mul_add(NEWTON_TOLERANCE,
                                                    speed_scale(m, i, j, guess[k] + update[k]),
                                                    negligible_speed(m, i, j) + m->noise[j][i]);
    }
    return needs_residual(n) ? converged | is_within_rounding(&n->fit, size) : converged;
}

/* Beside a pole of the momenta, such as the speed of light, any residual looks like rounding and
 * gives a small update. Beyond it there is none. */
INLINE mask is_astray(const newton *n, real most_steepening, const real *update, int size)
{
    mask sound = EVERY_LANE;
    for (int k = 0; k < size; k++)
        sound &= is_finite(update[k]) &
                 (absolute(n->fit.diagonal[k]) <= most_steepening * absolute(n->first_diagonal[k]));
    return is_false(sound);
}

INLINE void take_whole_update(const motion *m, int i, newton *n, real *guess, const real *update,
                              int size)
{
    for (int k = 0; k < size && n->iteration == n->first; k++)
        n->first_diagonal[k] = n->fit.diagonal[k];
    const mask astray = is_astray(n, MOST_STEEPENING, update, size);
    n->failed |= n->pending & astray;
    n->pending &= is_false(astray | newton_converged(m, i, n, guess, update, size));
    for (int k = 0; k < size; k++)
        guess[k] = pick(n->pending, guess[k] + update[k], guess[k]);
}

/* Where whole updates have failed, a small one is no proof of a root, so the residual decides. */
OUT_OF_LINE void take_damped_update(newton *n, real *guess, const real *update, int size)
{
    line_search *s = &n->search;
    for (int k = 0; k < size; k++)
        n->first_diagonal[k] = pick(is_finite(s->merit), n->first_diagonal[k], n->fit.diagonal[k]);
    const mask astray = is_astray(n, MOST_STEEPENING * MOST_STEEPENING, update, size);
    const mask kept = judge_guess(s, &n->fit, is_false(astray), guess, update, size);
    n->pending &= is_false(kept & is_within_rounding(&n->fit, size));
    n->failed |= n->pending & (s->fraction < LEAST_FRACTION);
    n->pending &= is_false(n->failed);
    for (int k = 0; k < size; k++)
        guess[k] = pick(n->pending, mul_add(s->fraction, s->direction[k], s->from[k]), guess[k]);
}

/* The first guess is the last velocities. If those have no residual, it backs off toward rest. */
OUT_OF_LINE void begin_damping(const motion *m, int i, newton *n, real *guess, int size)
{
    begin_newton(n, n->failed, 1);
    n->restarted = n->pending;
    n->damped = true;
    line_search *s = &n->search;
    for (int k = 0; k < size; k++) {
        s->from[k] = s->rounding[k] = s->weights[k] = K(0.0);
        s->direction[k] = m->recent[k % N][i];
        guess[k] = pick(n->pending, s->direction[k], guess[k]);
    }
    s->fraction = K(1.0);
    s->merit = TT_INFINITY;
}

/* Returns whether there is another guess to try. If not, n->failed has the lanes with no root. */
INLINE bool next_guess(const motion *m, int i, newton *n, real *guess, const real *update, int size)
{
    if (n->damped)
        take_damped_update(n, guess, update, size);
    else
        take_whole_update(m, i, n, guess, update, size);
    const int most = n->damped ? MOST_DAMPED_ITERATIONS : MOST_NEWTON_ITERATIONS;
    if (any_lane(n->pending) && n->iteration++ < most)
        return true;
    n->failed |= n->pending;
    if (n->damped || !any_lane(n->failed))
        return false;
    begin_damping(m, i, n, guess, size);
    return true;
}

INLINE void update_toward_momenta(const motion *m, int i, const point *where, const real *p,
                                  const real *guess, newton *n, real *update)
{
    linearization l;
    linearize_out_of_line(m, i, where, guess, K(0.0), &l);
    real terms[N];
    for (int j = 0; j < N; j++) {
        update[j] = n->fit.residual[j] = p[j] - l.momenta[j];
        n->fit.diagonal[j] = l.d_momenta[ON_DIAGONAL(j)];
        terms[j] = absolute(p[j]);
    }
    if (needs_residual(n))
        find_rounding(m, i, guess, l.d_momenta, terms, N, &n->fit);
    solve(l.d_momenta, update, N);
}

/* For the chosen lanes, the velocities that have these momenta, whatever the mass matrix; or NaN.
 */
OUT_OF_LINE void search_velocities(const motion *m, int i, const point *where, const real *p,
                                   mask chosen, real *v)
{
    real guess[N], update[N];
    for (int j = 0; j < N; j++)
        guess[j] = m->recent[j][i];
    newton n;
    begin_newton(&n, chosen, 1);
    do
        update_toward_momenta(m, i, where, p, guess, &n, update);
    while (next_guess(m, i, &n, guess, update, N));
    for (int j = 0; j < N; j++)
        v[j] = pick(chosen, pick(n.failed, NOT_A_NUMBER, guess[j] + update[j]), v[j]);
}

INLINE void find_velocities(const motion *m, int i, const point *where, const real *p, real *v)
{
    FOR (j, N)
        v[j] = POINT_MASSES ? point_velocity(m, i, j, p[j]) : NOT_A_NUMBER;
    if (POINT_MASSES)
        return;
    if (QUADRATIC)
        model_velocities(m->constants, i, where->at, p, p, v); /* it ignores the first p */
    if (POSITIONED == 0)                                       /* a state is its own momentum */
        return;
    if (!any_lane_infinite(v, N))
        return;
    const mask missing = is_false(all_finite(v, N)) & all_finite(p, N) & all_finite(where->at, N);
    if (!any_lane(missing))
        return;
    COPY_OF(const motion, from, m);
    COPY_OF(const point, here, where);
    real wanted[N], found[N]; /* copies too */
    FOR (j, N) {
        wanted[j] = p[j];
        found[j] = v[j];
    }
    search_velocities(from, i, here, wanted, missing, found);
    FOR (j, N)
        v[j] = found[j];
}

/* For a constant mass matrix that model_velocities cannot invert. */
OUT_OF_LINE void solve_indefinite(const motion *m, int i, const real *p, real *v)
{
    point here;
    place(m, i, p, K(0.0), K(0.0), &here);
    find_velocities(m, i, &here, p, v);
}

/* The velocities now, and all that model_observe gives. */
SHARED void observe_motion(const motion *m, int i, real *values)
{
    real p[N];
    real at_rest[N];
    FOR (j, N) {
        p[j] = dd_value(&m->p[j], i);
        at_rest[j] = K(0.0);
    }
    point here;
    place(m, i, at_rest, K(0.0), K(0.0), &here);
    FOR (j, N)
        values[j] = p[j];
    if (!CARRIES_VELOCITIES)
        find_velocities(m, i, &here, p, values);
    model_observe(m->constants, i, here.at, values, values + N);
}

INLINE void move_on(motion *m, int i, const step_rates *by, const real *latest)
{
    const real h = m->step[i];
    FOR (j, N) {
        m->q[j].low[i] = mul_add(h, by->velocity[j], m->q[j].low[i]);
        m->p[j].low[i] = mul_add(h, by->force[j], m->p[j].low[i]);
        m->recent[j][i] = latest[j];
        m->fastest[j][i] = speed_scale(m, i, j, latest[j]);
    }
    m->time.low[i] += h;
    if (HAS_POWER)
        m->work.low[i] = mul_add(h, by->power, m->work.low[i]);
}

#endif
