/* What the tangents of every stepper share. Their rows are the variations of the coordinates, then
 * of the momenta (or the velocities, where those are carried), and then any of the stepper's own.
 *
 * The model's functions take a `variation`: that of the coordinates, of the velocities and of what
 * is VARIED. They give the variation of their namesakes:
 *
 *   model_vary_momenta, model_vary_forces, model_vary_accelerations
 *   model_vary_velocities   which takes that of the momenta in place of the velocities'
 *
 * The model also defines VARIED_MASS, which is 0 if the last reads neither the point nor v. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_TANGENT_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_TANGENT_H

#ifdef DIRECTIONS

#ifndef OWN_TANGENT_ROWS
#define OWN_TANGENT_ROWS 0
#endif

enum {
    PHASE = POSITIONED + N,
    TANGENT_ROWS = PHASE + OWN_TANGENT_ROWS
};

typedef lanes tangent[TANGENT_ROWS + VARIED];

typedef struct {
    real of[PHASE + VARIED];
} variation;

/* Where the motion was, and how fast, when the stepper consulted the model. */
typedef struct {
    point where;
    real v[N];
} stage;

INLINE void read_variation(const lanes *x, int i, variation *to)
{
    FOR (j, PHASE + VARIED)
        to->of[j] = x[j < PHASE ? j : j + OWN_TANGENT_ROWS][i];
}

INLINE void vary_momenta(const motion *m, int i, const stage *at, const variation *x, real *out)
{
    model_vary_momenta(m->constants, i, at->where.at, at->v, x->of, out);
}

INLINE void vary_forces(const motion *m, int i, const stage *at, const variation *x, real *out)
{
    model_vary_forces(m->constants, i, at->where.at, at->v, x->of, out);
}

INLINE void vary_velocities(const motion *m, int i, const stage *at, const variation *x, real *out)
{
    model_vary_velocities(m->constants, i, at->where.at, at->v, x->of, out);
}

/* The variation of the rates of all that is carried. */
INLINE void vary_slopes(const motion *m, int i, const stage *at, variation *x, real *slopes)
{
    real v[N];
    if (!CARRIES_VELOCITIES) {
        vary_velocities(m, i, at, x, v);
        FOR (j, N)
            x->of[POSITIONED + j] = v[j];
    }
    FOR (j, POSITIONED)
        slopes[j] = x->of[POSITIONED + j];
    if (CARRIES_VELOCITIES)
        model_vary_accelerations(m->constants, i, at->where.at, at->v, x->of, slopes + POSITIONED);
    else
        vary_forces(m, i, at, x, slopes + POSITIONED);
}

/* An explicit stepper keeps its stages in STAGE_ROWS, after their slopes. */
INLINE void recall_stage(const lanes *kept, int i, stage *to)
{
    FOR (j, STAGE_ROWS)
        ((real *)to)[j] = kept[j][i];
}

/* Takes a tangent on by a step, at these mean slopes. */
INLINE void move_tangent(const motion *m, int i, const real *slopes, lanes *x)
{
    FOR (j, PHASE)
        x[j][i] = mul_add(m->step[i], slopes[j], x[j][i]);
}

/* Of the momenta, beside the largest of them. Those that leave 0 have the same relative error in
 * any step, and so are let go. */
INLINE real relative_error(const motion *m, int i, const lanes *x, const real *slopes,
                           const real *errors)
{
    real before = K(0.0), after = K(0.0), error = K(0.0);
    for (int j = POSITIONED; j < PHASE; j++) {
        before = greater(absolute(x[j][i]), before);
        after = greater(absolute(mul_add(m->step[i], slopes[j], x[j][i])), after);
        error = greater(absolute(m->step[i] * errors[j]), error);
    }
    const real size = greater(before, after);
    return pick((before > SMALLEST_NORMAL) & is_finite(size + error), error / size, K(0.0));
}

/* ---- What tangents.h asks for, but for method_vary ---- */

INLINE real method_step_length(const method_state *s, int i)
{
    return s->m.step[i];
}

INLINE void method_begin_tangent(const method_state *s, int i, const real *moving, lanes *x)
{
    const motion *m = &s->m;
    stage now;
    variation given;
    real found[PHASE];
    for (int j = 0; j < PHASE; j++)
        x[j][i] = moving[j];
    for (int j = 0; j < N; j++)
        now.v[j] = m->recent[j][i];
    place_shared(m, i, now.v, K(0.0), K(0.0), &now.where);
    read_variation(x, i, &given);
    if (CARRIES_VELOCITIES)
        vary_slopes(m, i, &now, &given, found);
    else
        vary_momenta(m, i, &now, &given, found + POSITIONED);
    /* A multistep method's own rows begin with the accelerations. */
    for (int j = 0; j < (CARRIES_VELOCITIES ? OWN_TANGENT_ROWS : N); j++)
        x[(CARRIES_VELOCITIES ? PHASE : POSITIONED) + j][i] =
            j < N ? found[POSITIONED + j] : K(0.0);
}

INLINE void method_observe_tangent(const method_state *s, int i, const lanes *x, real *moving)
{
    const motion *m = &s->m;
    stage now;
    variation given;
    read_variation(x, i, &given);
    FOR (j, PHASE)
        moving[j] = given.of[j];
    if (CARRIES_VELOCITIES)
        return;
    if (VARIED_MASS) {
        real p[N];
        FOR (j, N)
            p[j] = dd_value(&m->p[j], i);
        place(m, i, p, K(0.0), K(0.0), &now.where);
        find_velocities(m, i, &now.where, p, now.v);
    }
    vary_velocities(m, i, &now, &given, moving + POSITIONED);
}

#endif
#endif
