/* Results of models that are not built in. */
#include "running.h"

#include "support/units.h"

#include <netcdf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* With every key, over several lines, and with names that YAML or netCDF might mistake. */
static const char pendulum[] = "name: 'a \"pendulum\": #1'\n"
                               "coordinates: [θ]\n"
                               "parameters: {step: 2, γ: 0.1, null: 0}\n"
                               "define: {V: -step*cos(θ)}\n"
                               "lagrangian: |\n  θ'^2/2\n    - V\n"
                               "forces: {θ: \"-γ*max(θ', null)\"}\n"
                               "observe: {the_potential_energy_of_the_bob_over_its_mass: V}\n"
                               "start: {θ': 0.5}\n"
                               "units: {γ: 1/s}\n"
                               "require: [γ >= 0, step > 0]\n";

static const char study_text[] = "model: m.yaml\nstep: 0.1\nduration: 2\ntable: t.csv\n"
                                 "values: {γ: [0.2, -1], step: 3}\nsave: {every: 1, members: 1}\n";

static void write_inputs(void)
{
    write_file("m.yaml", pendulum);
    write_file("t.csv", "θ_0 [deg]\n10\n42\n");
}

/* Runs the study to r.nc, and then removes all else. */
static tt_summary *run_to_file(void)
{
    write_inputs();
    tt_study *study = NULL;
    tt_summary *summary = NULL;
    tt_options *options = options_from("output=r.nc");
    assert_ok(tt_study_parse(study_text, &study, &test_error));
    assert_ok(tt_run(study, options, &summary, &test_error));
    tt_options_free(options);
    tt_study_free(study);
    assert_int_equal(unlink("m.yaml"), 0);
    assert_int_equal(unlink("t.csv"), 0);
    return summary;
}

TEST(a_result_alone_gives_its_summary)
{
    tt_summary *summary = run_to_file();
    tt_summary *stored = NULL;
    assert_ok(tt_summary_load("r.nc", &stored, &test_error));
    const char *text = tt_summary_text(stored);
    assert_string_equal(text, tt_summary_text(summary));
    assert_contains(text, "a \"pendulum\": #1");
    assert_contains(text, "\nγ             1/s   2 points: 0.2, -1\n");
    assert_contains(text, "\nstep                3\n");
    assert_contains(text, "\nthe_potential_energy_of_the_bob_over_its_mass\n    ");
    assert_contains(text, "keep every input finite, with γ >= 0, step > 0");
    tt_summary_free(stored);
    tt_summary_free(summary);
}

TEST(a_result_alone_replays_a_member)
{
    write_inputs();
    sheet members = run_study("", "%s", study_text);
    assert_same_bits(number(&members, 1, "θ_0"), 42 * TT_DEGREE);
    assert_string_equal(cell(&members, 2, "status"), "invalid");
    tt_summary_free(run_to_file());

    assert_replay_ends_as("r.nc", &members, 1);
    sheet_free(&members);
}

TEST(netcdf_has_the_names_and_only_the_known_units)
{
    tt_summary_free(run_to_file());
    int file = 0, id = 0;
    size_t length = 0;
    double starts[2];
    assert_int_equal(nc_open("r.nc", NC_NOWRITE, &file), NC_NOERR);
    assert_int_equal(nc_inq_dimid(file, "γ", &id), NC_NOERR);
    assert_int_equal(nc_inq_varid(file, "γ", &id), NC_NOERR);
    assert_int_equal(nc_inq_attlen(file, id, "units", &length), NC_NOERR);
    assert_int_equal(length, strlen("1/s"));
    assert_int_equal(nc_inq_varid(file, "θ_0", &id), NC_NOERR);
    assert_int_equal(nc_inq_attlen(file, id, "units", &length), NC_ENOTATT);
    assert_int_equal(nc_get_var_double(file, id, starts), NC_NOERR);
    assert_same_bits(starts[1], 42 * TT_DEGREE);
    assert_int_equal(nc_close(file), NC_NOERR);
}

TEST(a_result_cannot_name_a_model_file)
{
    static const char altered[] = "model: m.yaml\nstep: 0.1\nduration: 2\n";
    tt_summary_free(run_to_file());
    write_inputs();
    int file = 0;
    assert_int_equal(nc_open("r.nc", NC_WRITE, &file), NC_NOERR);
    assert_int_equal(nc_put_att_text(file, NC_GLOBAL, "study", strlen(altered), altered), NC_NOERR);
    assert_int_equal(nc_close(file), NC_NOERR);
    tt_summary *summary = NULL;
    assert_fails(tt_summary_load("r.nc", &summary, &test_error), TT_INPUT_ERROR,
                 "unknown model 'm.yaml'");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_result_alone_gives_its_summary),
        scratch_test(a_result_alone_replays_a_member),
        scratch_test(netcdf_has_the_names_and_only_the_known_units),
        scratch_test(a_result_cannot_name_a_model_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
