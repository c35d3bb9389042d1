/* A rigid body, understood. All here is as the user states it: relative to the world. */
#ifndef TT_MODEL_BODY_SYSTEM_H
#define TT_MODEL_BODY_SYSTEM_H

#include "kernels/methods/body/layout.h"
#include "model/body/body.h"
#include "model/body/quaternion.h"
#include "model/system.h"
#include "support/text.h"

/* Places in a body's state, which begins with its quaternion. */
enum {
    TT_OMEGA = 4,
    TT_PIVOT_STATES = 7,
    TT_WHERE = 7,
    TT_SPEED = 10,
    TT_FREE_STATES = 13
};

enum {
    TT_START_ANGLES = 6
};

/* What a body's inputs must meet, each as a truth value. */
enum {
    TT_MASS_IS_POSSIBLE,
    TT_INERTIA_IS_POSSIBLE,
    TT_ATTITUDE_IS_POSSIBLE,
    TT_BODY_CONDITIONS
};

/* Results of the loads, in one array. */
enum {
    TT_TORQUE = 0,
    TT_FORCE = 3,
    TT_POWER_OF_LOADS = 6,
    TT_LOAD_RESULTS = 7
};

typedef struct tt_body_system {
    union {
        struct {
            tt_id state[TT_FREE_STATES]; /* a pivoted body's position and velocity are TT_ZERO */
            tt_id rotation[9];
        };
        tt_id symbols[TT_FREE_STATES + 9];
    };
    tt_id start[TT_FREE_STATES];
    tt_id start_length; /* of the quaternion, as it is given */
    tt_id mass, turn_rate[3], potential;
    tt_id loads[TT_LOAD_RESULTS];
    tt_id conditions[TT_BODY_CONDITIONS];
} tt_body_system;

/* Of the state, and after it of the angles that a start may be given by. */
tt_label tt_body_label(const tt_body *body, size_t index);

/* The stages of tt_system_read, in order. A study's formulas use the second and third too. */
tt_status tt_body_begin(tt_system *s, tt_error *error);
tt_status tt_body_bind_vectors(tt_scope *scope, const tt_body *body, const tt_id *state,
                               const tt_id *rotation, tt_error *error);
tt_status tt_body_read_inertia(tt_scope *scope, const tt_body *body, tt_error *error);
tt_status tt_body_read(tt_system *s, tt_error *error);

/* Fills `start` and `conditions`. */
void tt_body_derive_start(tt_system *s);

/* Replaces each root with its value at the start. */
void tt_body_at_start(tt_system *s, tt_id *roots, size_t count);

/* Refuses a condition that is false among the values of all vertices. */
tt_status tt_body_check(tt_system *s, const double *values, const tt_place *places,
                        tt_error *error);

bool tt_body_feels_velocity(tt_system *s, const double *inputs);

/* Adds the text that kernels/methods/body/model.h describes. */
tt_status tt_body_write(tt_system *s, tt_text *source, tt_error *error);

#endif
