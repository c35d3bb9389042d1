/* Principal axes, by Jacobi's method.
 *
 * They come out in the order that a splitting wants: the middle moment is about y, and x is the
 * axis that does less to make the motion differ from a ball's. A diagonal tensor is only permuted,
 * and exactly. */
#ifndef TT_KERNELS_METHODS_BODY_PRINCIPAL_H
#define TT_KERNELS_METHODS_BODY_PRINCIPAL_H

#include "kernels/methods/body/rotation.h"

enum {
    JACOBI_SWEEPS = 6
};

typedef struct {
    quaternion turn; /* from these axes to the user's */
    matrix inertia;  /* in these axes */
} body_axes;

/* Turns the chosen lanes' axes about one of them. `given` is the tensor in the user's axes. */
OUT_OF_LINE void turn_axes(body_axes *axes, const matrix *given, mask chosen, int axis, real t)
{
    if (!any_lane(chosen))
        return;
    const quaternion turn = turned_about(axes->turn, axis, t);
    const matrix to_user = matrix_of(turn);
    axes->turn.w = pick(chosen, turn.w, axes->turn.w);
    for (int j = 0; j < 3; j++) {
        const vector column = {{to_user.row[0].e[j], to_user.row[1].e[j], to_user.row[2].e[j]}};
        const vector row = applied_back(to_user, applied(*given, column));
        axes->turn.v.e[j] = pick(chosen, turn.v.e[j], axes->turn.v.e[j]);
        for (int k = 0; k < 3; k++)
            axes->inertia.row[j].e[k] = pick(chosen, row.e[k], axes->inertia.row[j].e[k]);
    }
}

INLINE real moment_about(const body_axes *axes, int axis)
{
    return axes->inertia.row[axis].e[axis];
}

INLINE void remove_product(body_axes *axes, const matrix *given, int axis)
{
    const real first = moment_about(axes, NEXT_AXIS(axis));
    const real second = moment_about(axes, LAST_AXIS(axis));
    const real product = axes->inertia.row[NEXT_AXIS(axis)].e[LAST_AXIS(axis)];
    const mask matters =
        absolute(product) > BY_PRECISION(K(0x1p-54), K(0x1p-25)) * (first + second);
    if (!any_lane(matters))
        return;
    const real cotangent = (first - second) / (product + product); /* of twice the angle */
    const real tangent = pick(cotangent < K(0.0), K(-1.0), K(1.0)) /
                         (absolute(cotangent) + square_root(mul_add(cotangent, cotangent, K(1.0))));
    turn_axes(axes, given, matters, axis,
              tangent / (K(1.0) + square_root(mul_add(tangent, tangent, K(1.0)))));
}

/* An axis's own term in the kinetic energy, allowing for momentum that may come to it later. */
INLINE real asymmetry(const body_axes *axes, vector momentum, int axis)
{
    const real later = mul_add(K(0.0625), inner(momentum, momentum), SMALLEST_NORMAL);
    return absolute(K(1.0) / moment_about(axes, axis) - K(1.0) / moment_about(axes, 1)) *
           mul_add(momentum.e[axis], momentum.e[axis], later);
}

INLINE void find_principal_axes(const matrix *given, vector omega, body_axes *axes)
{
    /* Named, since clang makes such a list within a literal a global that AMD GPUs cannot reach. */
    const vector none = {{K(0.0), K(0.0), K(0.0)}};
    axes->turn = (quaternion){K(1.0), none};
    axes->inertia = *given;
    for (int n = 0; n < 3 * JACOBI_SWEEPS; n++)
        remove_product(axes, given, n % 3);

    /* A quarter turn about one axis swaps the other two moments. */
    for (int n = 0; n < 3; n++) {
        const int axis = n == 1 ? 0 : 2;
        turn_axes(axes, given,
                  moment_about(axes, NEXT_AXIS(axis)) > moment_about(axes, LAST_AXIS(axis)), axis,
                  K(1.0));
    }
    const vector momentum = applied_back(matrix_of(axes->turn), applied(*given, omega));
    turn_axes(axes, given, asymmetry(axes, momentum, 0) > asymmetry(axes, momentum, 2), 1, K(1.0));
}

#endif
