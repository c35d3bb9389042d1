/* Vectors and quaternions.
 *
 * A quaternion here may have any length. So a rotation is (1, t), with t the tangent of half its
 * angle along its axis: it needs no sine or root, and a quarter turn is exact. */
#ifndef TT_KERNELS_METHODS_BODY_ROTATION_H
#define TT_KERNELS_METHODS_BODY_ROTATION_H

#include "kernels/generated.h"

#define NEXT_AXIS(k) (((k) + 1) % 3)
#define LAST_AXIS(k) (((k) + 2) % 3)

typedef struct {
    real e[3];
} vector;

typedef struct {
    vector row[3];
} matrix;

typedef struct {
    real w;
    vector v;
} quaternion;

INLINE vector vector_of(const real *x)
{
    return (vector){{x[0], x[1], x[2]}};
}

/* A macro, since C11 will not add const to a pointer to `lanes`. */
#define vector_get(x, i) ((vector){{(x)[0][i], (x)[1][i], (x)[2][i]}})

INLINE void vector_set(lanes *x, int i, vector a)
{
    FOR (k, 3)
        x[k][i] = a.e[k];
}

INLINE vector vector_pick(mask chosen, vector yes, vector no)
{
    FOR (k, 3)
        no.e[k] = pick(chosen, yes.e[k], no.e[k]);
    return no;
}

INLINE vector scaled(real factor, vector a)
{
    return (vector){{factor * a.e[0], factor * a.e[1], factor * a.e[2]}};
}

INLINE vector entrywise(vector a, vector b)
{
    return (vector){{a.e[0] * b.e[0], a.e[1] * b.e[1], a.e[2] * b.e[2]}};
}

INLINE vector plus(vector a, vector b)
{
    return (vector){{a.e[0] + b.e[0], a.e[1] + b.e[1], a.e[2] + b.e[2]}};
}

INLINE vector minus(vector a, vector b)
{
    return (vector){{a.e[0] - b.e[0], a.e[1] - b.e[1], a.e[2] - b.e[2]}};
}

/* a + factor b */
INLINE vector plus_scaled(vector a, real factor, vector b)
{
    FOR (k, 3)
        a.e[k] = mul_add(factor, b.e[k], a.e[k]);
    return a;
}

INLINE real inner(vector a, vector b)
{
    return mul_add(a.e[2], b.e[2], mul_add(a.e[1], b.e[1], a.e[0] * b.e[0]));
}

INLINE vector crossed(vector a, vector b)
{
    vector c;
    FOR (k, 3)
        c.e[k] =
            mul_add(a.e[NEXT_AXIS(k)], b.e[LAST_AXIS(k)], -(a.e[LAST_AXIS(k)] * b.e[NEXT_AXIS(k)]));
    return c;
}

/* c + a x b */
INLINE vector plus_crossed(vector c, vector a, vector b)
{
    FOR (k, 3)
        c.e[k] = mul_add(a.e[NEXT_AXIS(k)], b.e[LAST_AXIS(k)],
                         mul_add(-a.e[LAST_AXIS(k)], b.e[NEXT_AXIS(k)], c.e[k]));
    return c;
}

INLINE vector applied(matrix m, vector a)
{
    return (vector){{inner(m.row[0], a), inner(m.row[1], a), inner(m.row[2], a)}};
}

/* The transpose of m, applied to a. */
INLINE vector applied_back(matrix m, vector a)
{
    return plus_scaled(plus_scaled(scaled(a.e[0], m.row[0]), a.e[1], m.row[1]), a.e[2], m.row[2]);
}

#define quaternion_get(x, i) ((quaternion){(x)[0][i], vector_get((x) + 1, i)})

INLINE void quaternion_set(lanes *x, int i, quaternion q)
{
    x[0][i] = q.w;
    vector_set(x + 1, i, q.v);
}

INLINE quaternion normalized(quaternion q)
{
    const real factor = K(1.0) / square_root(mul_add(q.w, q.w, inner(q.v, q.v)));
    return (quaternion){factor * q.w, scaled(factor, q.v)};
}

INLINE quaternion composed(quaternion a, quaternion b)
{
    real w = a.w * b.w;
    FOR (k, 3)
        w = mul_add(a.v.e[k], -b.v.e[k], w);
    return (quaternion){w, plus_crossed(plus_scaled(scaled(b.w, a.v), a.w, b.v), a.v, b.v)};
}

/* q (1, t) */
INLINE quaternion turned(quaternion q, vector t)
{
    real w = q.w;
    FOR (k, 3)
        w = mul_add(q.v.e[k], -t.e[k], w);
    return (quaternion){w, plus_crossed(plus_scaled(q.v, q.w, t), q.v, t)};
}

/* The same, when t is along one of the body's axes. */
INLINE quaternion turned_about(quaternion q, int axis, real t)
{
    const int a = NEXT_AXIS(axis);
    const int b = LAST_AXIS(axis);
    quaternion r;
    r.w = mul_add(t, -q.v.e[axis], q.w);
    r.v.e[axis] = mul_add(t, q.w, q.v.e[axis]);
    r.v.e[a] = mul_add(t, q.v.e[b], q.v.e[a]);
    r.v.e[b] = mul_add(t, -q.v.e[a], q.v.e[b]);
    return r;
}

/* Nothing is fused, so that equal products cancel and an upright body stays exactly upright. */
INLINE matrix matrix_of(quaternion q)
{
    const real ww = q.w * q.w;
    const vector squares = entrywise(q.v, q.v);
    const real once = K(1.0) / ((ww + squares.e[0]) + (squares.e[1] + squares.e[2]));
    const real twice = once + once;
    matrix m;
    FOR (k, 3) {
        const int a = NEXT_AXIS(k);
        const int b = LAST_AXIS(k);
        m.row[k].e[k] = once * ((ww - squares.e[a]) + (squares.e[k] - squares.e[b]));
        m.row[a].e[b] = twice * (q.v.e[a] * q.v.e[b] - q.w * q.v.e[k]);
        m.row[b].e[a] = twice * (q.v.e[a] * q.v.e[b] + q.w * q.v.e[k]);
    }
    return m;
}

/* Half the last row of that matrix, times `norm`. It too keeps an upright body upright. */
INLINE vector half_upward(quaternion q, real *norm)
{
    const real *v = q.v.e;
    const real level = q.w * q.w + v[2] * v[2];
    const real tilted = v[0] * v[0] + v[1] * v[1];
    *norm = level + tilted;
    return (vector){
        {v[2] * v[0] - q.w * v[1], v[1] * v[2] + q.w * v[0], K(0.5) * (level - tilted)}};
}

#endif
