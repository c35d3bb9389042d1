/* The elementary functions, with the same bits on every back end.
 *
 * They use only correctly rounded operations, and a lane's result never depends on its neighbours.
 * Infinities, NaNs and signed zeros go as in C, but the sign and payload of a NaN are not fixed.
 * Each function states its error over its whole range, in either precision, as tests/math measures
 * it. The polynomials and constants come from tools/fit_polynomials.py. */
#ifndef TT_KERNELS_MATH_ELEMENTARY_H
#define TT_KERNELS_MATH_ELEMENTARY_H

#include "kernels/math/exp_log.h"
#include "kernels/math/format.h"
#include "kernels/math/hyperbolic.h"
#include "kernels/math/inverse_root.h"
#include "kernels/math/inverse_trig.h"
#include "kernels/math/trig.h"

#endif
