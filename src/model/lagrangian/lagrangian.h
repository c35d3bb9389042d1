/* Systems that are given by a Lagrangian in coordinates. The state is the coordinates, and then
 * their rates. A model of `states` alone is one with no coordinates. */
#ifndef TT_MODEL_LAGRANGIAN_LAGRANGIAN_H
#define TT_MODEL_LAGRANGIAN_LAGRANGIAN_H

#include "codegen/lift.h"
#include "expression/linear.h"
#include "model/system.h"

extern const tt_formulation tt_lagrangian_formulation;

/* The rest is for the files of this folder. */

/* The system's `dynamics`. */
typedef struct tt_lagrangian {
    size_t n; /* coordinates */
    tt_id positions[TT_MOST_COORDINATES],
        velocities[TT_MOST_COORDINATES]; /* and then the states that have a rate */
    tt_id lagrangian;
    tt_id applied[TT_MOST_COORDINATES]; /* the forces that the Lagrangian leaves out */
    tt_id momenta[TT_MOST_COORDINATES]; /* dL/dv */
    tt_matrix mass;                     /* d momenta/dv */
    bool diagonal;          /* it is too large for more than the diagonal of any matrix */
    bool explicit_leapfrog; /* the trapezoid rule needs no solve; known once it is emitted */
    bool second_order; /* and nor does the power depend on velocity, as the Nystrom form needs */
} tt_lagrangian;

/* Refuses a mass matrix that is singular everywhere. */
tt_status tt_lagrangian_check(tt_system *s, const double *inputs, const tt_place *places,
                              double *values, tt_error *error);

/* How fast each root changes with the time, the states, and the coordinates if `velocities` is not
 * NULL; but not with the velocities. */
void tt_lagrangian_drift(tt_system *s, const tt_id *roots, size_t count, const tt_id *velocities,
                         tt_id *rates);

void tt_lagrangian_rates(tt_system *s, tt_id *rates);
void tt_lagrangian_defer(tt_system *s, tt_id epsilon, tt_id *crossed);
void tt_lagrangian_cross(tt_system *s, tt_crossing *crossing);

/* Adds the text that kernels/methods/lagrangian/model.h describes. */
tt_status tt_lagrangian_emit(tt_system *s, tt_text *source, tt_error *error);

enum {
    TT_TANGENT_FUNCTIONS = 4
};

/* Gives those functions, for a system that has a variation, and adds the facts that go with them.
 */
tt_status tt_lagrangian_vary(tt_system *s, tt_model_function *functions, tt_text *source,
                             tt_error *error);

tt_status tt_lagrangian_methods(tt_system *s, const char *source, tt_error *error);

#endif
