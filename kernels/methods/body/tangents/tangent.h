/* What the tangents of every stepper share.
 *
 * An attitude R varies by a small turn e in principal axes: dR = R [e x]. Those axes and the unit
 * of inertia are held as they are, so an inertia J that varies is no longer diagonal, and omega
 * varies by J^-1 dp + W p, with W the variation of J^-1. Nothing is singular at equal moments.
 *
 * The model's functions take a variation in a tangent's order: the turn, position, omega, velocity
 * and states, and then what is VARIED. But the turn and omega are in the user's axes.
 *
 *   model_vary_loads    gives that of the torque, the acceleration and the states' rates
 *   model_vary_state    that of the moving parts, as the user sees them
 *   model_vary_resume   the reverse, from model_resume's arguments and then their variations
 *   model_vary_body     that of the inertia and the lever, from what is VARIED alone
 *
 * VARIED_INERTIA and VARIED_LEVER are 0 where the last gives zeros. VARIED_LOADS_READ is the first
 * one's LOADS_READ.
 *
 * A stepper's method_vary goes through the step again, so that the step itself keeps nothing. */
#ifndef TT_KERNELS_METHODS_BODY_TANGENTS_TANGENT_H
#define TT_KERNELS_METHODS_BODY_TANGENTS_TANGENT_H

#ifdef DIRECTIONS

/* A tangent's rows. The last two follow from what is VARIED, and no step changes them. */
enum {
    D_TURN = 0,
    D_POSITION = 3,
    D_MOMENTUM = D_POSITION + 3 * IS_FREE,
    D_VELOCITY = D_MOMENTUM + 3,
    D_STATES = D_VELOCITY + 3 * IS_FREE,
    PHASE = D_STATES + STATES,
    D_INVERSE = PHASE, /* W, by rows */
    D_LEVER = D_INVERSE + 9 * VARIED_INERTIA,
    TANGENT_ROWS = D_LEVER + 3 * VARIED_LEVER,
    KICKED = PHASE - D_MOMENTUM /* how many the loads act on */
};

typedef lanes tangent[TANGENT_ROWS + VARIED];

/* One pack of a tangent. */
typedef struct {
    real of[TANGENT_ROWS + VARIED];
} variation;

/* Where the motion was, and how fast, when the stepper consulted the model. */
typedef struct {
    point where;
    real v[RATES];
    vector momentum;
} stage;

INLINE void read_variation(const lanes *x, int i, variation *to)
{
    FOR (j, TANGENT_ROWS + VARIED)
        to->of[j] = x[j][i];
}

INLINE void put_vector(real *to, vector a)
{
    FOR (k, 3)
        to[k] = a.e[k];
}

/* Keeps only what the loads' variation will read, so that the compiler can drop the rest. */
INLINE void find_stage(const method_state *s, const motion *m, int i, momenta p, stage *to)
{
    point here;
    place(s, m, i, &here);
    FOR (j, AT_PLACED + PLACED)
        if (j >= AT_TIME || (VARIED_LOADS_READ >> j) & 1)
            to->where.at[j] = here.at[j];
    find_rates(s, i, p, to->v);
    to->momentum = p.angular;
}

INLINE vector plus_varied_inverse(vector sum, const variation *x, real factor, vector p)
{
    FOR (k, 3 * VARIED_INERTIA)
        sum.e[k] = mul_add(factor, inner(vector_of(x->of + D_INVERSE + 3 * k), p), sum.e[k]);
    return sum;
}

INLINE vector vary_omega(const method_state *s, int i, vector momentum, const variation *x)
{
    return plus_varied_inverse(omega_of(s, i, vector_of(x->of + D_MOMENTUM)), x, K(1.0), momentum);
}

INLINE void find_arguments(const method_state *s, int i, vector momentum, const variation *x,
                           real *arguments)
{
    FOR (j, PHASE + VARIED)
        arguments[j] = x->of[j < PHASE ? j : j - PHASE + TANGENT_ROWS];
    put_vector(arguments + D_TURN, applied(axes_of(s, i), vector_of(x->of + D_TURN)));
    put_vector(arguments + D_MOMENTUM, applied(axes_of(s, i), vary_omega(s, i, momentum, x)));
}

/* Gives the rates at which the loads change the KICKED rows. */
INLINE void vary_loads(const method_state *s, int i, const stage *at, const variation *x,
                       real *rates)
{
    real arguments[PHASE + VARIED], found[RATES];
    find_arguments(s, i, at->momentum, x, arguments);
    model_vary_loads(s->constants, i, at->where.at, at->v, arguments, found);
    put_vector(rates, scaled(s->per_inertia[i], applied_back(axes_of(s, i), vector_of(found))));
    FOR (j, KICKED - 3)
        rates[3 + j] = found[(IS_FREE ? 3 : 6) + j];
}

INLINE void kick_tangent(lanes *x, int i, real h, const real *rates)
{
    FOR (j, KICKED)
        x[D_MOMENTUM + j][i] = mul_add(h, rates[j], x[D_MOMENTUM + j][i]);
}

INLINE void translate_tangent(lanes *x, int i, real h)
{
    FOR (k, 3 * IS_FREE)
        x[D_POSITION + k][i] = mul_add(h, x[D_VELOCITY + k][i], x[D_POSITION + k][i]);
}

/* ---- The rotation (1, f), of the body's axes ----
 *
 * A variation df comes to the turn u = k (df + f x df) before it, where k = 2/(1 + f.f). So e
 * becomes e + u, and dp becomes dp + p x u; and then both are turned back, as p is. */

typedef struct {
    vector f;
    real k;
} rotation;

INLINE rotation rotation_by(vector f)
{
    return (rotation){f, K(2.0) / (K(1.0) + inner(f, f))};
}

INLINE vector turn_before(rotation by, vector df)
{
    return scaled(by.k, plus_crossed(df, by.f, df));
}

INLINE vector turned_back(rotation by, vector a)
{
    const vector sideways = crossed(a, by.f);
    return plus_scaled(a, by.k, plus_crossed(sideways, sideways, by.f));
}

/* ---- What tangents.h asks for, but for method_vary ---- */

INLINE real method_step_length(const method_state *s, int i)
{
    return s->step[i];
}

/* Fills the rows that no step changes. */
INLINE void vary_body(const method_state *s, int i, const real *varied, variation *x)
{
    const matrix axes = axes_of(s, i);
    real found[12];
    model_vary_body(s->constants, i, 0, 0, varied, found);
    const matrix inertia = {{vector_of(found), vector_of(found + 3), vector_of(found + 6)}};
    FOR (k, 3 * VARIED_INERTIA) {
        const vector axis = {{axes.row[0].e[k], axes.row[1].e[k], axes.row[2].e[k]}};
        const vector row = omega_of(s, i, applied_back(axes, applied(inertia, axis)));
        put_vector(x->of + D_INVERSE + 3 * k,
                   scaled(-s->per_inertia[i] * s->inverse_moments[k][i], row));
    }
    const vector lever = applied_back(axes, vector_of(found + 9));
    FOR (k, 3 * VARIED_LEVER)
        x->of[D_LEVER + k] = K(2.0) * s->per_inertia[i] * lever.e[k];
}

/* The part of a quaternion's variation that would only change its length is lost. */
OUT_OF_LINE void method_begin_tangent(const method_state *s, int i, const real *moving, lanes *x)
{
    real seen[QUANTITIES], arguments[ENERGY + 1 + MOVING_PARTS + VARIED];
    real *varied = arguments + ENERGY + 1 + MOVING_PARTS;
    observe_motion(s, &s->now, i, seen);
    for (int j = 0; j < ENERGY; j++)
        arguments[j] = j < 4 ? s->given_length[i] * seen[j] : seen[j];
    arguments[ENERGY] = time_of(s, &s->now, i);
    for (int j = 0; j < MOVING_PARTS + VARIED; j++)
        arguments[ENERGY + 1 + j] =
            j < MOVING_PARTS ? moving[j] : x[TANGENT_ROWS + j - MOVING_PARTS][i];

    variation begun;
    model_vary_resume(s->constants, i, 0, 0, arguments, begun.of);
    vary_body(s, i, varied, &begun);
    const vector omega = applied_back(axes_of(s, i), vector_of(begun.of + D_MOMENTUM));
    const vector own = plus_varied_inverse(omega, &begun, K(-1.0), vector_get(s->now.momentum, i));
    put_vector(begun.of + D_MOMENTUM, entrywise(vector_get(s->moments, i), own));
    put_vector(begun.of + D_TURN, applied_back(axes_of(s, i), vector_of(begun.of + D_TURN)));
    for (int j = 0; j < TANGENT_ROWS; j++)
        x[j][i] = begun.of[j];
}

INLINE void method_observe_tangent(const method_state *s, int i, const lanes *x, real *moving)
{
    const momenta p = momenta_of(s, &s->now, i);
    point here;
    variation given;
    real v[RATES], arguments[PHASE + VARIED];
    place(s, &s->now, i, &here);
    find_rates(s, i, p, v);
    read_variation(x, i, &given);
    find_arguments(s, i, p.angular, &given, arguments);
    model_vary_state(s->constants, i, here.at, v, arguments, moving);
}

#endif
#endif
