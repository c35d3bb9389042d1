/* What the tests of rigid bodies share. */
#ifndef TT_TESTS_BODY_BODIES_H
#define TT_TESTS_BODY_BODIES_H

#include "running.h"

/* A lopsided heavy body, with no principal axis along any of its own. */
#define LOPSIDED                                                                     \
    "Ixx: 0.7, Iyy: 0.8, Izz: 1, Ixy: 0.05, Ixz: -0.1, Iyz: 0.08, g: 2, cg_x: 0.1, " \
    "cg_y: -0.2, cg_z: 0.3, qw_0: 0.8, qx_0: 0.6, omega_x_0: 1, omega_y_0: -0.5, "   \
    "omega_z_0: 2"

/* With no gravity, in a world that may turn, and with a thrust along its z axis for a time. */
#define PUCK                                                                                    \
    "{body: {motion: free, mass: 2, inertia: [1, 1.5, 2]}, frame: {rotation: [0, 0, W]}, "      \
    "parameters: {W: 0, thrust: 0, burn: 0}, loads: [{force: 'body(0, 0, if(t < burn, thrust, " \
    "0))'}]}"

/* Lists a test twice, with the name of a method as its state. */
#define BY_METHOD(test, method)                       \
    {                                                 \
#test " by " method, test, NULL, NULL, method \
    }
#define BY_BOTH_FAMILIES(test) BY_METHOD(test, "lie8"), BY_METHOD(test, "split8")

/* The names of the state's columns. A pivoted body has the first seven. */
extern const char *const state_names[13];

/* One member's run, which must end as `ok`. */
sheet run_body(const char *model, const char *method, double duration, double steps,
               const char *values);

/* The largest difference from `wanted` in the first `count` of those columns. */
double state_error(const sheet *s, const double *wanted, size_t count);

/* The state of LOPSIDED at a time, from Euler's equations and classical Runge-Kutta. */
void follow_lopsided(double damping, double duration, double *state);

/* Takes a vector from body axes to the world's. */
void rotate(const double *q, const double *v, double *turned);
void read_state(const sheet *s, size_t row, size_t count, double *state);

#endif
