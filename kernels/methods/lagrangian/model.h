/* The head of every generated model, and what the steppers can expect to follow it.
 *
 * A model defines COORDINATES and these facts:
 *
 *   PARAMETERS, OBSERVABLES, DISCRETES   how many it has
 *   POSITIONED    how many of the coordinates are the user's. Each later one stands for a state:
 *                 its velocity and its momentum are that state, and its force the state's rate
 *   HELD          how many states have no rate
 *   CONSTANTS   values that are fixed for a member, and so computed once
 *   PLACED      costly functions of position and time, computed once for each point
 *   QUADRATIC   whether the momenta are linear in the velocities
 *   HAS_POWER   whether anything changes the energy
 *   STEADY      for each coordinate, whether its force does not depend on the state
 *   CYCLIC      for each coordinate, whether nothing depends on it
 *   POINT_MASSES  whether it is DIAGONAL, and each momentum is just its mass times its velocity
 *   DIAGONAL    whether every matrix is only its diagonal. That is exact for the mass matrix
 *
 * Its functions write to `out`. `c` is a block's constants and `i` the pack. `at` is a point: the
 * coordinates, the time, and then what model_place gives for those. With P = dL/dv, and F = dL/dq
 * plus the applied forces:
 *
 *   model_prepare(given)           the constants, from the inputs and the discrete variables
 *   model_place(c, i, at, by)      the rest of a point; with an `anchor`, from one close to it
 *   model_forces(c, i, at, v)      F
 *   model_velocities(.., v, p)     a Newton iteration from v toward P = p, exact if QUADRATIC;
 *                                  not finite unless the mass matrix dP/dv is positive definite
 *   model_accelerations(.., v)     dv/dt
 *   model_linearize(.., v, reach)  P, F, and the derivatives of each by v when q moves by reach v
 *   model_power(.., v)             the rate at which the energy should change
 *   model_observe(.., v)           the states that are held, the energy, then the observables
 *   model_begin(.., v)             1 if a start meets the requirements; then what F and the energy
 *                                  would be if none of their terms cancelled */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_MODEL_H
#define TT_KERNELS_METHODS_LAGRANGIAN_MODEL_H

#include "kernels/generated.h"

#define MODEL_CONSTANTS method.m.constants /* within what a block carries */

#endif
