#include "arguments.h"
#include "functions.h"

#include <float.h>

static const long double half_pi = 1.57079632679489661923132169163975144L;
static const long double log_of_smallest = BY_PRECISION(-746, -105);

/* Each is tried with both signs. */
static const real specials[] = {
    K(0.0),
    K(0.5),
    K(1.0),
    K(1.5),
    K(2.0),
    K(2.5),
    K(3.0),
    TT_INFINITY,
    splat(NAN),
    BY_PRECISION(DBL_TRUE_MIN, FLT_TRUE_MIN),
    BY_PRECISION(DBL_MIN, FLT_MIN),
    BY_PRECISION(DBL_MAX, FLT_MAX),
    TT_ALL_WHOLE - K(0.5),
    TT_ALL_WHOLE + K(1.0),
    BY_PRECISION(K(710.4), K(89.4)), /* exp overflows here, and cosh does not */
    BY_PRECISION(K(0x1.6ac5b262ca1ffp849), K(0x1.f37c8ap95)), /* all but a multiple of pi/2 */
};

static const uint64_t special_count = 2 * (sizeof specials / sizeof specials[0]);

static real special(uint64_t n)
{
    return n % 2 ? -specials[n / 2] : specials[n / 2];
}

/* SplitMix64, by Steele, Lea and Flood. */
static uint64_t next(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static long double between(uint64_t *state, long double low, long double high)
{
    return low + (high - low) * (next(state) * 0x1p-64L);
}

/* Of either sign, and of a size spread evenly over the powers of two from `low` to `high`. */
static long double of_size(uint64_t *state, int low, int high)
{
    int exponent = low + (int)(next(state) % (uint64_t)(high - low));
    long double size = ldexpl(between(state, 1, 2), exponent);
    return next(state) % 2 ? size : -size;
}

static real any_number(uint64_t *state)
{
    switch (next(state) % 8) {
    case 0:
    case 1:
        return from_bits((bits)next(state));
    case 2:
        return (real)between(state, -1, 1);
    case 3:
        return (real)between(state, -4, 4);
    case 4:
        return (real)between(state, log_of_smallest, -log_of_smallest);
    case 5:
        return (real)(1 + of_size(state, -TT_FRACTION_BITS, 0));
    case 6:
        return (real)(half_pi * rintl(of_size(state, 0, TT_FRACTION_BITS)));
    default:
        return (real)of_size(state, -30, 45);
    }
}

arguments nth_arguments(int function, uint64_t n)
{
    arguments a;
    uint64_t state = n;
    if (n < special_count * special_count) {
        a = (arguments){special(n % special_count), special(n / special_count)};
    } else {
        a.x = any_number(&state);
        a.y = any_number(&state);
        if (function == POW && n % 4 != 0) { /* a power that is in range */
            long double y =
                between(&state, log_of_smallest, -log_of_smallest) / logl(fabsl((long double)a.x));
            a.y = (real)(a.x < 0 ? rintl(y) : y);
        }
    }
    if (function == SMALL_POWER)
        a.y = is_finite(a.y) ? (real)fmodl((long double)a.y, 8) : K(8.0);
    if (function == CHORD)
        a.x = (real)fmodl((long double)a.x, 2 * half_pi);
    return a;
}
