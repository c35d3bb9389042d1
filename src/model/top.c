#include "kernels/methods/top/layout.h"
#include "model/lagrangian/methods.h"
#include "support/units.h"

extern const struct tt_lagrangian tt_lagrangian_top;
extern const struct tt_kernel tt_kernel_top_midpoint, tt_kernel_top_trapezoid, tt_kernel_top_gauss4,
    tt_kernel_top_gauss6, tt_kernel_top_gauss8, tt_kernel_top_rk4, tt_kernel_top_split2,
    tt_kernel_top_split4, tt_kernel_top_split6, tt_kernel_top_split8;

static const tt_input inputs[TOP_INPUTS] = {
    [TOP_I1] = {{"I1", "kg m^2", "moment of inertia across the axis, about the pivot"},
                2,
                TT_POSITIVE},
    [TOP_I3] = {{"I3", "kg m^2", "moment of inertia about the axis"}, 1, TT_POSITIVE},
    [TOP_M] = {{"m", "kg", "mass"}, 1, TT_NOT_NEGATIVE},
    [TOP_G] = {{"g", "m/s^2", "acceleration of gravity"}, 1, TT_ANY_VALUE},
    [TOP_L] = {{"l", "m", "distance from pivot to centre of mass"}, 2, TT_ANY_VALUE},
    [TOP_PHI_0] = {{"phi_0", "rad", "precession angle at the start"}, 0, TT_ANY_VALUE},
    [TOP_THETA_0] = {{"theta_0", "rad", "tilt at the start"}, 42 * TT_DEGREE, TT_ANY_VALUE},
    [TOP_PSI_0] = {{"psi_0", "rad", "spin angle at the start"}, 0, TT_ANY_VALUE},
    [TOP_PHI_DOT_0] = {{"phi_dot_0", "rad/s", "precession rate at the start"}, 0, TT_ANY_VALUE},
    [TOP_THETA_DOT_0] = {{"theta_dot_0", "rad/s", "nutation rate at the start"}, 0, TT_ANY_VALUE},
    [TOP_PSI_DOT_0] = {{"psi_dot_0", "rad/s", "spin rate at the start"}, 5, TT_ANY_VALUE},
};

static const tt_label quantities[TOP_QUANTITIES] = {
    [TOP_PHI] = {"phi", "rad", "precession angle"},
    [TOP_THETA] = {"theta", "rad", "tilt from the upward vertical"},
    [TOP_PSI] = {"psi", "rad", "spin angle"},
    [TOP_PHI_DOT] = {"phi_dot", "rad/s", "precession rate"},
    [TOP_THETA_DOT] = {"theta_dot", "rad/s", "nutation rate"},
    [TOP_PSI_DOT] = {"psi_dot", "rad/s", "spin rate"},
    [TOP_ENERGY] = {"energy", "J", "total energy"},
    [TOP_P_PHI] = {"p_phi", "kg m^2/s", "angular momentum about the vertical"},
    [TOP_P_PSI] = {"p_psi", "kg m^2/s", "angular momentum about the top's axis"},
};

#define POLE "shorten the step, or use a split method, which can cross a pole"
#define SPLIT(order, words)                                                                    \
    TT_METHOD("split" #order, order, "splitting on a quaternion, valid at the poles; " words), \
        .remedy = "shorten the step", .kernel = &tt_kernel_top_split##order

static const tt_method methods[] = {
    {TT_MIDPOINT, .remedy = POLE, .kernel = &tt_kernel_top_midpoint, .cost = 3.8},
    {TT_TRAPEZOID, .remedy = POLE, .kernel = &tt_kernel_top_trapezoid, .cost = 15},
    {TT_GAUSS4, .remedy = POLE, .kernel = &tt_kernel_top_gauss4, .cost = 44},
    {TT_GAUSS6, .remedy = POLE, .kernel = &tt_kernel_top_gauss6, .cost = 70},
    {TT_GAUSS8, .remedy = POLE, .kernel = &tt_kernel_top_gauss8, .cost = 95},
    {SPLIT(2, "1 stage"), .cost = 4},
    {SPLIT(4, "4 stages"), .cost = 9.7},
    {SPLIT(6, "7 stages"), .cost = 17},
    {SPLIT(8, "14 stages"), .cost = 31},
    {TT_RK4, .remedy = POLE, .kernel = &tt_kernel_top_rk4, .cost = 20},
};

const tt_model tt_model_top = {
    .name = "top",
    .meaning = "a heavy symmetric top on a fixed pivot",
    .conventions = "phi, theta and psi are z-x-z Euler angles in radians, with z up; phi and psi "
                   "are continuous, not wrapped; exactly at a pole, phi holds and psi takes the "
                   "spin",
    .inputs = inputs,
    .input_count = TOP_INPUTS,
    .quantities = quantities,
    .quantity_count = TOP_QUANTITIES,
    .state_count = TOP_ENERGY,
    .attitude = TT_EULER_ANGLES,
    .methods = methods,
    .method_count = TT_COUNT(methods),
    .lagrangian = &tt_lagrangian_top,
};
