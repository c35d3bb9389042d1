/* Models that are given by a Lagrangian in coordinates. */
#ifndef TT_MODEL_LAGRANGIAN_LAGRANGIAN_H
#define TT_MODEL_LAGRANGIAN_LAGRANGIAN_H

#include "model/model.h"
#include "support/arena.h"

/* A model file's contents, not yet understood. */
typedef struct tt_lagrangian {
    const char *name;
    tt_place place;         /* of the whole */
    tt_phrases coordinates; /* names */
    tt_phrases parameters;  /* each with its default */
    tt_phrases definitions;
    tt_phrase lagrangian;
    tt_phrases forces; /* by coordinate */
    tt_phrases observables;
    tt_phrases starts;   /* defaults, by the name of a coordinate or velocity */
    tt_phrases units;    /* by any name */
    tt_phrases meanings; /* of parameters and outputs */
    const struct tt_body
        *body;               /* or NULL; with it there are no coordinates, Lagrangian or forces */
    tt_phrases requirements; /* texts */
} tt_lagrangian;

/* Checks the model, and makes its description and the source of its kernels. Its inputs are the
 * parameters, then the coordinates' start values, then the velocities'. Its quantities are the
 * coordinates, the velocities, energy, and the observables.
 *
 * A body's inputs are the parameters, the start values of its state, and then phi_0, theta_0,
 * psi_0, yaw_0, pitch_0 and roll_0. Its attitude is the product of the three ways of giving one.
 *
 * The model lives in the arena and points to `text`, which must last as long. */
tt_status tt_lagrangian_model(const tt_lagrangian *text, tt_arena *arena, const tt_model **model,
                              tt_error *error);

/* Refuses inputs under which no member could run: a requirement fails, or the mass matrix is
 * singular everywhere. An input that varies among the members is NaN. `places` may be NULL; it
 * has where the study gives each fixed input, and no file for the others. */
tt_status tt_lagrangian_check(const tt_lagrangian *text, const double *inputs,
                              const tt_place *places, tt_error *error);

/* Whether a load depends on velocity, given inputs as above: damping that is a constant 0 does not.
 */
tt_status tt_lagrangian_feels_velocity(const tt_lagrangian *text, const double *inputs, bool *feels,
                                       tt_error *error);

/* Tells for each quantity whether it is known to have no jump or kink in time. */
tt_status tt_lagrangian_find_smooth(const tt_lagrangian *text, bool *smooth, tt_error *error);

/* The source that the kernels in kernels/methods/lagrangian follow, to free(). */
tt_status tt_lagrangian_source(const tt_lagrangian *text, char **source, tt_error *error);

#endif
