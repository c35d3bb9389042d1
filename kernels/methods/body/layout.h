/* Where things are in the arrays that a generated body and its steppers exchange. */
#ifndef TT_KERNELS_METHODS_BODY_LAYOUT_H
#define TT_KERNELS_METHODS_BODY_LAYOUT_H

/* A point. */
enum {
    AT_ROTATION = 0, /* the attitude as a matrix, by rows */
    AT_POSITION = 9,
    AT_QUATERNION = 12,
    AT_TIME = 16,
    AT_PLACED = 17
};

/* What model_begin and model_resume give. */
enum {
    BEGIN_ALLOWED = 0, /* 1 if the inputs are possible: mass, inertia, attitude and requirements */
    BEGIN_MASS = 1,
    BEGIN_INERTIA = 2,     /* the tensor, by rows */
    BEGIN_QUATERNION = 11, /* of unit length */
    BEGIN_POSITION = 15,
    BEGIN_OMEGA = 18,
    BEGIN_VELOCITY = 21,
    BEGIN_LEVER = 24, /* if ONLY_WEIGHT, the torque is the upward direction crossed with this */
    BEGIN_STATES = 27 /* those that have a rate */
};

#endif
