/* rk8, and each member's claim to the tolerance, against closed forms and other solvers' values. */
#include "output/summary.h"
#include "running.h"

#include <math.h>
#include <string.h>

#define KEPLER "{model: {coordinates: [x, y], lagrangian: (x'^2 + y'^2)/2 + 1/sqrt(x^2 + y^2)}, "
#define PENDULUM "{model: {coordinates: [x], lagrangian: x_dot^2/2 + cos(x)}, "
#define THREE_BODY                                                                           \
    "{model: {coordinates: [x, y], parameters: {mu: 0.001}, lagrangian: ((x' - y)^2 + (y' +" \
    " x)^2)/2 + (1 - mu)/sqrt((x + mu)^2 + y^2) + mu/sqrt((x - 1 + mu)^2 + y^2)}, "
#define FLYBY "duration: 0.1, values: {x_0: 0.02, y_0: -0.005, x_dot_0: -400, y_dot_0: -20}"

/* From (1, 0) at right angles, which is the far end of the orbit. The largest magnitudes are those
 * of a whole orbit. */
static double kepler_error(const sheet *s, size_t row)
{
    const long double speed = number(s, row, "y_dot_0");
    const long double e = 1 - speed * speed;
    const long double a = 1 / (1 + e);
    const long double b = a * sqrtl(1 - e * e);
    const long double n = 1 / (a * sqrtl(a));
    const long double mean = n * number(s, row, "t");
    long double u = mean;
    for (int i = 0; i < 64; i++)
        u += ldexpl(u + e * sinl(u) < mean ? 1 : -1, -i);
    const long double rate = n / (1 + e * cosl(u));
    const long double errors[] = {
        (number(s, row, "x") - a * (cosl(u) + e)), (number(s, row, "y") - b * sinl(u)) / b,
        (number(s, row, "x_dot") + a * sinl(u) * rate) * speed,
        (number(s, row, "y_dot") - b * cosl(u) * rate) * (1 - e) / (b * n)};
    double worst = 0;
    for (size_t i = 0; i < TT_COUNT(errors); i++)
        worst = fmax(worst, (double)fabsl(errors[i]));
    return worst;
}

TEST(a_local_tolerance_sets_the_error_and_is_estimated)
{
    double looser = HUGE_VAL;
    for (int digits = 6; digits <= 12; digits += 3) {
        sheet s = run_study("",
                            KEPLER "step: {local_tolerance: 1e-%d}, verify: each, duration: 7, "
                                   "values: {x_0: 1, y_dot_0: [0.3, 0.9]}}",
                            digits);
        const double error = kepler_error(&s, 0);
        assert_true(error < looser / 100 && error < 1e3 * pow(10, -digits));
        assert_true(number(&s, 0, "steps_tried") > number(&s, 1, "steps_tried"));
        assert_true(fabs(log10(number(&s, 0, "estimated_error") / error)) < 1);
        looser = error;
        sheet_free(&s);
    }
}

TEST(a_force_that_a_local_tolerance_skips_shows_in_the_error)
{
    static const char format[] =
        "{model: {states: {x: {start: 1, rate: 100*exp(-((t - 4.61)/0.005)^2)}}}, "
        "duration: 10, verify: each, step: {local_tolerance: 1e-10, longest: %g}}";
    const double truth = 1 + sqrt(acos(-1)) / 2;
    sheet skipped = run_study("", format, 1.25), resolved = run_study("", format, 0.01);
    assert_true(number(&skipped, 0, "estimated_error") >=
                fabs(number(&skipped, 0, "x") / truth - 1) / 2);
    assert_true(fabs(number(&resolved, 0, "x") - truth) < 1e-8);
    sheet_free(&skipped);
    sheet_free(&resolved);
}

TEST(a_result_of_a_local_tolerance_replays)
{
    const char *yaml = KEPLER "step: {local_tolerance: 1e-8, longest: 0.2}, duration: 7, "
                              "values: {x_0: 1, y_dot_0: [0.3, 0.9]}}";
    tt_summary *summary = summarize_study("output=r.nc", "%s", yaml);
    assert_int_equal(summary->plan.control.bits, 27);
    assert_int_equal(summary->plan.control.least_steps, 35);
    assert_true(summary->plan.control.usual_steps > 35);
    sheet members = run_study("", "%s", yaml);
    assert_replay_ends_as("r.nc", &members, 0);
    sheet_free(&members);
    tt_summary_free(summary);
}

/* The radii after two periods, on which heyoka and DOP853 agree. */
TEST(the_bubble_meets_its_reference_values)
{
    const double radii[] = {8.8641327505, 3.8563702607, 0.7474582176, 1.1304905661};
    sheet s = run_study(
        "", "{model: {parameters: {f: 1}, define: {c: 1497.251785455527, rho: 997.0639504998557, "
            "mu: 8.902125058209557e-4, sigma: 0.071977583160056, p: 1e5 - 3166.775638952003, "
            "push: ((p + 2e5*sigma)*(1e-5/R)^4.2*(1 - 3.2*V/c) - (p + 1.5e5*sin(2*pi*t))*(1 + V/c)"
            " - 2*sigma/R - 4*mu*V/R - R*1.5e5*2*pi*f*cos(2*pi*t)/c)/rho - 1.5*(1 - V/(3*c))*V^2},"
            " states: {R: {start: 1e-5, rate: V/f}, V: {start: 0, rate: push/f/((1 - V/c)*R + "
            "4*mu/(rho*c))}}}, step: {local_tolerance: 1e-11}, duration: 2, "
            "values: {f: [2e4, 1e5, 5e5, 1e6]}}");
    for (size_t k = 0; k < TT_COUNT(radii); k++)
        assert_true(fabs(1e5 * number(&s, k, "R") - radii[k]) < 1e-8);
    sheet_free(&s);
}

/* Jacobi's amplitude, by the arithmetic-geometric mean. */
static long double amplitude(long double u, long double k)
{
    enum {
        MEANS = 12
    };
    long double ratios[MEANS];
    long double a = 1;
    long double b = sqrtl((1 - k) * (1 + k));
    for (int i = 0; i < MEANS; i++) {
        const long double mean = (a + b) / 2;
        ratios[i] = (a - b) / (a + b);
        b = sqrtl(a * b);
        a = mean;
    }
    long double angle = ldexpl(a * u, MEANS);
    for (int i = MEANS; i-- > 0;)
        angle = (angle + asinl(ratios[i] * sinl(angle))) / 2;
    return angle;
}

/* From the bottom. It goes over the top if its speed is above 2. */
static double pendulum_error(const sheet *s, size_t row)
{
    const long double k = number(s, row, "x_dot_0") / 2;
    const long double t = number(s, row, "t");
    const long double angle = k < 1 ? amplitude(t, k) : amplitude(k * t, 1 / k);
    const long double x = k < 1 ? 2 * asinl(k * sinl(angle)) : 2 * angle;
    const long double rate = k < 1 ? cosl(angle) : sqrtl(1 - powl(sinl(angle) / k, 2));
    return (double)fmaxl(fabsl(number(s, row, "x") - x) / (k < 1 ? 2 * asinl(k) : x),
                         fabsl(number(s, row, "x_dot") / (2 * k) - rate));
}

static void check_claims(const char *study, double (*error_of)(const sheet *, size_t))
{
    static const double tolerances[] = {1e-3, 1e-6, 1e-10};
    for (size_t i = 0; i < TT_COUNT(tolerances); i++) {
        const double tolerance = tolerances[i];
        sheet s = run_study("", "%s samples: 2000, tolerance: %g}", study, tolerance);
        size_t flagged = 0;
        size_t missed = 0;
        double worst = 0;
        for (size_t row = 0; row < s.rows; row++) {
            const bool claims = number(&s, row, "estimated_error") <= tolerance;
            const double error = claims ? error_of(&s, row) : 0;
            flagged += !claims;
            missed += error <= tolerance ? 0 : 1;
            worst = fmax(worst, error);
        }
        print_message("%g: %zu flagged, %zu missed, worst %.2g\n", tolerance, flagged, missed,
                      worst / tolerance);
        assert_true(missed <= s.rows / 1000 && worst < 10 * tolerance);
        assert_true(flagged <= s.rows / 50);
        assert_true(worst > tolerance / 1000); /* or the plan is wasteful */
        sheet_free(&s);
    }
}

TEST(orbits_of_every_eccentricity_meet_their_claims)
{
    check_claims(KEPLER "duration: 20, values: {x_0: 1, y_dot_0: {uniform: [0.1, 1]}},",
                 kepler_error);
}

TEST(so_do_pendulums_across_the_separatrix)
{
    check_claims(PENDULUM "duration: 40, values: {x_dot_0: {uniform: [1, 3]}},", pendulum_error);
}

TEST(and_by_a_variational_method_if_that_is_asked_for)
{
    check_claims(PENDULUM
                 "method: variational, duration: 40, values: {x_dot_0: {uniform: [1, 3]}},",
                 pendulum_error);
}

/* heyoka and DOP853 agree on these. */
TEST(close_passes_end_where_other_solvers_do)
{
    sheet s =
        run_study("", THREE_BODY "duration: 6, samples: 600, seed: 2, values:"
                                 " {x_0: {uniform: [0.6, 0.8]}, y_dot_0: {uniform: [0.4, 0.7]}}}");
    assert_near(number(&s, 144, "x"), 0.3225, 5e-5);
    assert_true(number(&s, 144, "estimated_error") <= 1e-6);
    sheet_free(&s);

    s = run_study("", THREE_BODY "duration: 5, tolerance: 1e-8, values: {mu: 0.01215,"
                                 " x_0: 0.9, y_dot_0: 0.6*15/39}}");
    assert_near(number(&s, 0, "x"), 0.9646724, 1e-7);
    assert_near(number(&s, 0, "y"), -0.0706134, 1e-7);
    sheet_free(&s);

    s = run_study("", KEPLER FLYBY ", tolerance: 1e-9}");
    assert_near(number(&s, 0, "y"), -1.92300392, 1e-8);
    sheet_free(&s);
}

/* Runs with these steps and with twice as many both skip the encounter. */
TEST(a_skipped_encounter_shows_in_the_error_of_a_fixed_step)
{
    sheet s = run_study("", KEPLER FLYBY ", step: 0.001, verify: each}");
    const double error = fabs(number(&s, 0, "y") / -1.92300392 - 1);
    assert_near(number(&s, 0, "estimated_error"), error, 0.1 * error);
    sheet_free(&s);
    tt_summary *summary = summarize_study("", KEPLER FLYBY ", step: 0.001}");
    assert_near(summary->accuracy.largest, error, 0.1 * error);
    tt_summary_free(summary);
}

TEST(and_equal_steps_cannot_claim_a_tolerance_by_skipping_it)
{
    sheet s = run_study("", KEPLER FLYBY ", method: gauss8, tolerance: 1e-4}");
    assert_near(number(&s, 0, "y"), -1.92300392, 2e-4);
    assert_true(number(&s, 0, "estimated_error") <= 1e-4);
    sheet_free(&s);
    static const char *const checks[] = {"each", "sample"};
    for (size_t i = 0; i < TT_COUNT(checks); i++) {
        char yaml[256];
        snprintf(yaml, sizeof yaml,
                 KEPLER "duration: 100, values: {x_0: 0.02, y_0: -0.005, x_dot_0: -400,"
                        " y_dot_0: -20}, method: gauss8, tolerance: 1e-3, verify: %s}",
                 checks[i]);
        tt_summary *summary = summarize_study("", "%s", yaml);
        assert_true(summary->accuracy.largest > 0.04 && summary->accuracy.cut_short);
        tt_summary_free(summary);
    }
}

/* Its runs part by drifting in phase, which a finer one can mend. */
TEST(a_narrow_orbit_is_not_given_up_as_chaos)
{
    sheet s = run_study("", KEPLER "duration: 200, tolerance: 1e-5, method: rk8,"
                                   " values: {x_0: 1, y_dot_0: [0.01, 0.7, 0.75, 0.8, 0.9, 1]}}");
    assert_true(number(&s, 0, "estimated_error") <= 1e-5);
    assert_near(kepler_error(&s, 0), 0, 1e-5);
    sheet_free(&s);
}

/* Near a pole the rate of precession is mostly rounding while it is small. */
TEST(rounding_in_a_small_variable_does_not_shorten_the_steps)
{
#define NEARLY_UPRIGHT "{model: top, duration: 1, values: {theta_0: 0.01, psi_dot_0: 2}, "
    sheet s = run_study("", NEARLY_UPRIGHT "method: rk8, tolerance: 1e-8}");
    sheet truth = run_study("", NEARLY_UPRIGHT "method: split8, step: 0.01}");
    assert_near(number(&s, 0, "theta"), number(&truth, 0, "theta"), 1e-10);
    assert_true(number(&s, 0, "steps_tried") < 20000);
    sheet_free(&s);
    sheet_free(&truth);
}

/* The share of the time for which cos(w t) is positive. */
TEST(the_average_of_a_jump_claims_only_what_it_meets)
{
    sheet s = run_study("", "{model: oscillator, duration: 3, tolerance: 3e-3, samples: 300,"
                            " values: {k: {uniform: [1, 4]}}, record: {share: mean(x > 0)}}");
    size_t claims = 0;
    for (size_t row = 0; row < s.rows; row++) {
        const double phase = 3 * sqrt(number(&s, row, "k"));
        const double share = (M_PI_2 + fmax(phase - 3 * M_PI_2, 0)) / phase;
        if (number(&s, row, "estimated_error") <= 3e-3) {
            assert_near(number(&s, row, "share"), share, 3e-3);
            claims++;
        }
    }
    assert_true(claims > s.rows * 9 / 10);
    sheet_free(&s);
}

/* Only one member in the midst of the range comes near the centre. */
TEST(the_members_with_the_worst_energy_are_rechecked)
{
    tt_text table = {0};
    tt_text_add(&table, "x_dot_0,y_dot_0\n");
    for (int row = 0; row < 3000; row++)
        tt_text_add(&table, "%g,%g\n", row == 1234 ? 0 : row % 7 / 100.0 - 0.03,
                    row == 1234 ? 0.25
                    : row % 2   ? 1
                                : -1);
    write_file("starts.csv", table.data);
    tt_text_free(&table);
    tt_summary *s = summarize_study(
        "", KEPLER "duration: 2, step: 0.002, values: {x_0: 1}, table: starts.csv}");
    assert_int_equal(s->counts[TT_MEMBER_OK], 3000);
    assert_int_equal(s->accuracy.member, 1234);
    assert_true(s->accuracy.largest > 1000 * s->accuracy.median);
    tt_summary_free(s);
}

/* The fall from rest at 1 takes pi/sqrt(8). */
TEST(a_collision_ends_at_its_time_and_spares_the_others)
{
    sheet s = run_study("", KEPLER "duration: 5, values: {x_0: 1, y_dot_0: [0, 0.5, 1]}}");
    assert_string_equal(cell(&s, 0, "status"), "diverged");
    assert_near(number(&s, 0, "t"), M_PI / sqrt(8), 1e-6);
    assert_true(isnan(number(&s, 0, "estimated_error")) && number(&s, 0, "steps_tried") < 1e4);
    assert_near(kepler_error(&s, 1), 0, 1e-6);
    sheet_free(&s);
}

static double order_of(const char *study, double step, double (*error_of)(const sheet *, size_t))
{
    double errors[2];
    for (int i = 0; i < 2; i++) {
        sheet s = run_study("", "%s method: rk8, step: %.17g}", study, step / (1 + i));
        errors[i] = error_of(&s, 0);
        sheet_free(&s);
    }
    print_message("errors %.2e and %.2e\n", errors[0], errors[1]);
    return log2(errors[0] / errors[1]);
}

/* x'' + 0.2 x' + x = 0, from rest at 1. */
static double damped_error(const sheet *s, size_t row)
{
    const double w = sqrt(0.99);
    const double t = number(s, row, "t");
    return hypot(number(s, row, "x") - exp(-0.1 * t) * (cos(w * t) + 0.1 / w * sin(w * t)),
                 number(s, row, "x_dot") + exp(-0.1 * t) * sin(w * t) / w);
}

/* A free body of inertia (0.6, 0.8, 1), by Hairer and Vilmart's DMV10 (2006). */
static double free_body_error(const sheet *s, size_t row)
{
    return hypot(hypot(0.6 * number(s, row, "omega_x") - 1.765962508518,
                       number(s, row, "qw") + 0.736061364161),
                 number(s, row, "qz") + 0.206839086105);
}

/* The Nystrom pair has so small a leading term that it gains more than its order says. */
TEST(with_a_step_each_form_has_order_8)
{
    assert_near(
        order_of(KEPLER "duration: 6, values: {x_0: 1, y_dot_0: [0.8]},", 0.1, kepler_error), 8.8,
        0.4);
    assert_near(
        order_of("{model: {coordinates: [x], lagrangian: x'^2/2 - x^2/2, forces: {x: -0.2*x'},"
                 " start: {x: 1}}, duration: 10,",
                 0.5, damped_error),
        8, 0.4);
    assert_near(order_of("{model: {body: {motion: pivot, inertia: [0.6, 0.8, 1]}}, duration: 10,"
                         " values: {omega_x_0: 3, omega_y_0: 0.5, omega_z_0: -0.9},",
                         0.4, free_body_error),
                8, 0.4);
}

TEST(records_and_stops_are_met_by_uneven_steps)
{
    sheet s =
        run_study("", "{model: oscillator, method: rk8, tolerance: 1e-10, duration: 100,"
                      " values: {k: {from: 1, to: 400, count: 50}}, stop: x_dot*x > 0 and t > 7,"
                      " record: [max(x_dot), min(x), mean(x), std(x)]}");
    for (size_t row = 0; row < s.rows; row++) {
        const double w = sqrt(number(&s, row, "k"));
        const double t = number(&s, row, "t");
        const double mean = sin(w * t) / (w * t);
        const double quarters = floor(7 * w / M_PI_2);
        assert_near(t, fmod(quarters, 2) == 1 ? 7 : (quarters + 1) * M_PI_2 / w, 1e-9);
        assert_near(number(&s, row, "x_dot_max"), w, 1e-10 * w);
        assert_near(number(&s, row, "x_min"), -1, 1e-10);
        assert_near(number(&s, row, "x_mean"), mean, 1e-10);
        assert_near(number(&s, row, "x_std"),
                    sqrt(0.5 + sin(2 * w * t) / (4 * w * t) - mean * mean), 1e-10);
    }
    sheet_free(&s);
}

/* Its height is 0 at the start and at the end, and the shortest are over before any check. */
TEST(short_flights_meet_the_tolerance)
{
    sheet s = run_study("", "{model: {coordinates: [z], lagrangian: z'^2/2 - 0.5*z}, duration: 100,"
                            " values: {z_dot_0: {uniform: [0, 10]}}, samples: 10000, stop: z < 0}");
    for (size_t row = 0; row < s.rows; row++) {
        assert_near(number(&s, row, "t") / (4 * number(&s, row, "z_dot_0")), 1, 1e-6);
        assert_true(number(&s, row, "estimated_error") <= 1e-6);
    }
    sheet_free(&s);
}

/* Member 989 passes so near a pole that phi_dot peaks at 1382. DOP853 gives the deviation. */
TEST(a_record_of_a_spike_is_verified_too)
{
    sheet s =
        replay_study("", 989, 14,
                     "{model: top, duration: 14, samples: 2000, record: [std(phi_dot)], values:"
                     " {theta_0: {uniform: [20 deg, 80 deg]}, psi_dot_0: {normal: [5, 0.5]},"
                     " phi_dot_0: {normal: [0.5, 0.5]}}}");
    assert_near(number(&s, s.rows - 1, "phi_dot_std"), 30.445, 5e-4);
    assert_true(number(&s, s.rows - 1, "estimated_error") <= 1e-6);
    sheet_free(&s);
}

TEST(the_error_of_a_flight_is_that_at_its_landing)
{
    tt_summary *s = summarize_study("", "{model: flight, method: lie2, step: 0.001, duration: 2000,"
                                        " values: {pitch_0: 10 deg}, stop: z < 0}");
    assert_near(s->statistics[TT_TIME_OUTPUT].max, 36.9, 0.05);
    assert_true(s->accuracy.until == 0 && s->accuracy.largest > 0 && s->accuracy.largest < 1e-3);
    tt_summary_free(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orbits_of_every_eccentricity_meet_their_claims),
        cmocka_unit_test(a_local_tolerance_sets_the_error_and_is_estimated),
        cmocka_unit_test(a_force_that_a_local_tolerance_skips_shows_in_the_error),
        scratch_test(a_result_of_a_local_tolerance_replays),
        cmocka_unit_test(the_bubble_meets_its_reference_values),
        cmocka_unit_test(so_do_pendulums_across_the_separatrix),
        cmocka_unit_test(and_by_a_variational_method_if_that_is_asked_for),
        cmocka_unit_test(close_passes_end_where_other_solvers_do),
        cmocka_unit_test(a_skipped_encounter_shows_in_the_error_of_a_fixed_step),
        cmocka_unit_test(and_equal_steps_cannot_claim_a_tolerance_by_skipping_it),
        cmocka_unit_test(a_narrow_orbit_is_not_given_up_as_chaos),
        cmocka_unit_test(rounding_in_a_small_variable_does_not_shorten_the_steps),
        cmocka_unit_test(the_average_of_a_jump_claims_only_what_it_meets),
        scratch_test(the_members_with_the_worst_energy_are_rechecked),
        cmocka_unit_test(a_collision_ends_at_its_time_and_spares_the_others),
        cmocka_unit_test(with_a_step_each_form_has_order_8),
        cmocka_unit_test(records_and_stops_are_met_by_uneven_steps),
        cmocka_unit_test(short_flights_meet_the_tolerance),
        cmocka_unit_test(a_record_of_a_spike_is_verified_too),
        cmocka_unit_test(the_error_of_a_flight_is_that_at_its_landing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
