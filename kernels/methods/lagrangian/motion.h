/* What every stepper carries for a generated model, and what it can find from that.
 *
 * The state is positions and momenta. Velocities are only ever derived from them. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_MOTION_H
#define TT_KERNELS_METHODS_LAGRANGIAN_MOTION_H

#include "kernels/methods/lagrangian/solve.h"

enum {
    N = COORDINATES,
    INPUTS = PARAMETERS + 2 * N,
    QUANTITIES = 2 * N + 1 + OBSERVABLES,
    MOST_NEWTON_ITERATIONS = 16
};

/* After a Newton update this small, relative to the velocities, the error is about its square. */
#define NEWTON_TOLERANCE BY_PRECISION(K(0x1p-23), K(0x1p-11))
#define ROUNDING BY_PRECISION(K(0x1p-50), K(0x1p-21))

typedef struct {
    dd_lanes q[N], p[N], time;
    dd_lanes work;    /* what the energy should have gained */
    lanes recent[N];  /* velocities near the present ones, to start a search from */
    lanes fastest[N]; /* each coordinate's greatest speed so far: the scale for its errors */
    lanes noise[N];   /* what rounding in the forces does to a velocity in a step */
    lanes energy_noise;
    lanes step;
    lanes constants[CONSTANTS];
} motion;

/* A step that has been solved. These are means of the rates of q, p and work. */
typedef struct {
    real velocity[N], force[N], power;

} step_rates;

typedef struct {
    real at[N + 1 + PLACED];
} point;

typedef struct {
    real momenta[N], forces[N];
    real d_momenta[N * N], d_forces[N * N];
} linearization;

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
    for (int j = 0; j < N * N; j++)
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

INLINE mask all_finite(const real *values, int count)
{
    real sum = values[0];
    for (int j = 1; j < count; j++)
        sum += values[j];
    return is_finite(sum);
}

INLINE real speed_scale(const motion *m, int i, int j, real velocity)
{
    return greater(m->fastest[j][i], absolute(velocity));
}

/* A change of velocity that moves a coordinate by only its last bits in a step. */
INLINE real negligible_speed(const motion *m, int i, int j)
{
    return (CYCLIC >> j) & 1 ? K(0.0) : ROUNDING * absolute(m->q[j].high[i] / m->step[i]);
}

/* Whether Newton's method is done with these velocities. A coordinate that only rounding moves has
 * no scale of its own; once an iteration must have converged, it may borrow the largest. */
INLINE mask newton_converged(const motion *m, int i, const real *v, const real *update,
                             int iteration)
{
    real borrowed = K(0.0);
    for (int j = 0; j < N && iteration > 4; j++)
        borrowed = greater(borrowed, ROUNDING * speed_scale(m, i, j, v[j]));
    mask converged = EVERY_LANE;
    for (int j = 0; j < N; j++)
        converged &=
            absolute(update[j]) <= mul_add(NEWTON_TOLERANCE, speed_scale(m, i, j, v[j]),
                                           negligible_speed(m, i, j) + m->noise[j][i] + borrowed);
    return converged;
}

/* For the chosen lanes, the velocities that have these momenta, whatever the mass matrix; or NaN.
 */
OUT_OF_LINE void search_velocities(const motion *m, int i, const point *where, const real *p,
                                   mask chosen, real *v)
{
    for (int j = 0; j < N; j++)
        v[j] = pick(chosen, m->recent[j][i], v[j]);
    for (int iteration = 1; iteration <= MOST_NEWTON_ITERATIONS && any_lane(chosen); iteration++) {
        linearization l;
        linearize_out_of_line(m, i, where, v, K(0.0), &l);
        real update[N];
        for (int j = 0; j < N; j++)
            update[j] = p[j] - l.momenta[j];
        solve(l.d_momenta, update, N);
        for (int j = 0; j < N; j++)
            v[j] = pick(chosen, v[j] + update[j], v[j]);
        chosen &= is_false(newton_converged(m, i, v, update, iteration)) & all_finite(v, N);
    }
    for (int j = 0; j < N; j++)
        v[j] = pick(chosen, NOT_A_NUMBER, v[j]);
}

INLINE void find_velocities(const motion *m, int i, const point *where, const real *p, real *v)
{
    FOR (j, N)
        v[j] = NOT_A_NUMBER;
    if (QUADRATIC)
        model_velocities(m->constants, i, where->at, p, p, v); /* it ignores the first p */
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

/* The velocities now, the energy and the observables. */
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
