/* Hybrid systems against published values and closed forms. */
#include "running.h"

#include <math.h>

#define TIGHT "tolerance: 1e-11\n"

/* Garcia, Chatterjee, Ruina and Coleman (1998), from the fixed point of its gait. */
TEST(the_simplest_walker_keeps_its_gait)
{
    sheet s = run_study(
        "", TIGHT
        "duration: 20\nstop: strike_count >= 3\n"
        "model:\n  states:\n"
        "    a: {start: 0.200310900544, rate: u}\n"
        "    u: {start: -0.199832473005, rate: sin(a - 0.009)}\n"
        "    b: {start: 0.400621801088, rate: v}\n"
        "    v: {start: -0.015822999948, rate: sin(a - 0.009) + (u^2 - cos(a - 0.009))*sin(b)}\n"
        "  events:\n    strike:\n      when: b > 2*a and a < -0.05\n"
        "      set: {a: -a, b: -2*a, u: u*cos(2*a), v: u*cos(2*a)*(1 - cos(2*a))}\n"
        "    scuff: {when: b < 2*a and u < 0 and a > 0 and t > 1, once: true, keep: [a]}");
    assert_string_equal(cell(&s, 0, "stopped_by"), "stop");
    assert_near(number(&s, 0, "t"), 3 * 3.882463752851, 1e-8);
    assert_near(number(&s, 0, "a"), 0.200310900544, 1e-8);
    assert_near(number(&s, 0, "u"), -0.199832473005, 1e-8);
    assert_near(number(&s, 0, "b"), 0.400621801088, 1e-8);
    assert_near(number(&s, 0, "v"), -0.015822999948, 1e-8);
    assert_near(number(&s, 0, "scuff_t"), 1.8138956906, 1e-8);
    assert_near(number(&s, 0, "scuff_a"), 0.0139434360, 1e-8);
    sheet_free(&s);
}

#define BALL                                                                  \
    "model: {coordinates: [x], lagrangian: x'^2/2 - 9.81*x, start: {x: 1}}\n" \
    "events: {bounce: {when: x < 0, set: {x': -0.8*x'}, save: 10}}\n"

static void assert_unresolved_because(const char *words, double time, const char *yaml)
{
    tt_summary *summary = summarize_study("", "%s", yaml);
    assert_contains(tt_summary_text(summary), words);
    tt_summary_free(summary);
    sheet s = run_study("", "%s", yaml);
    assert_string_equal(cell(&s, 0, "status"), "unresolved");
    assert_near(number(&s, 0, "t"), time, 1e-8);
    sheet_free(&s);
}

TEST(a_ball_bounces_until_its_zeno_time)
{
    sheet s = run_study("", BALL TIGHT "duration: 2");
    assert_near(number(&s, 0, "x"), 0.260741728327, 1e-11);
    assert_near(number(&s, 0, "x_dot"), -0.165869135836, 1e-11);
    assert_near(number(&s, 0, "energy_error"), 0, 1e-12);
    sheet_free(&s);

    s = run_study("output=r.csv", BALL "duration: 4\nstep: 4");
    sheet bounces = sheet_from_file("r.bounce.csv");
    assert_int_equal(bounces.rows, 10);
    assert_near(number(&bounces, 0, "t"), 0.451523640986, 1e-11);
    assert_near(number(&bounces, 9, "t"), 3.578892951020, 1e-11);
    sheet_free(&bounces);
    sheet_free(&s);

    assert_unresolved_because("firings pile up", 4.063712768872, BALL "duration: 5");
    assert_unresolved_because("firings pile up", 4.063712768872, BALL "duration: 5\nstep: 0.01");
}

TEST(a_ball_that_does_not_bounce_does_not_fall_through)
{
    assert_unresolved_because(
        "firings pile up", sqrt(2 / 9.81),
        "model: {coordinates: [x], lagrangian: x'^2/2 - 9.81*x, start: {x: 1}}\n"
        "events: {bounce: {when: x < 0, set: {x': 0}}}\nduration: 1\nstep: 0.1");
}

/* One is pushed into the other. Their speeds round far more coarsely than their closing speed. */
TEST(nor_do_two_bodies_pass_through_each_other)
{
    static const char *const plans[] = {"tolerance: 1e-8", "step: 0.01", "step: 7"};
    for (size_t plan = 0; plan < TT_COUNT(plans); plan++) {
        sheet s = run_study("",
                            "model: {coordinates: [a, b], parameters: {e: 0}, start: {b: 1}, "
                            "lagrangian: (a'^2 + b'^2)/2 + a}\n"
                            "events: {hit: {when: a > b, set: {a': ((1 - e)*a' + (1 + e)*b')/2, "
                            "b': ((1 + e)*a' + (1 - e)*b')/2}}}\n"
                            "values: {e: {from: 0, to: 0.8, count: 200}}\nduration: 21\n%s",
                            plans[plan]);
        for (size_t row = 0; row < s.rows; row++) {
            const double e = number(&s, row, "e");
            assert_string_equal(cell(&s, row, "status"), "unresolved");
            assert_near(number(&s, row, "t"), sqrt(2) * (1 + e) / (1 - e), 1e-4);
        }
        sheet_free(&s);
    }
}

TEST(dry_friction_sticks_or_is_said_to_slide)
{
    sheet s = run_study("output=r.csv",
                        TIGHT "duration: 20\nmodel:\n  coordinates: [x]\n  lagrangian: x'^2/2\n"
                              "  states: {way: {start: -1}}\n  start: {x: 1.05}\n"
                              "  forces: {x: 'if(way, -x - 0.1*way, 0)'}\n"
                              "  events: {turn: {when: way != 0 and way*x' < 0, save: 9,"
                              " set: {x': 0, way: 'if(abs(x) > 0.1, -way, 0)'}}}");
    sheet turns = sheet_from_file("r.turn.csv");
    assert_int_equal(turns.rows, 5);
    for (size_t n = 0; n < turns.rows; n++) {
        assert_near(number(&turns, n, "t"), M_PI * (double)(n + 1), 1e-8);
        assert_near(number(&turns, n, "x"), (n % 2 ? 1 : -1) * (0.85 - 0.2 * (double)n), 1e-8);
    }
    assert_near(number(&s, 0, "x"), -0.05, 1e-8);
    assert_same_bits(number(&s, 0, "x_dot"), 0);
    sheet_free(&turns);
    sheet_free(&s);

    assert_unresolved_because("slides along a switch", 5 * M_PI,
                              TIGHT "duration: 20\nmodel: {coordinates: [x], start: {x: 1.05},"
                                    " lagrangian: x'^2/2 - x^2/2, forces: {x: -0.1*sign(x')}}");
}

TEST(a_henon_heiles_section)
{
    sheet s = run_study("output=r.csv",
                        TIGHT "model: {coordinates: [x, y], start: {y: 0.1, x': 0.490577890519606},"
                              " lagrangian: (x'^2 + y'^2)/2 - (x^2 + y^2)/2 - x^2*y + y^3/3}\n"
                              "events: {section: {when: x >= 0, save: 101}}\nduration: 625");
    sheet section = sheet_from_file("r.section.csv");
    assert_int_equal(section.rows, 100);
    assert_near(number(&section, 0, "t"), 6.305144718145, 1e-8);
    assert_near(number(&section, 0, "y"), 0.320829739019, 1e-8);
    assert_near(number(&section, 0, "y_dot"), -0.071830262544, 1e-8);
    assert_near(number(&section, 99, "t"), 621.8270559205, 1e-8);
    assert_near(number(&section, 99, "y"), 0.391166558318, 1e-8);
    assert_near(number(&section, 99, "y_dot"), -0.067527490729, 1e-8);
    for (size_t n = 0; n < section.rows; n++)
        assert_true(number(&section, n, "x") >= 0 && number(&section, n, "x") < 1e-14);
    sheet_free(&section);
    sheet_free(&s);
}

/* Tsiolkovsky's equation, with the mass as a state that the Lagrangian reads. */
TEST(a_rocket_burns_its_fuel)
{
    sheet s =
        run_study("", TIGHT "model:\n  coordinates: [z]\n  define: {flow: 'if(m > 400, 10, 0)'}\n"
                            "  states: {m: {start: 1000, rate: -flow}}\n"
                            "  lagrangian: m*z'^2/2 - m*9.81*z\n  forces: {z: flow*(2500 - z')}\n"
                            "events: {burn_out: {when: m <= 400, keep: [z, z']}}\n"
                            "stop: z' < 0\nduration: 300");
    assert_near(number(&s, 0, "burn_out_z_dot"), 1702.126829685, 1e-7);
    assert_near(number(&s, 0, "burn_out_z"), 40712.92681258, 1e-6);
    assert_near(number(&s, 0, "t"), 233.5093608242, 1e-8);
    assert_near(number(&s, 0, "z"), 188380.3959428, 1e-5);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(the_simplest_walker_keeps_its_gait),
        scratch_test(a_ball_bounces_until_its_zeno_time),
        scratch_test(a_ball_that_does_not_bounce_does_not_fall_through),
        scratch_test(nor_do_two_bodies_pass_through_each_other),
        scratch_test(dry_friction_sticks_or_is_said_to_slide),
        scratch_test(a_henon_heiles_section),
        scratch_test(a_rocket_burns_its_fuel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
