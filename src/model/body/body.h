/* Rigid bodies, on a pivot or free. The start attitude is the product of its three
 * parametrizations, of which a study leaves two at the identity. */
#ifndef TT_MODEL_BODY_BODY_H
#define TT_MODEL_BODY_BODY_H

#include "codegen/lift.h"
#include "model/system.h"

extern const tt_formulation tt_body_formulation;

/* The rest is for the files of this folder. */

/* Places in a body's state, which begins with its quaternion. */
enum {
    TT_BODY_OMEGA = 4,
    TT_PIVOT_STATES = 7,
    TT_BODY_POSITION = 7,
    TT_BODY_VELOCITY = 10,
    TT_FREE_STATES = 13,
    TT_BODY_VELOCITIES = 6 /* symbols, which those of its `states` follow */
};

/* The inputs after the state's own: three Euler angles, then yaw, pitch and roll. */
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

/* A body's mass and its inertia tensor, by rows. */
typedef union tt_mass_properties {
    struct {
        tt_id mass, inertia[9];
    };
    tt_id all[10];
} tt_mass_properties;

/* The system's `dynamics`. All here is as the user states it: relative to the world. */
typedef struct tt_body {
    bool free;                       /* or else on a pivot */
    const tt_node *mass_text;        /* may be NULL on a pivot */
    const tt_node *inertia_texts[9]; /* by rows; NULL for a product that the file leaves out */
    union {
        struct {
            tt_id state[TT_FREE_STATES]; /* a pivoted body's position and velocity are TT_ZERO */
            tt_id rotation[9];
        };
        tt_id symbols[TT_FREE_STATES + 9];
    };
    tt_id start[TT_FREE_STATES];
    tt_id start_length; /* of the quaternion, as it is given */
    tt_mass_properties current;
    tt_mass_properties reference; /* what the steppers have, which is constant for a member */
    tt_id may_start;              /* stands for the conditions on properties that change */
    tt_id frame_rate[3], potential;
    tt_id loads[TT_LOAD_RESULTS];
    tt_id gathered[TT_POWER_OF_LOADS + 10]; /* the torque, the force and the current properties */
    tt_id conditions[TT_BODY_CONDITIONS];
    struct {
        bool is_being_read, is_read;
        tt_mass_properties properties;
        tt_id potential, force[3];
    } written; /* as the file has them, before any switch is frozen */
} tt_body;

/* Checks the shape of the body's own keys, and fills the first three fields. */
tt_status tt_body_read_keys(const tt_node *file, tt_body *b, tt_error *error);
void tt_body_write_keys(const tt_node *file, tt_text *yaml);

/* Reads the mass, the frame, the potential and the loads, unless that has been done. A definition
 * that uses the acceleration has them read early. */
tt_status tt_body_read_loads(tt_system *s, tt_place wanted_at, tt_error *error);

/* Gives a scope yaw, pitch, roll and acceleration. `state` is NULL in the system's own. */
tt_status tt_body_imply_names(tt_system *s, tt_scope *scope, const tt_id *state, tt_error *error);

/* Relative to the world, so with the Coriolis and centrifugal terms. */
void tt_body_acceleration(tt_graph *g, const tt_body *b, const tt_id *force, tt_id mass,
                          tt_id *acceleration);

/* Mass and inertia that change, in mass.c. */

/* Refuses any that depend on the body's own motion, and sets the model's `changes_mass`. */
tt_status tt_body_check_properties(tt_system *s, tt_error *error);

/* Fills `gathered`, and gives it. */
tt_id *tt_body_gather(tt_body *b);

/* Freezes the switches of the potential, the loads and the properties. */
void tt_body_freeze(tt_system *s);

/* The rate at which the properties' changing changes this energy. */
tt_id tt_body_power_of_change(tt_system *s, tt_id kinetic_energy);

/* Fills `reference` and `may_start`. */
void tt_body_choose_reference(tt_system *s);

/* Makes the torque and the force, in the inertial frame, those that give the reference body the
 * same accelerations. */
void tt_body_to_reference(tt_system *s, tt_id *loads);

/* 0 while the properties are positive, and otherwise NaN, which ends a member. */
tt_id tt_body_guard(tt_system *s);

/* Truth values: of a symmetric matrix, and of a tensor that some body has. */
tt_id tt_is_definite(tt_graph *g, const tt_id *matrix);
tt_id tt_is_inertia(tt_graph *g, const tt_id *inertia);

/* Fills `start` and `conditions`. */
void tt_body_derive_start(tt_system *s);

/* Replaces each root with its value at the start. */
void tt_body_at_start(tt_system *s, tt_id *roots, size_t count);

/* Refuses inputs under which a condition is false. */
tt_status tt_body_check(tt_system *s, const double *inputs, const tt_place *places, double *values,
                        tt_error *error);

void tt_body_rates(tt_system *s, tt_id *rates);
void tt_body_cross(tt_system *s, tt_crossing *crossing);
void tt_body_in_state(tt_system *s, tt_id *roots, size_t count);

/* Adds the text that kernels/methods/body/model.h describes. */
tt_status tt_body_emit(tt_system *s, tt_text *source, tt_error *error);

/* The symbols have meant the state in the world. Afterwards they mean the inertial one. `results`
 * begins with the torque and the force, which become those on the reference body. They must be
 * `smooth` if they are to be differentiated. */
void tt_body_to_inertial_frame(tt_system *s, bool smooth, tt_id *results, size_t count);

/* What model_resume gives of the state, from arguments that are the state and then the time. */
void tt_body_describe_resumption(tt_system *s, bool smooth, tt_id *values);

enum {
    TT_BODY_TANGENT_FUNCTIONS = 4
};

/* Gives the functions, and adds the facts, that kernels/methods/body/tangents/tangent.h lists. */
tt_status tt_body_vary(tt_system *s, const tt_id *lever, tt_model_function *functions,
                       tt_text *source, tt_error *error);

tt_status tt_body_methods(tt_system *s, const char *source, tt_error *error);

#endif
