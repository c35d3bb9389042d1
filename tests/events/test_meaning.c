/* What each key of an event means, on the oscillator x = cos t. */
#include "running.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FINE "model: oscillator\nmethod: gauss8\nstep: 0.25\nduration: 10\n"

TEST(an_event_fires_as_its_condition_turns_true)
{
    sheet s = run_study("", FINE "events:\n  down: {when: x < 0, keep: [x', energy]}\n"
                                 "  up: {when: x > 0.5}\n  never: {when: x > 2, keep: x}\n"
                                 "  first: {when: x < 0, once: true}\n  from_rest: {when: x' < 0}");
    assert_near(number(&s, 0, "down_count"), 2, 0);
    assert_near(number(&s, 0, "down_t"), 2.5 * M_PI, 1e-10);
    assert_near(number(&s, 0, "down_x_dot"), -1, 1e-10);
    assert_near(number(&s, 0, "down_energy"), 0.5, 1e-12);
    assert_near(number(&s, 0, "up_count"), 1, 0);
    assert_near(number(&s, 0, "first_count"), 1, 0);
    assert_near(number(&s, 0, "first_t"), M_PI / 2, 1e-10);
    assert_near(number(&s, 0, "from_rest_count"), 2, 0);
    assert_near(number(&s, 0, "never_count"), 0, 0);
    assert_true(isnan(number(&s, 0, "never_t")) && isnan(number(&s, 0, "never_x")));
    assert_string_equal(cell(&s, 0, "status"), "ok");
    sheet_free(&s);
}

TEST(an_event_that_sets_nothing_changes_no_bit)
{
    static const char *const plans[] = {"step: 0.01", "method: gauss6\nstep: 0.1"};
    static const char *const columns[] = {"x", "x_dot", "energy_error", "x_max", "x_mean"};
    for (size_t plan = 0; plan < TT_COUNT(plans); plan++) {
        const char *study = "model: oscillator\nduration: 30\nrecord: [max(x), mean(x)]\n"
                            "values: {k: {from: 1, to: 9, count: 40}}";
        sheet plain = run_study("", "%s\n%s", study, plans[plan]);
        sheet s = run_study("", "%s\n%s\nevents: {a: {when: x < 0}, b: {every: 0.77}}", study,
                            plans[plan]);
        for (size_t row = 0; row < s.rows; row++)
            for (size_t i = 0; i < TT_COUNT(columns); i++)
                assert_same_bits(number(&s, row, columns[i]), number(&plain, row, columns[i]));
        sheet_free(&plain);
        sheet_free(&s);
    }
}

TEST(times_are_kept)
{
    sheet s = run_study("", FINE "events:\n  tick: {every: 0.1*k}\n  late: {every: 3, delay: 0.5}\n"
                                 "  lag: {when: x < 0, delay: 1.5, keep: [x]}\n"
                                 "  busy: {when: x < 0, delay: 7}\n"
                                 "  one: {every: 2, once: true}\nvalues: {k: [1, 0]}");
    assert_near(number(&s, 0, "tick_count"), 100, 0);
    assert_same_bits(number(&s, 0, "tick_t"), 10);
    assert_same_bits(number(&s, 0, "late_t"), 9.5);
    assert_near(number(&s, 0, "lag_t"), 2.5 * M_PI + 1.5, 1e-10);
    assert_near(number(&s, 0, "lag_x"), -sin(1.5), 1e-10);
    assert_near(number(&s, 0, "busy_t"), M_PI / 2 + 7, 1e-10);
    assert_same_bits(number(&s, 0, "one_t"), 2);
    assert_string_equal(cell(&s, 1, "status"), "invalid");
    sheet_free(&s);
}

TEST(settings_see_the_state_before_and_events_follow_in_order)
{
    sheet s = run_study("", FINE "stop: b_count > 0 and c_count > 0\nevents:\n"
                                 "  c: {when: x > 5, keep: [x]}\n"
                                 "  a: {every: 1, set: {x: x_dot, x_dot: x}}\n"
                                 "  b: {every: 1, keep: [x], set: {x: 10*x_dot}}");
    assert_near(number(&s, 0, "t"), 1, 1e-14);
    assert_near(number(&s, 0, "b_x"), -sin(1), 1e-12);
    assert_near(number(&s, 0, "c_x"), 10 * cos(1), 1e-11);
    assert_near(number(&s, 0, "energy_error"), 0, 1e-12);
    assert_string_equal(cell(&s, 0, "stopped_by"), "stop");
    sheet_free(&s);
}

TEST(all_that_are_due_at_one_time_fire_in_order)
{
    sheet s =
        run_study("", "model: oscillator\nmethod: gauss8\nstep: 0.07\nduration: 6.1\nevents:\n"
                      "  wall: {when: x < 0.5, set: {x: 1, x_dot: 0}}\n  touch: {when: x < 0.5}\n"
                      "  fast: {every: 0.1}\n  slow: {every: 0.3, keep: [fast_count]}\n"
                      "  later: {when: t > wall_t + 0.2 and wall_count > 0}");
    assert_near(number(&s, 0, "wall_count"), 5, 0);
    assert_near(number(&s, 0, "touch_count"), 5, 0);
    assert_near(number(&s, 0, "later_count"), 5, 0);
    assert_near(number(&s, 0, "slow_fast_count"), 60, 0);
    sheet_free(&s);
}

TEST(a_period_may_be_short_beside_the_time)
{
    sheet s =
        run_study("precision=single",
                  "{model: oscillator, step: 0.1, duration: 100, events: {tick: {every: 1e-3}}}");
    assert_near(number(&s, 0, "tick_count"), 1e5, 0);
    sheet_free(&s);
    s = run_study("",
                  "{model: oscillator, step: 0.1, duration: 1, events: {tick: {every: 1e-20}}}");
    assert_string_equal(cell(&s, 0, "status"), "unresolved");
    sheet_free(&s);
}

TEST(a_firing_at_the_start_has_no_error_to_speak_of)
{
    sheet s = run_study("", "{model: oscillator, duration: 3, values: {x_0: 0, x_dot_0: 1}, "
                            "events: {up: {when: x > 0}}}");
    assert_near(number(&s, 0, "up_t"), 0, 1e-14);
    assert_true(number(&s, 0, "estimated_error") <= 1e-6);
    sheet_free(&s);
}

TEST(stopped_by_names_the_event)
{
    sheet s = run_study("", FINE "stop: x_dot > 0.9\nvalues: {x_0: [0.5, 1, 2, -2]}\n"
                                 "events: {low: {when: x < -1.5, stop: true}}");
    static const char *const names[] = {"none", "stop", "low", "stop"};
    for (size_t row = 0; row < s.rows; row++)
        assert_string_equal(cell(&s, row, "stopped_by"), names[row]);
    assert_true(number(&s, 2, "x") < -1.5 && number(&s, 1, "x_dot") > 0.9);
    sheet_free(&s);
}

TEST(the_state_at_a_stop_meets_its_condition)
{
    sheet s =
        run_study("", "{model: oscillator, duration: 10, method: gauss6, step: 0.1, stop: x < "
                      "-0.3, record: {fired: max(x < -0.3)}, "
                      "values: {x_0: {from: 0.6, to: 2, count: 1000}}}");
    for (size_t row = 0; row < s.rows; row++) {
        assert_true(number(&s, row, "x") < -0.3);
        assert_near(number(&s, row, "fired"), 1, 0);
    }
    sheet_free(&s);
}

/* The spring is turned back at 0, so that x = |cos t|. */
TEST(records_and_replays_follow_the_events)
{
    const char *study =
        FINE "events: {wall: {when: x < 0, set: {x_dot: -x_dot}}}\n"
             "record: {low: min(x), fast: max(x_dot), area: mean(x), out: mean(x' > 0)}";
    sheet path = replay_study("", 0, 0.01, "%s", study);
    for (size_t row = 0; row < path.rows; row++)
        assert_near(number(&path, row, "x"), fabs(cos(number(&path, row, "t"))), 1e-10);
    sheet s = run_study("", "%s", study);
    assert_same_rows(&path, path.rows - 1, &s, 0);
    assert_near(number(&s, 0, "low"), 0, 1e-14);
    assert_near(number(&s, 0, "fast"), 1, 1e-12);
    assert_near(number(&s, 0, "area"), (6 - sin(10)) / 10, 1e-9);
    assert_near(number(&s, 0, "out"), 0.15 * M_PI, 1e-10);
    sheet_free(&path);
    sheet_free(&s);
}

TEST(a_member_with_no_firing_is_left_out_of_that_column_alone)
{
    tt_summary *summary = summarize_study(
        "", FINE "values: {x_0: [0.1, 1, 1]}\nevents: {e: {when: x < -0.5, once: true}}");
    const char *json = tt_summary_json(summary);
    const char *time = strstr(json, "\"e_t\"");
    assert_contains(tt_summary_text(summary), "e fired for 2 members");
    assert_near(strtod(strchr(strstr(time, "\"mean\""), ':') + 1, NULL), 2 * M_PI / 3, 1e-10);
    assert_near(strtod(strchr(strstr(strstr(json, "\"x\""), "\"mean\""), ':') + 1, NULL),
                0.7 * cos(10), 1e-10);
    tt_summary_free(summary);
}

TEST(events_that_never_settle_are_named_as_the_cause)
{
    tt_summary *summary = summarize_study("", FINE "events:\n  a: {when: x < 0, set: {x: 2}}\n"
                                                   "  b: {when: x > 1.5, set: {x: -1}}");
    assert_contains(tt_summary_text(summary), "set each other off without end");
    tt_summary_free(summary);
    summary = summarize_study("", FINE "events: {a: {every: 1e-9}}");
    assert_contains(tt_summary_text(summary), "more events and switchings");
    tt_summary_free(summary);
}

TEST(a_model_may_read_its_studys_events)
{
    sheet s =
        run_study("", "{model: {states: {v: {rate: 'if(chute_count > 0, 0, -10)'}, "
                      "z: {start: 100, rate: v}, mark: {start: 7}}}, duration: 9, step: 9, "
                      "events: {chute: {when: z < 80, delay: 1, set: {mark: z}}}, stop: z < 0}");
    assert_near(number(&s, 0, "mark"), 55, 1e-11);
    assert_near(number(&s, 0, "t"), 3 + 55.0 / 30, 1e-12);
    sheet_free(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(an_event_fires_as_its_condition_turns_true),
        scratch_test(an_event_that_sets_nothing_changes_no_bit),
        scratch_test(times_are_kept),
        scratch_test(settings_see_the_state_before_and_events_follow_in_order),
        scratch_test(all_that_are_due_at_one_time_fire_in_order),
        scratch_test(a_period_may_be_short_beside_the_time),
        scratch_test(a_firing_at_the_start_has_no_error_to_speak_of),
        scratch_test(stopped_by_names_the_event),
        scratch_test(the_state_at_a_stop_meets_its_condition),
        scratch_test(records_and_replays_follow_the_events),
        scratch_test(a_member_with_no_firing_is_left_out_of_that_column_alone),
        scratch_test(events_that_never_settle_are_named_as_the_cause),
        scratch_test(a_model_may_read_its_studys_events),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
