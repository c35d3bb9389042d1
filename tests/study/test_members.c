#include "kernels/methods/top/layout.h"
#include "studies.h"
#include "support/units.h"

#include <math.h>
#include <stdlib.h>

TEST(even_axes_hit_their_ends_and_round_numbers)
{
    tt_design *design = design_of(TOP "values:\n"
                                      "  theta_0: {from: 10 deg, to: 80 deg, count: 256}\n"
                                      "  g: {from: 1, to: -1, count: 21, spacing: linear}\n"
                                      "  l: {from: -1e308, to: 1e308, count: 5}\n"
                                      "  m: {from: 3, to: 4, count: 1}\n");
    const tt_axis *theta = &value_of(design, "theta_0")->axis;
    assert_same_bits(tt_axis_point(theta, 0), 10 * TT_DEGREE);
    assert_same_bits(tt_axis_point(theta, 255), 80 * TT_DEGREE);
    for (uint64_t i = 0; i < 256; i++)
        assert_near(tt_axis_point(theta, i), (10 + 70 * (double)i / 255) * TT_DEGREE, 1e-15);
    for (int i = 0; i <= 20; i++)
        assert_same_bits(tt_axis_point(&value_of(design, "g")->axis, (uint64_t)i), (10 - i) / 10.0);
    assert_near(tt_axis_point(&value_of(design, "l")->axis, 3), 5e307, 1e293);
    assert_same_bits(input_of(design, "m", 0), 3);
    tt_design_free(design);
}

TEST(logarithmic_axes)
{
    tt_design *design = design_of(TOP "values:\n"
                                      "  g: {from: 1e-3, to: 1e3, count: 7, spacing: log}\n"
                                      "  l: {from: -300, to: -0.7, count: 50, spacing: log}\n");
    const double decades[] = {1e-3, 1e-2, 1e-1, 1, 1e1, 1e2, 1e3};
    for (uint64_t i = 0; i < TT_COUNT(decades); i++)
        assert_same_bits(tt_axis_point(&value_of(design, "g")->axis, i), decades[i]);
    for (uint64_t i = 0; i < 50; i++)
        assert_near(input_of(design, "l", i) / (-300 * pow(0.7 / 300, (double)i / 49)), 1, 4e-15);
    assert_same_bits(input_of(design, "l", 49), -0.7);
    tt_design_free(design);
}

TEST(axes_are_checked)
{
    const refusal refusals[] = {
        {TOP "values: {g: []}", "the list for g is empty"},
        {TOP "values: {g: [[1, 2]]}", "a point of g must be a number, but is a list"},
        {TOP "values: {g: [0,5, 1,5]}", "study:4:14: '0,5' may be one number or two"},
        {TOP "values: {g: {from: 0, to: 1}}", "a grid axis needs 'count'"},
        {TOP "values: {g: {form: 0, to: 1, count: 2}}", "did you mean 'from'?"},
        {TOP "values: {g: {from: 0,5, to: 1, count: 2}}", "write decimals with a point"},
        {TOP "values: {g: {from: 0, to: 1, count: 0}}", "count must be at least 1"},
        {TOP "values: {g: {from: 0, to: 1, count: 2, spacing: log}}", "same sign"},
        {TOP "values: {g: {from: 1, to: 2, count: 2, spacing: ln}}", "linear or log"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
}

static void check_stretch(const tt_design *design, uint64_t first, size_t count)
{
    const uint64_t rows = design->rows;
    const uint64_t samples = design->samples;
    double *l = column_of(design, "l", first, count);
    double *inertia = column_of(design, "I1", first, count);
    double *phi = column_of(design, "phi_0", first, count);
    double *g = column_of(design, "g", first, count);
    double *m = column_of(design, "m", first, count);
    for (size_t i = 0; i < count; i++) {
        const uint64_t member = first + i;
        const uint64_t point = member / samples / rows;
        const uint64_t slow = point / 3;
        assert_same_bits(l[i], (double)slow);
        assert_same_bits(inertia[i], (double)(point % 3) - 1);
        assert_same_bits(phi[i], (double)(member / samples % rows));
        assert_same_bits(g[i], -1 - phi[i]);
        assert_same_bits(m[i], input_of(design, "m", member % samples));
    }
    free(l);
    free(inertia);
    free(phi);
    free(g);
    free(m);
}

static tt_design *mixed_design(int rows, int samples)
{
    tt_text text = {0};
    tt_text_add(&text, "phi_0,g\n");
    for (int row = 0; row < rows; row++)
        tt_text_add(&text, "%d,%d\n", row, -1 - row);
    write_file("rows.csv", text.data);
    tt_text_free(&text);
    tt_text_add(&text,
                TOP "table: rows.csv\nsamples: %d\n"
                    "values: {m: {normal: [1, 2]}, l: [0,1,2,3], I1: {from: -1, to: 1, count: 3}}",
                samples);
    tt_design *design = design_of(text.data);
    tt_text_free(&text);
    return design;
}

TEST(members_are_axes_by_rows_by_samples_in_any_stretch)
{
    const int shapes[][2] = {{1, 1}, {5, 1}, {1, 7}, {5, 7}, {2500, 1}, {1100, 2}};
    const size_t varying[] = {TOP_L, TOP_I1, TOP_PHI_0, TOP_G, TOP_M};
    for (size_t i = 0; i < TT_COUNT(shapes); i++) {
        tt_design *design = mixed_design(shapes[i][0], shapes[i][1]);
        const size_t members = design->members;
        assert_int_equal(members, 12 * shapes[i][0] * shapes[i][1]);
        assert_int_equal(design->axis_count, 2);
        assert_int_equal(design->varying_count, TT_COUNT(varying));
        assert_memory_equal(design->varying, varying, sizeof varying);
        for (size_t first = 0; first < members; first += 1 + members / 5)
            for (size_t count = members - first; count > 0; count /= 3)
                check_stretch(design, first, count);
        tt_design_free(design);
    }
}

TEST(member_numbers_may_pass_32_bits)
{
    tt_design *design = mixed_design(40, 2000000000);
    check_stretch(design, design->members / 2 - 50, 100);
    check_stretch(design, design->members - 100, 100);
    tt_design_free(design);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(even_axes_hit_their_ends_and_round_numbers),
        cmocka_unit_test(logarithmic_axes),
        cmocka_unit_test(axes_are_checked),
        scratch_test(members_are_axes_by_rows_by_samples_in_any_stretch),
        scratch_test(member_numbers_may_pass_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
