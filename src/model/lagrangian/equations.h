/* All that the steppers need of a system, derived: the results of each function in
 * kernels/methods/lagrangian/model.h. */
#ifndef TT_MODEL_LAGRANGIAN_EQUATIONS_H
#define TT_MODEL_LAGRANGIAN_EQUATIONS_H

#include "model/lagrangian/system.h"

enum {
    TT_MOST_ENTRIES = TT_MOST_COORDINATES * TT_MOST_COORDINATES
};

typedef struct tt_equations {
    tt_id forces[TT_MOST_COORDINATES];
    tt_id velocities[TT_MOST_COORDINATES];
    tt_id linearized[2 * TT_MOST_COORDINATES + 2 * TT_MOST_ENTRIES];
    tt_id power;
    tt_id beginning[2 + TT_MOST_COORDINATES];

    bool quadratic; /* in the velocities, so that the mass matrix does not depend on them */
    bool explicit_leapfrog;
    bool jumps_in_time;
    unsigned steady; /* a bit for each coordinate whose force does not depend on the state */
    unsigned cyclic; /* a bit for each coordinate on which nothing depends */
} tt_equations;

/* Also lowers the system's outputs. */
void tt_equations_derive(tt_system *s, tt_equations *e);

#endif
