#include "expression/scope.h"
#include "testing.h"

#include <math.h>
#include <string.h>

TEST(follows_the_usual_precedence)
{
    static const struct {
        const char *text;
        double value;
    } cases[] = {
        {"1 + 2*3 - 4/8", 6.5},
        {"8 - 2 - 1", 5},
        {"8/4/2", 1},
        {"-2^2", -4},
        {"2^3^2", 512},
        {"2**-1", 0.5},
        {"2^-1*4", 2},
        {"2*-3", -6},
        {"(1 + 2)*3", 9},
        {"+.5e1", 5},
        {"180 deg", M_PI},
        {"360/2 deg", M_PI},
        {"-90\xc2\xb0", -M_PI / 2},
        {"30 rpm", M_PI},
        {"\xe2\x88\x92"
         "1",
         -1},
        {"if(1 < 2 and not 3 <= 2, 7, log(0))", 7},
        {"1 > 2 or 2 != 2", 0},
        {"max(1, min(5, 3))", 3},
        {"sqrt(abs(-16))", 4},
        {"floor(-2.5) + floor(7)", 4},
        {"mod(-1, 3)", 2},
        {"mod(1, -3)", -2},
        {"mod(1, 0.1)", 0.09999999999999995},
        {"log10(1000) + log10(1e-5)", -2},
        {"hypot(3*2^700, 4*2^700)/2^700", 5},
        {"hypot(1, 2, 2)", 3},
        {"30000 ft", 9144},
        {"9 mm", 0.009},
        {"1 ft-1", 0.3048 - 1},
        {"(1/2) in", 0.0127},
        {"36 km/h", 10},
        {"5 cm^2*2", 0.001},
        {"2 g/cm\u00b3", 2000},
        {"3 kN m", 3000},
        {"2 min + 50%", 120.5},
        {"180 deg/s^2", M_PI},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        double value = NAN;
        assert_ok(tt_evaluate(cases[i].text, &value, &test_error));
        assert_same_bits(value, cases[i].value);
    }
}

TEST(calls_each_function)
{
    const struct {
        const char *text;
        double value;
    } cases[] = {
        {"sin(.3)", sin(.3)},
        {"cos(.3)", cos(.3)},
        {"tan(.3)", tan(.3)},
        {"asin(.3)", asin(.3)},
        {"acos(.3)", acos(.3)},
        {"atan(.3)", atan(.3)},
        {"atan2(.3, -1)", atan2(.3, -1)},
        {"sinh(.3)", sinh(.3)},
        {"cosh(.3)", cosh(.3)},
        {"tanh(.3)", tanh(.3)},
        {"exp(.3)", exp(.3)},
        {"log(.3)", log(.3)},
    };
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        double value = NAN;
        assert_ok(tt_evaluate(cases[i].text, &value, &test_error));
        assert_near(value, cases[i].value, 1e-15);
    }
}

TEST(names_the_fault_and_its_column)
{
    static const char *const cases[][2] = {
        {"2*(1 + 3", "f:7:12: this '(' is never closed"},
        {"1 + 2)", "f:7:15: this ')' closes no '('"},
        {"42 dge", "f:7:13: expected an operator such as '*', not 'dge'"},
        {"2*pie", "f:7:12: unknown name 'pie'; did you mean 'pi'?"},
        {"sine(1)", "unknown function 'sine'; did you mean 'sin'?"},
        {"atan2(1)", "atan2 takes 2 arguments, not 1"},
        {"0,8", "write decimals with a point"},
        {"1 +", "but the expression ends"},
        {"1 < 2 < 3", "comparisons do not chain"},
        {"1/0", "is not a finite number"},
        {"max(sqrt(-1), 2)", "is not a finite number"},
        {"1e999", "too large"},
    };
    double value = 0;
    for (size_t i = 0; i < TT_COUNT(cases); i++)
        assert_fails(
            tt_expression_constant(cases[i][0], (tt_place){"f", 7, 10}, &value, &test_error),
            TT_INPUT_ERROR, cases[i][1]);
}

TEST(limits_nesting_but_not_length)
{
    static char text[200002];
    double value = 0;
    memset(text, '(', 100000);
    assert_fails(tt_evaluate(text, &value, &test_error), TT_INPUT_ERROR, "more than 200 deep");
    for (size_t i = 0; i < 200001; i++)
        text[i] = i % 2 ? '+' : '1';
    assert_ok(tt_evaluate(text, &value, &test_error));
    assert_same_bits(value, 100001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(follows_the_usual_precedence),
        cmocka_unit_test(calls_each_function),
        cmocka_unit_test(names_the_fault_and_its_column),
        cmocka_unit_test(limits_nesting_but_not_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
