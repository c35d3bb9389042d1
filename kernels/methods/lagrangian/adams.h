/* Adams's predictor and corrector in second-order form, on the coordinates and the velocities.
 *
 * With D_k the k-th backward difference of the accelerations, a step predicts
 *
 *   v1 = v0 + h sum ONCE_k D_k,   q1 = q0 + h v0 + h^2 sum TWICE_k D_k,   a1 = sum D_k
 *
 * The true acceleration there gives one more difference, and with it the corrector. It is then
 * evaluated again, without which only tiny steps are stable. That costs little, since the sines are
 * only turned by the correction.
 *
 * A member with too short a past takes Runge-Kutta steps, and so does any partial step. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_ADAMS_H
#define TT_KERNELS_METHODS_LAGRANGIAN_ADAMS_H

#define CARRIES_VELOCITIES 1

enum {
    DIFFERENCES = 11,
    ORDER = DIFFERENCES + 1
};

#include "kernels/methods/lagrangian/resolution.h"

enum {
    RATES = N + HAS_POWER /* the accelerations, and then the power */
};

/* The polynomial of each difference, integrated over the step once and twice. */
CONSTANT scalar ONCE[] = {LITERAL(1.0),
                          LITERAL(0.5),
                          LITERAL(0.4166666666666667),
                          LITERAL(0.375),
                          LITERAL(0.3486111111111111),
                          LITERAL(0.3298611111111111),
                          LITERAL(0.31559193121693124),
                          LITERAL(0.30422453703703706),
                          LITERAL(0.2948680004409171),
                          LITERAL(0.2869754464285714),
                          LITERAL(0.2801895964439367),
                          LITERAL(0.2742655400315991)};
CONSTANT scalar TWICE[] = {LITERAL(0.5),
                           LITERAL(0.16666666666666666),
                           LITERAL(0.125),
                           LITERAL(0.10555555555555556),
                           LITERAL(0.09375),
                           LITERAL(0.08561507936507937),
                           LITERAL(0.07957175925925926),
                           LITERAL(0.07485229276895944),
                           LITERAL(0.07103298611111111),
                           LITERAL(0.06785849984634706),
                           LITERAL(0.06516462053571428),
                           LITERAL(0.06284031909540343)};

/* A correction of this share of a velocity's greatest shows that the steps have become unstable. */
#define MOST_CORRECTION K(0x1p-5)

typedef struct {
    motion m;
    lanes known; /* how many of the differences are true */
    lanes differences[RATES][DIFFERENCES];
} method_state;

typedef struct {
    step_rates by;
    real rates[N + 1]; /* at the end */
#ifdef DIRECTIONS
    point points[2]; /* predicted, and corrected */
    real velocities[2][N];
#endif
} attempt;

typedef struct {
    attempt pack[TT_PACKS];
} method_trial;

INLINE void find_rates(const motion *m, int i, const point *where, const real *v, real *rates)
{
    model_accelerations(m->constants, i, where->at, v, rates);
    rates[N] = power_at(m, i, where, v);
}

#include "kernels/methods/lagrangian/adams_start.h"

INLINE void begin_steps(method_state *s, int i, const linearization *l)
{
    real v[N], rates[N + 1];
    point here;
    for (int j = 0; j < N; j++)
        v[j] = s->m.recent[j][i];
    place_shared(&s->m, i, v, K(0.0), K(0.0), &here);
    find_rates(&s->m, i, &here, v, rates);
    s->known[i] = K(1.0);
    for (int j = 0; j < RATES; j++)
        for (int k = 0; k < DIFFERENCES; k++)
            s->differences[j][k][i] = k == 0 ? rates[j] : K(0.0);
}

/* What the past alone says of the step. */
typedef struct {
    real mean[N + 1], end[N + 1]; /* of the rates */
    real lead[N];                 /* the mean velocity */
    point where;
} prediction;

/* The small differences are summed first. */
INLINE void predict(const method_state *s, int i, prediction *p)
{
    FOR (j, RATES) {
        const real highest = s->differences[j][DIFFERENCES - 1][i];
        real once = splat(ONCE[DIFFERENCES - 1]) * highest;
        real twice = splat(TWICE[DIFFERENCES - 1]) * highest;
        p->end[j] = highest;
        FOR (n, DIFFERENCES - 1) {
            const real difference = s->differences[j][DIFFERENCES - 2 - n][i];
            once = mul_add(splat(ONCE[DIFFERENCES - 2 - n]), difference, once);
            twice = mul_add(splat(TWICE[DIFFERENCES - 2 - n]), difference, twice);
            p->end[j] += difference;
        }
        p->mean[j] = once;
        if (j < N)
            p->lead[j] = velocity_after(&s->m, i, j, twice);
    }
    locate(&s->m, i, p->lead, s->m.step[i], s->m.step[i], &p->where);
}

INLINE void keep_evaluation(attempt *a, int which, const point *where, const real *v)
{
#ifdef DIRECTIONS
    a->points[which] = *where;
    FOR (j, N)
        a->velocities[which][j] = v[j];
#endif
}

/* `rates` are at the end of the step. */
INLINE void correct_velocities(const prediction *p, const real *rates, step_rates *by)
{
    FOR (j, N)
        by->force[j] = mul_add(splat(ONCE[DIFFERENCES]), rates[j] - p->end[j], p->mean[j]);
    by->power =
        HAS_POWER ? mul_add(splat(ONCE[DIFFERENCES]), rates[N] - p->end[N], p->mean[N]) : K(0.0);
}

INLINE void correct(const motion *m, int i, const prediction *p, attempt *a)
{
    real v[N], rates[N + 1];
    FOR (j, N)
        v[j] = velocity_after(m, i, j, p->mean[j]);
    find_rates(m, i, &p->where, v, rates);
    keep_evaluation(a, 0, &p->where, v);
    correct_velocities(p, rates, &a->by);
    const real reach = splat(TWICE[DIFFERENCES]) * m->step[i];
    FOR (j, N)
        a->by.velocity[j] = mul_add(reach, rates[j] - p->end[j], p->lead[j]);
}

/* Returns the lanes whose correction was too large to trust. */
INLINE mask correct_again(const motion *m, int i, const prediction *p, attempt *a)
{
    real v[N], change[N];
    point end;
    anchor by = {p->where.at, true, K(0.0)};
    FOR (j, N)
        v[j] = velocity_after(m, i, j, a->by.force[j]);
    locate(m, i, a->by.velocity, m->step[i], m->step[i], &end);
    model_place(m->constants, i, end.at, &by, end.at + N + 1);
    find_rates(m, i, &end, v, a->rates);
    keep_evaluation(a, 1, &end, v);
    correct_velocities(p, a->rates, &a->by);
    FOR (j, N)
        change[j] = m->step[i] * (a->by.force[j] - p->mean[j]);
    return is_mispredicted(m, i, change, MOST_CORRECTION);
}

/* The loops are short so that the processor can overlap the packs' long chains of operations. */
INLINE void take_adams_steps(const method_state *restrict s, attempt *restrict pack, masks doubtful)
{
    prediction p[TT_PACKS];
    EACH (i)
        predict(s, i, &p[i]);
    EACH (i)
        model_place(s->m.constants, i, p[i].where.at, 0, p[i].where.at + N + 1);
    EACH (i)
        correct(&s->m, i, &p[i], &pack[i]);
    EACH (i)
        doubtful[i] = correct_again(&s->m, i, &p[i], &pack[i]);
}

/* A velocity that only rounding moves is always mispredicted, so it is the worst against the
 * fastest, each in its own mass, that decides. */
OUT_OF_LINE mask is_unstable(const method_state *s, int i, const attempt *a)
{
    real v[N];
    point here;
    linearization l;
    real error = K(0.0), size = K(0.0);
    for (int j = 0; j < N; j++)
        v[j] = s->m.recent[j][i];
    place_shared(&s->m, i, v, K(0.0), K(0.0), &here);
    linearize_out_of_line(&s->m, i, &here, v, K(0.0), &l);
    for (int j = 0; j < N; j++) {
        real miss = a->rates[j];
        for (int k = 0; k < DIFFERENCES; k++)
            miss -= s->differences[j][k][i];
        miss *= splat(ONCE[DIFFERENCES]) * s->m.step[i];
        const real mass = absolute(l.d_momenta[ON_DIAGONAL(j)]);
        error = mul_add(mass * miss, miss, error);
        size = mul_add(mass * s->m.fastest[j][i], s->m.fastest[j][i], size);
    }
    return error > MOST_CORRECTION * MOST_CORRECTION * size;
}

/* For the lanes that are starting, or in doubt. */
OUT_OF_LINE bool inspect_step(const method_state *s, const masks starting, const masks doubtful,
                              attempt *pack, lanes status)
{
    bool failed = false;
    if (any_member(starting))
        take_starting_steps(&s->m, starting, pack);
    EACH (i) {
        const mask coarse = any_lane(doubtful[i]) ? is_unstable(s, i, &pack[i]) : doubtful[i];
        failed |= flag_failures(&pack[i].by, starting[i] | doubtful[i], is_false(EVERY_LANE),
                                doubtful[i] & coarse, &status[i]);
    }
    return failed;
}

SHARED bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    masks starting, doubtful, unusual;
    take_adams_steps(s, t->pack, doubtful);
    EACH (i) {
        starting[i] = live[i] & (s->known[i] < splat(DIFFERENCES));
        doubtful[i] &= live[i] & is_false(starting[i]);
        unusual[i] = starting[i] | doubtful[i];
    }
    if (!any_member(unusual))
        return false;
    COPY_OF(const method_state, from, s);
    method_trial again = *t; /* a copy too */
    const bool failed = inspect_step(from, starting, doubtful, again.pack, status);
    *t = again;
    return failed;
}

INLINE void method_commit(method_state *restrict s, const method_trial *restrict t)
{
    EACH (i) {
        const attempt *a = &t->pack[i];
        move_on(&s->m, i, &a->by, a->by.velocity);
        s->known[i] = lesser(s->known[i] + K(1.0), splat(DIFFERENCES));
        FOR (j, RATES) {
            real difference = a->rates[j];
            FOR (k, DIFFERENCES) {
                const real earlier = s->differences[j][k][i];
                s->differences[j][k][i] = difference;
                difference -= earlier;
            }
        }
    }
}

INLINE void method_shorten(method_state *s, int i, real fraction)
{
    s->m.step[i] *= fraction;
    s->known[i] = K(0.0);
}

#include "kernels/methods/lagrangian/method.h"
#include "kernels/methods/lagrangian/tangents/adams.h"

#include "kernels/march.h"

#endif
