/* Events and states that are written wrongly. */
#include "teetotum.h"
#include "testing.h"

#define EVENT(text) "{model: oscillator, duration: 1, events: {e: " text "}}"
#define MODEL(text) "{duration: 1, model: {" text "}}"

static void check(const char *yaml, const char *words)
{
    tt_study *study = NULL;
    uint64_t members = 0;
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    assert_fails(tt_study_members(study, &members, &test_error), TT_INPUT_ERROR, words);
    tt_study_free(study);
}

TEST(of_events)
{
    check(EVENT("x > 1"), "an event must be like");
    check(EVENT("{stop: true}"), "either 'when' or 'every'");
    check(EVENT("{when: x > 1, every: 1}"), "and not both");
    check(EVENT("{wen: x > 1}"), "did you mean 'when'");
    check(EVENT("{when: x == 1}"), "cannot use == or !=");
    check(EVENT("{when: x}"), "must compare");
    check(EVENT("{when: x > 1, stop: x > 2}"), "must be true or false");
    check(EVENT("{when: x > 1, set: {k: 2}}"), "cannot set 'k', which is no part of the state");
    check(EVENT("{when: x > 1, set: {energy: 2}}"), "no part of the state");
    check(EVENT("{when: x > 1, set: {x_dto: 2}}"), "did you mean 'x_dot'");
    check(EVENT("{when: x > 1, set: {x_dot: 2, x': 3}}"), "set twice");
    check(EVENT("{when: x > 1, set: x}"), "set must be like");
    check(EVENT("{when: x > 1, keep: [x + 1]}"), "keep takes names");
    check(EVENT("{when: x > 1, keep: [y]}"), "unknown name 'y'");
    check(EVENT("{when: x > 1, keep: [x, x]}"), "'e_x', but that name already");
    check(EVENT("{when: x > 1, save: true}"), "how many firings");
    check(EVENT("{when: x > 1, save: 1e9}"), "beyond the limit of 131072");
    check(EVENT("{every: 0}"), "every must be positive");
    check(EVENT("{every: x}"), "fixed for a member");
    check(EVENT("{every: 1, delay: -1}"), "delay must be 0 or more");
    check("{model: top, duration: 1, events: {stop: {every: 1}}}", "cannot name an event");
    check("{model: top, duration: 1, events: {a/b: {every: 1}}}", "cannot name an event");
    check("{model: top, duration: 1, record: {e_t: max(phi)}, events: {e: {every: 1}}}",
          "the results already use that name");
}

TEST(of_states)
{
    check(MODEL("states: [a]"), "states must be pairs");
    check(MODEL("states: {a: 1}"), "needs 'start' or 'rate'");
    check(MODEL("states: {a: {start: 1}}"), "nothing in this model moves");
    check(MODEL("states: {a: {rate: b}}"), "unknown name 'b'");
    check(MODEL("states: {status: {rate: 1}}"), "results use 'status'");
    check(MODEL("states: {x: {rate: 1}}, coordinates: [x], lagrangian: x'^2"),
          "already has a meaning");
    check(MODEL("states: {m: {start: 1}}, body: {motion: free, mass: m + z, inertia: [1, 1, 1]}"),
          "the mass may use t, states and events, but not the body's own motion");
    check("{duration: 1, method: split4, model: {states: {a: {rate: 1}},"
          " body: {motion: pivot, inertia: [1, 1, 1]}}}",
          "has a rate; use lie4");
}

TEST(a_users_own_names_are_not_taken_away)
{
    tt_study *study = NULL;
    uint64_t members = 0;
    assert_ok(tt_study_parse(MODEL("coordinates: [x], parameters: {sign: 1, events: 1, states: 1}, "
                                   "lagrangian: x'^2 - sign*events*states*x"),
                             &study, &test_error));
    assert_ok(tt_study_set(study, "events", "[1, 2, 3]", &test_error));
    assert_ok(tt_study_members(study, &members, &test_error));
    assert_int_equal(members, 3);
    tt_study_free(study);

    write_file("m.yaml",
               "{coordinates: [x], parameters: {discard: 1, lyapunov: 1}, lagrangian: x'^2}");
    assert_ok(tt_study_parse("{model: m.yaml, duration: 1}", &study, &test_error));
    assert_ok(tt_study_set(study, "discard", "{from: 1, to: 2, count: 5}", &test_error));
    assert_ok(tt_study_set(study, "lyapunov", "[7, 8]", &test_error));
    assert_ok(tt_study_members(study, &members, &test_error));
    assert_int_equal(members, 10);
    tt_study_free(study);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(of_events),
        scratch_test(of_states),
        scratch_test(a_users_own_names_are_not_taken_away),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
