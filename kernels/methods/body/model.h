/* The head of every generated rigid body, and what the steppers can expect to follow it.
 *
 * Steppers work in an inertial frame, and know nothing of a turning world: the model converts. The
 * attitude takes the user's body axes to that frame. Torques, inertia and omega are in body axes,
 * about the centre of mass or the pivot; forces, position and velocity are in the inertial frame.
 *
 * A model defines these facts:
 *
 *   INPUTS, QUANTITIES   how many it has
 *   CONSTANTS, PLACED    as for a model in coordinates
 *   IS_FREE              whether it has a position; if not, that and the force are 0
 *   FEELS_VELOCITY       whether a load depends on omega or the velocity
 *   ONLY_WEIGHT          whether it is on a pivot, and at rest feels nothing but a uniform gravity
 *   LOADS_READ           a bit for each number before AT_TIME that the loads or their power use
 *   HAS_POWER            whether anything changes the energy
 *   HAS_LINEAR_POWER     whether anything does, once no load feels velocity
 *   DISCRETES            how many discrete variables follow the inputs
 *   STATES               how many of its `states` have a rate. Steppers treat them as velocities
 *
 * Its functions write to `out`. `c` is a block's constants and `i` the pack. `at` is a point, laid
 * out as below and followed by what model_place gives for it. `v` is omega, the velocity and those
 * states.
 *
 *   model_begin(given)         the body and its start, from the inputs, laid out as below
 *   model_resume(given, arguments)   the same from the state's quantities and then the time
 *   model_prepare(given)       the constants
 *   model_place(c, i, at, 0)   the rest of a point
 *   model_loads(c, i, at, v)   the torque and the force, with those of the potential; the states'
 * rates model_power(c, i, at, v)   the rate at which the energy should change model_energy(c, i,
 * at, v)  the energy model_observe(c, i, at, v) every quantity, as the user sees it; the energy is
 * at ENERGY */
#ifndef TT_KERNELS_METHODS_BODY_MODEL_H
#define TT_KERNELS_METHODS_BODY_MODEL_H

#include "kernels/generated.h"
#include "kernels/methods/body/layout.h"

#define MODEL_CONSTANTS method.constants /* within what a block carries */

#endif
