/* Draws reach the dynamics. */
#include "running.h"

#include <math.h>

TEST(each_member_swings_at_its_own_drawn_rate)
{
    const char *const samplers[] = {"random", "lhs", "sobol"};
    for (size_t i = 0; i < TT_COUNT(samplers); i++) {
        sheet s = run_study("",
                            "{model: oscillator, tolerance: 1e-9, duration: 2, samples: 100, "
                            "sampler: %s, values: {k: {lognormal: [0, 0.5]}, x_0: {rayleigh: 1}}, "
                            "correlations: [[k, x_0, 0.5]]}",
                            samplers[i]);
        assert_true(number(&s, 0, "k") != number(&s, 1, "k"));
        for (size_t row = 0; row < s.rows; row++)
            assert_near(number(&s, row, "x") / number(&s, row, "x_0"),
                        cos(2 * sqrt(number(&s, row, "k"))), 1e-8);
        sheet_free(&s);
    }
}

/* On the unit sphere in four dimensions, the means of q^2 and q^4 are 1/4 and 1/8, and their
 * deviations are 1/4 and under 1/5. */
TEST(a_uniform_attitude_is_uniform)
{
    const char *const parts[] = {"qw", "qx", "qy", "qz"};
    sheet s = run_study("", "{model: rigid_body, step: 1, duration: 1, samples: 4096, "
                            "values: {attitude_0: uniform}}");
    for (size_t i = 0; i < TT_COUNT(parts); i++) {
        double squares = 0;
        double fourths = 0;
        for (size_t row = 0; row < s.rows; row++) {
            squares += pow(number(&s, row, parts[i]), 2) / 4096;
            fourths += pow(number(&s, row, parts[i]), 4) / 4096;
        }
        assert_near(squares, 0.25, 4 * 0.25 / 64);
        assert_near(fourths, 0.125, 4 * 0.2 / 64);
    }
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_member_swings_at_its_own_drawn_rate),
        cmocka_unit_test(a_uniform_attitude_is_uniform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
