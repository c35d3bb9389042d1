/* Whole runs through the C interface. */
#include "output/summary.h"
#include "running.h"

#include <json.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MEMBERS = 21000
}; /* several chunks, and a last leaf that is not full */

static tt_summary *run_many(const char *choices, double *phi, double *status)
{
    tt_study *study = NULL;
    tt_summary *summary = NULL;
    tt_options *options = options_from(choices);
    assert_ok(tt_study_parse("{model: top, step: 0.01, duration: 0.1, samples: 21000, values:"
                             " {phi_0: {normal: [1e9, 1e-3]}, I1: {uniform: [-0.1, 3]}}}",
                             &study, &test_error));
    assert_ok(tt_options_collect(options, "phi", phi, MEMBERS, &test_error));
    assert_ok(tt_options_collect(options, "status", status, MEMBERS, &test_error));
    assert_ok(tt_run(study, options, &summary, &test_error));
    tt_options_free(options);
    tt_study_free(study);
    return summary;
}

TEST(statistics_leave_out_failures_and_do_not_depend_on_chunks)
{
    static double phi[MEMBERS];
    static double status[MEMBERS];
    tt_summary *one = run_many("threads=1", phi, status);
    tt_summary *two = run_many("threads=2", phi, status);
    assert_memory_equal(one->statistics, two->statistics,
                        one->design->output_count * sizeof(tt_statistic));

    const tt_statistic *of_phi = &one->statistics[1];
    long double sum = 0;
    long double squares = 0;
    uint64_t ok = 0;
    for (size_t i = 0; i < MEMBERS; i++) {
        if (status[i] != TT_MEMBER_OK)
            continue;
        ok++;
        sum += phi[i] - 1e9;
        squares += powl(phi[i] - 1e9, 2);
        assert_true(of_phi->min <= phi[i] && phi[i] <= of_phi->max);
    }
    assert_true(ok < MEMBERS - 500);
    assert_int_equal(tt_summary_failures(one), MEMBERS - ok);
    assert_near(of_phi->mean, (double)(1e9 + sum / ok), 2e-7);
    assert_near(of_phi->deviation, (double)sqrtl((squares - sum * sum / ok) / (ok - 1)), 1e-8);
    assert_same_bits(phi[of_phi->max_member], of_phi->max);
    assert_same_bits(phi[of_phi->min_member], of_phi->min);
    tt_summary_free(one);
    tt_summary_free(two);
}

static int cancel(void *context, double done, double total)
{
    *(bool *)context = done >= 0 && done < total;
    return 1;
}

TEST(a_cancelled_run_leaves_the_old_result)
{
    write_file("r.nc", "precious");
    tt_study *study = NULL;
    tt_options *options = options_from("output=r.nc force=true");
    bool told = false;
    tt_options_on_progress(options, cancel, &told);
    assert_ok(tt_study_parse("{model: top, step: 0.01, duration: 1e9}", &study, &test_error));
    assert_fails(tt_run(study, options, NULL, &test_error), TT_CANCELLED, "interrupted");
    assert_true(told);
    char *kept = read_file("r.nc");
    assert_string_equal(kept, "precious");
    free(kept);
    tt_options_free(options);
    tt_study_free(study);
}

TEST(a_forked_child_can_run)
{
    const char *study = "{model: top, step: 0.01, duration: 1, samples: 3000}";
    sheet before = run_study("threads=2", "%s", study);
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(run_study("threads=2", "%s", study).rows == before.rows ? 0 : 1);
    }
    int ending = -1;
    assert_int_equal(waitpid(child, &ending, 0), child);
    assert_int_equal(ending, 0);
    sheet_free(&before);
}

/* The field at a JSON pointer, as compact JSON. */
static void assert_field(const char *json, const char *pointer, const char *wanted)
{
    json_object *root = json_tokener_parse(json);
    json_object *field = NULL;
    assert_non_null(root);
    assert_int_equal(json_pointer_get(root, pointer, &field), 0);
    assert_string_equal(json_object_to_json_string_ext(field, JSON_C_TO_STRING_PLAIN), wanted);
    json_object_put(root);
}

TEST(the_json_of_a_study_has_a_members_values_and_every_range)
{
    tt_study *study = NULL;
    char *json = NULL;
    assert_ok(tt_study_parse("{model: oscillator, step: 0.3, duration: 1, record: {far: max(x)},"
                             " values: {k: [2, 5, 1], x_0: {exponential: 0}}}",
                             &study, &test_error));
    assert_ok(tt_study_set_array(study, "m", (double[]){3, NAN, 7}, 3, &test_error));
    assert_ok(tt_study_json(study, 4, NULL, &json, &test_error));
    static const char *const fields[][2] = {
        {"/model_yaml", "null"},
        {"/method", "\"midpoint\""},
        {"/duration", "1"},
        {"/step", "0.25"},
        {"/asked_step", "0.3"},
        {"/inputs/k/source", "\"axis\""},
        {"/inputs/k/value", "5"},
        {"/inputs/k/low", "1"},
        {"/inputs/k/high", "5"},
        {"/inputs/m/source", "\"table\""},
        {"/inputs/m/value", "null"},
        {"/inputs/m/low", "3"},
        {"/inputs/m/high", "7"},
        {"/inputs/x_0/low", "0"},
        {"/inputs/x_0/high", "null"},
        {"/inputs/x_0/distribution", "\"exponential\""},
        {"/outputs/far/role", "\"record\""},
        {"/outputs/far/formula", "\"max(x)\""},
    };
    for (size_t i = 0; i < TT_COUNT(fields); i++)
        assert_field(json, fields[i][0], fields[i][1]);
    free(json);
    assert_fails(tt_study_json(study, 9, NULL, &json, &test_error), TT_INPUT_ERROR, "no member 9");
    tt_study_free(study);
}

TEST(the_json_of_a_summary_keeps_any_seed_and_name)
{
    tt_summary *summary =
        summarize_study("", "{model: oscillator, step: 0.1, duration: 1, seed: "
                            "18446744073709551615, values: {m: {uniform: [-2, -1]}}}");
    snprintf(summary->device, sizeof summary->device, "a \"b\"\\\t\xc3\xa9");
    assert_ok(tt_summary_compose(summary, &test_error));
    const char *json = tt_summary_json(summary);
    assert_field(json, "/seed", "18446744073709551615");
    assert_field(json, "/device", "\"a \\\"b\\\"\\\\\\t\xc3\xa9\"");
    assert_field(json, "/step", "0.1");
    assert_field(json, "/outputs/x/mean", "null");
    assert_field(json, "/outputs/x/min_member", "-1");
    tt_summary_free(summary);
}

typedef struct replayed_columns {
    sheet csv;
    size_t count;
} replayed_columns;

static void compare_column(void *context, const char *name, const double *values, size_t count,
                           const char *text)
{
    replayed_columns *r = context;
    assert_string_equal(name, r->csv.cells[r->count]);
    assert_int_equal(count, text ? 0 : r->count < 3 ? 1 : r->csv.rows);
    r->count++;
    if (text)
        assert_string_equal(text, cell(&r->csv, 0, name));
    for (size_t row = 0; row < count; row++) {
        if (strcmp(name, "status") == 0)
            assert_string_equal(tt_member_status_name((tt_member_status)values[row]),
                                cell(&r->csv, row, name));
        else
            assert_same_bits(values[row], number(&r->csv, row, name));
    }
}

TEST(a_replay_gives_the_columns_of_its_csv)
{
    write_file("t.csv", "label,k\nsoft,1\nstiff,9\n");
    const char *yaml = "{model: oscillator, step: 0.01, duration: 9, table: t.csv, stop: x < 0}";
    replayed_columns r = {.csv = replay_study("", 1, 0.125, "%s", yaml)};
    assert_int_equal(r.csv.rows, 6); /* it stops at pi / 6 */
    tt_study *study = NULL;
    tt_options *options = options_from("");
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    tt_options_on_trajectory(options, compare_column, &r);
    assert_ok(tt_replay(study, 1, 0.125, options, NULL, NULL, &test_error));
    assert_int_equal(r.count, r.csv.columns);
    tt_options_free(options);
    tt_study_free(study);
    sheet_free(&r.csv);
}

TEST(the_estimated_error_does_not_depend_on_the_back_end)
{
    const char *study = "{model: top, step: 0.01, duration: 1, values: {l: [1, 2, 3]}}";
    tt_summary *wanted = summarize_study("", "%s", study);
    assert_true(wanted->accuracy.largest > 0);
    for (const char *const *backend = backends; *backend; backend++) {
        tt_summary *found = summarize_study(*backend, "%s", study);
        assert_same_bits(found->accuracy.largest, wanted->accuracy.largest);
        tt_summary_free(found);
    }
    tt_summary_free(wanted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(statistics_leave_out_failures_and_do_not_depend_on_chunks),
        scratch_test(a_cancelled_run_leaves_the_old_result),
        cmocka_unit_test(a_forked_child_can_run),
        cmocka_unit_test(the_json_of_a_study_has_a_members_values_and_every_range),
        cmocka_unit_test(the_json_of_a_summary_keeps_any_seed_and_name),
        scratch_test(a_replay_gives_the_columns_of_its_csv),
        cmocka_unit_test(the_estimated_error_does_not_depend_on_the_back_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
