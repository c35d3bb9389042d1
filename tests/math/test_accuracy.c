/* kernels/math against the C library's long double functions. */
#include "testing.h"

#include "arguments.h"
#include "functions.h"

#include <float.h>

/* After a change to a function, build once with a length of 10^7. */
#ifndef SWEEP_LENGTH
#define SWEEP_LENGTH 40000
#endif

#define DIGITS BY_PRECISION(DBL_MANT_DIG, FLT_MANT_DIG)
#define LEAST_EXPONENT BY_PRECISION(DBL_MIN_EXP, FLT_MIN_EXP)
#define MOST_EXPONENT BY_PRECISION(DBL_MAX_EXP, FLT_MAX_EXP)

#define assert_exact(value, wanted) assert_same_bits((double)(value), (double)(real)(wanted))

static long double true_inverse_root(long double x)
{
    return 1 / sqrtl(x + 0.0L);
}

static long double true_chord(long double x)
{
    return 2 * sinl(x / 2);
}

/* Newton's method: on erf near the middle, and on the logarithm of erfc in the tails. */
static long double true_quantile(long double p)
{
    long double tail = p < 0.5L ? p : 1 - p;
    if (!(tail > 0))
        return tail == 0 ? copysignl(HUGE_VALL, p - 0.5L) : nanl("");
    bool central = tail > 0.25L;
    long double z = central ? 0 : sqrtl(-logl(tail));
    for (int i = 0; i < 8; i++) {
        long double slope = expl(-z * z) * 2 / sqrtl(acosl(-1));
        long double miss =
            central ? 1 - 2 * tail - erfl(z) : logl(erfcl(z) / (2 * tail)) * erfcl(z);
        z += miss / slope;
    }
    return copysignl(z * sqrtl(2), p - 0.5L);
}

typedef struct {
    const char *name;
    double ulps;
    long double (*unary)(long double);
    long double (*binary)(long double, long double);
} promise;

static const promise promises[FUNCTION_COUNT] = {
    [SIN] = {"sin", 2, sinl, NULL},
    [COS] = {"cos", 2, cosl, NULL},
    [TAN] = {"tan", 4, tanl, NULL},
    [ASIN] = {"asin", 3, asinl, NULL},
    [ACOS] = {"acos", 3, acosl, NULL},
    [ATAN] = {"atan", 2, atanl, NULL},
    [ATAN2] = {"atan2", 2, NULL, atan2l},
    [SINH] = {"sinh", 2, sinhl, NULL},
    [COSH] = {"cosh", 1.5, coshl, NULL},
    [TANH] = {"tanh", 3, tanhl, NULL},
    [EXP] = {"exp", 1, expl, NULL},
    [LOG] = {"log", 1, logl, NULL},
    [LOG10] = {"log10", 1, log10l, NULL},
    [POW] = {"pow", 1, NULL, powl},
    [ROUND] = {"round", 0, rintl, NULL},
    [CHORD] = {"chord", 2.5, true_chord, NULL},
    [INVERSE_ROOT] = {"inverse_root", 2, true_inverse_root, NULL},
    [SMALL_POWER] = {"small_power", 6, NULL, powl},
    [QUANTILE] = {"normal_quantile", 8, true_quantile, NULL},
};

/* An infinity counts as the first power of two that is too large. */
static long double clamped(long double x)
{
    return fabsl(x) < ldexpl(1, MOST_EXPONENT) ? x : copysignl(ldexpl(1, MOST_EXPONENT), x);
}

/* A wrong sign, or a missed zero, infinity or NaN, is an infinite error. */
static double ulps_apart(long double value, long double truth)
{
    if (isnan(value) || isnan(truth))
        return isnan(value) && isnan(truth) ? 0 : HUGE_VAL;
    if (!signbit(value) != !signbit(truth))
        return HUGE_VAL;
    if (truth == 0 || isinf(truth))
        return value == truth ? 0 : HUGE_VAL;
    int exponent;
    frexpl(clamped(truth), &exponent);
    int last_place = (exponent < LEAST_EXPONENT ? LEAST_EXPONENT : exponent) - DIGITS;
    return (double)ldexpl(fabsl(clamped(value) - clamped(truth)), -last_place);
}

static bool keeps_its_bound(int function)
{
    const promise *p = &promises[function];
    double worst = 0;
    arguments at = {0, 0};
    for (uint64_t n = 0; n < SWEEP_LENGTH; n++) {
        arguments a = nth_arguments(function, n);
        long double x = (long double)a.x, y = (long double)a.y;
        long double truth = p->unary ? p->unary(x) : p->binary(x, y);
        double error = ulps_apart((long double)evaluate(function, a.x, a.y), truth);
        if (error > worst) {
            worst = error;
            at = a;
        }
    }
    print_message("%-16s %.2f ulp (bound %g) at %a, %a\n", p->name, worst, p->ulps, (double)at.x,
                  (double)at.y);
    return worst <= p->ulps;
}

TEST(each_function_keeps_its_bound_and_the_special_values_of_c)
{
    if (LDBL_MANT_DIG < DIGITS + 8)
        skip();
    int broken = 0;
    for (int function = 0; function < FUNCTION_COUNT; function++)
        broken += !keeps_its_bound(function);
    assert_int_equal(broken, 0);
}

TEST(sincos_gives_the_bits_of_sin_and_cos)
{
    for (uint64_t n = 0; n < 5000; n++) {
        real x = nth_arguments(SIN, n).x, sine, cosine;
        if (!is_finite(x))
            continue;
        tt_sincos(x, &sine, &cosine);
        assert_exact(sine, tt_sin(x));
        assert_exact(cosine, tt_cos(x));
    }
}

TEST(familiar_values_are_exact)
{
    const real pi = (real)acosl(-1);
    assert_exact(tt_exp(0), 1);
    assert_exact(tt_exp(1), expl(1));
    assert_exact(tt_log(1), 0);
    assert_exact(tt_cos(0), 1);
    assert_exact(tt_cos(pi), -1);
    assert_exact(tt_sin(pi / 2), 1);
    assert_exact(tt_cosh(0), 1);
    assert_exact(tt_tanh(TT_INFINITY), 1);
    assert_exact(tt_atan(1), pi / 4);
    assert_exact(tt_asin(1), pi / 2);
    assert_exact(tt_acos(-1), pi);
    assert_exact(tt_atan2(0, -1), pi);
    assert_exact(tt_normal_quantile(K(0.5)), 0);
}

TEST(whole_powers_and_roots_are_exact)
{
    for (int base = 2; base < 2000; base++) {
        int64_t power = base;
        for (int n = 1;; n++, power *= base) {
            assert_exact(tt_pow((real)base, (real)n), power);
            assert_exact(tt_pow((real)-base, (real)n), n % 2 ? -power : power);
            if (n == 2 || n == 4)
                assert_exact(tt_pow((real)power, 1 / (real)n), base);
            if (power > ((int64_t)1 << DIGITS) / base)
                break;
        }
    }
    for (int n = LEAST_EXPONENT - DIGITS; n < MOST_EXPONENT; n++)
        assert_exact(tt_pow(2, (real)n), ldexpl(1, n));
}

TEST(a_first_power_is_the_number_itself)
{
    for (uint64_t n = 0; n < SWEEP_LENGTH; n++) {
        real x = nth_arguments(POW, n).x;
        if (!isnan(x))
            assert_exact(tt_pow(x, 1), x);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_function_keeps_its_bound_and_the_special_values_of_c),
        cmocka_unit_test(sincos_gives_the_bits_of_sin_and_cos),
        cmocka_unit_test(familiar_values_are_exact),
        cmocka_unit_test(whole_powers_and_roots_are_exact),
        cmocka_unit_test(a_first_power_is_the_number_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
