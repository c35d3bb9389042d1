#include "support/number.h"
#include "testing.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

TEST(round_numbers_are_short)
{
    static const struct {
        double value;
        const char *text;
    } cases[] = {
        {0, "0"},
        {-0.0, "-0"},
        {14, "14"},
        {0.1, "0.1"},
        {-2.5, "-2.5"},
        {1200, "1200"},
        {1e-4, "0.0001"},
        {1e-5, "1e-05"},
        {1e15, "1000000000000000"},
        {1e16, "1e+16"},
        {1e23, "1e+23"},
        {0.1 + 0.2, "0.30000000000000004"},
        {0x1p50 + 0.25, "1125899906842624.3"}, /* of two that are as near, the larger */
        {0x1p50 + 0.75, "1125899906842624.8"},
        {-0x1p-25, "-2.9802322387695313e-08"},
        {1.2e21, "1.2e+21"},
        {5e-324, "5e-324"},
        {DBL_MAX, "1.7976931348623157e+308"},
        {-DBL_MIN, "-2.2250738585072014e-308"},
        {HUGE_VAL, "inf"},
        {-HUGE_VAL, "-inf"},
        {(double)NAN, "nan"},
        {-(double)NAN, "nan"},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        const tt_digits digits = tt_number_text(cases[i].value);
        assert_string_equal(digits.text, cases[i].text);
    }
}

static int significant_digits(const char *text)
{
    int seen = 0;
    int significant = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        seen += *text != '.';
        if (*text > '0')
            significant = seen;
    }
    return significant;
}

/* The C library reads it back, and cannot do with a digit fewer. */
static void check_against_libc(double value)
{
    const tt_digits digits = tt_number_text(value);
    assert_same_bits(strtod(digits.text, NULL), value);
    const int count = significant_digits(digits.text);
    char shorter[320];
    snprintf(shorter, sizeof shorter, "%.*g", count - 1, value);
    if (count > 1 && strtod(shorter, NULL) == value)
        FAIL("%s could be %s", digits.text, shorter);
}

TEST(powers_of_two_and_their_neighbours_read_back)
{
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        const double power = ldexp(1, exponent);
        check_against_libc(nextafter(power, 0));
        check_against_libc(power);
        check_against_libc(nextafter(power, HUGE_VAL));
    }
}

TEST(seeded_numbers_read_back)
{
    uint64_t bits = 1;
    for (int i = 0; i < 50000; i++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        if (isfinite(value))
            check_against_libc(value);
        check_against_libc(ldexp((double)(bits >> 11), i % 120 - 100));
        check_against_libc((double)(bits >> 44) / 1000);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(round_numbers_are_short),
        cmocka_unit_test(powers_of_two_and_their_neighbours_read_back),
        cmocka_unit_test(seeded_numbers_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
