/* Drifts and kicks in turn, for a constant mass matrix M and forces that do not depend on velocity.
 *
 *   q += a h v,  t += a h      a drift, with M v = p
 *   p += b h F(q, t)           a kick
 *
 * Each is the exact flow of a part of the Hamiltonian, so their product is variational. The stages
 * gather their increments apart from the state, which takes them in one compensated sum.
 *
 * The including file gives ORDER, the number of KICKS, and the first halves of `drifts` and
 * `kicks`.
 */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_SPLIT_H
#define TT_KERNELS_METHODS_LAGRANGIAN_SPLIT_H

#include "kernels/methods/lagrangian/resolution.h"
#include "kernels/methods/mirrored.h"

/* Unrolled, the loops over the packs leave a small model's sums in registers. */
#if COORDINATES <= 3
#define EACH_IN_REGISTERS(i) FOR (i, TT_PACKS)
#else
#define EACH_IN_REGISTERS(i) EACH (i)
#endif

/* A velocity changes by this share of its greatest in a step of 1.7 rad of a swing. */
#define MOST_CHANGE K(1.5)

typedef struct {
    motion m;
} method_state;

typedef struct {
    step_rates by[TT_PACKS];
#ifdef DIRECTIONS
    point points[KICKS][TT_PACKS];
    real velocities[KICKS + 1][TT_PACKS][N]; /* of the drifts, if VARIED_MASS */
#endif
} method_trial;

/* One pack's state at the start of the step, rounded. */
typedef struct {
    real q[N], p[N];
} origin;

INLINE void begin_steps(method_state *s, int i, const linearization *l) {}

/* The model's own formula serves only a mass matrix that is positive definite. */
INLINE void velocities_so_far(const motion *m, int i, const origin *x, const step_rates *by,
                              bool definite, real *v)
{
    real p[N];
    FOR (j, N)
        p[j] = mul_add(m->step[i], by->force[j], x->p[j]);
    if (POINT_MASSES)
        find_velocities(m, i, 0, p, v);
    else if (definite)
        model_velocities(m->constants, i, 0, p, p, v);
    else
        solve_indefinite(m, i, p, v);
}

INLINE void drift(const motion *m, int i, real weight, bool definite, const origin *x,
                  step_rates *by)
{
    real v[N];
    velocities_so_far(m, i, x, by, definite, v);
    FOR (j, N)
        by->velocity[j] = mul_add(weight, v[j], by->velocity[j]);
}

/* Completes a point whose drifts have covered the share `node` of the step. */
INLINE void place_drifted(const motion *m, int i, real node, point *where)
{
    where->at[N] = m->time.high[i] + mul_add(node, m->step[i], m->time.low[i]);
    model_place(m->constants, i, where->at, 0, where->at + N + 1);
}

/* Where the drifts have led. */
INLINE void place_stage(const motion *m, int i, real node, const origin *x, const step_rates *by,
                        point *where)
{
    FOR (j, N)
        where->at[j] = mul_add(m->step[i], by->velocity[j], x->q[j]);
    place_drifted(m, i, node, where);
}

/* The velocity changes evenly during a kick, and the power is linear in it. */
INLINE void find_kick(const motion *m, int i, real weight, bool definite, const origin *x,
                      const point *where, step_rates *by, real *forces)
{
    real v[N];
    model_forces(m->constants, i, where->at, 0, forces);
    if (HAS_POWER) {
        step_rates halfway;
        FOR (j, N)
            halfway.force[j] = mul_add(K(0.5) * weight, forces[j], by->force[j]);
        velocities_so_far(m, i, x, &halfway, definite, v);
        by->power = mul_add(weight, power_at(m, i, where, v), by->power);
    }
}

INLINE void kick(const motion *m, int i, real weight, bool definite, const origin *x,
                 const point *where, step_rates *by)
{
    real forces[N];
    find_kick(m, i, weight, definite, x, where, by, forces);
    FOR (j, N)
        by->force[j] = mul_add(weight, forces[j], by->force[j]);
}

INLINE void begin_stages(const motion *m, int i, origin *x, step_rates *by)
{
    FOR (j, N) {
        x->q[j] = dd_value(&m->q[j], i);
        x->p[j] = dd_value(&m->p[j], i);
        by->velocity[j] = by->force[j] = K(0.0);
    }
    by->power = K(0.0);
}

/* For tangents: the point of kick k, and the velocities of the drift after it. Either may be null.
 */
INLINE void keep_kick(const motion *m, int i, int k, bool definite, const origin *x,
                      const point *where, const step_rates *by, method_trial *t)
{
#ifdef DIRECTIONS
    if (where)
        t->points[k][i] = *where;
    if (VARIED_MASS ? by != 0 : false)
        velocities_so_far(m, i, x, by, definite, t->velocities[k + 1][i]);
#endif
}

#if POINT_MASSES
/* One pass over the masses takes a kick and a drift, and gives the next point. */
INLINE void take_stages(const motion *restrict m, bool definite, method_trial *restrict taken)
{
    EACH (i) {
        const real h = m->step[i];
        step_rates *by = &taken->by[i];
        real node = splat(drifts[0]), forces[N];
        origin x;
        point where;
        begin_stages(m, i, &x, by);
        keep_kick(m, i, -1, definite, &x, 0, by, taken);
        drift(m, i, node, definite, &x, by);
        place_stage(m, i, node, &x, by, &where);
        for (int k = 0; k < KICKS; k++) {
            const real kick_weight = splat(kicks[MIRRORED(k, KICKS)]);
            const real drift_weight = splat(drifts[MIRRORED(k + 1, KICKS + 1)]);
            find_kick(m, i, kick_weight, definite, &x, &where, by, forces);
            keep_kick(m, i, k, definite, &x, &where, 0, taken);
            FOR (j, N) {
                by->force[j] = mul_add(kick_weight, forces[j], by->force[j]);
                const real v = point_velocity(m, i, j, mul_add(h, by->force[j], x.p[j]));
                by->velocity[j] = mul_add(drift_weight, v, by->velocity[j]);
                where.at[j] = mul_add(h, by->velocity[j], x.q[j]);
            }
            keep_kick(m, i, k, definite, &x, 0, by, taken);
            node += drift_weight;
            if (k + 1 < KICKS)
                place_drifted(m, i, node, &where);
        }
    }
}
#else
/* Costly functions get a loop of their own, so that the processor can overlap the packs' chains. */
INLINE void take_stages(const motion *restrict m, bool definite, method_trial *restrict taken)
{
    origin x[TT_PACKS];
    step_rates by[TT_PACKS];
    real node = splat(drifts[0]);
    EACH_IN_REGISTERS (i) {
        begin_stages(m, i, &x[i], &by[i]);
        keep_kick(m, i, -1, definite, &x[i], 0, &by[i], taken);
        drift(m, i, node, definite, &x[i], &by[i]);
    }
    for (int k = 0; k < KICKS; k++) {
        const real kick_weight = splat(kicks[MIRRORED(k, KICKS)]);
        const real drift_weight = splat(drifts[MIRRORED(k + 1, KICKS + 1)]);
        point placed[TT_PACKS];
        if (PLACED > 0)
            EACH_IN_REGISTERS (i)
                place_stage(m, i, node, &x[i], &by[i], &placed[i]);
        EACH_IN_REGISTERS (i) {
            if (PLACED == 0)
                place_stage(m, i, node, &x[i], &by[i], &placed[i]);
            kick(m, i, kick_weight, definite, &x[i], &placed[i], &by[i]);
            keep_kick(m, i, k, definite, &x[i], &placed[i], &by[i], taken);
            drift(m, i, drift_weight, definite, &x[i], &by[i]);
        }
        node += drift_weight;
    }
    EACH_IN_REGISTERS (i)
        taken->by[i] = by[i];
}
#endif

/* Takes the step again if that may help, which gives the other lanes the same bits. */
OUT_OF_LINE bool inspect_step(const motion *m, const masks doubtful, method_trial *t, lanes status)
{
    const step_rates *by = t->by;
    masks lost;
    EACH (i)
        lost[i] = doubtful[i] & is_false(all_finite(by[i].velocity, N));
    if (any_member(lost))
        take_stages(m, false, t);
    bool failed = false;
    EACH (i)
        if (any_lane(doubtful[i]))
            failed |= flag_failures(&by[i], doubtful[i], is_false(EVERY_LANE),
                                    is_segment_too_coarse(m, i, &by[i]), &status[i]);
    return failed;
}

SHARED bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    masks doubtful;
    take_stages(&s->m, true, t);
    EACH (i) {
        real change[N];
        FOR (j, N)
            change[j] = t->by[i].velocity[j] - s->m.recent[j][i];
        doubtful[i] = live[i] & is_mispredicted(&s->m, i, change, MOST_CHANGE);
    }
    if (!any_member(doubtful))
        return false;
    COPY_OF(const motion, from, &s->m);
    method_trial again = *t; /* a copy too */
    const bool failed = inspect_step(from, doubtful, &again, status);
    *t = again;
    return failed;
}

INLINE void method_commit(method_state *s, const method_trial *t)
{
    EACH (i)
        move_on(&s->m, i, &t->by[i], t->by[i].velocity);
}

INLINE void method_shorten(method_state *s, int i, real fraction)
{
    s->m.step[i] *= fraction;
}

#include "kernels/methods/lagrangian/method.h"
#include "kernels/methods/lagrangian/tangents/split.h"

#include "kernels/march.h"

#endif
