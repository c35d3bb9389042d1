#include "made_up.h"

#include <stdlib.h>
#include <string.h>

static char *csv_of(const char *keys, size_t size, const char *file)
{
    tt_summary *run = made_up_run(keys);
    assert_ok(write_result("r.csv", true, run, size));
    tt_summary_free(run);
    return read_file(file);
}

TEST(rows_are_in_order_and_read_back_exactly)
{
    tt_summary *run = made_up_run("values: {m: {uniform: [1, 2]}, l: [0.1, 14]}\nsamples: 9000");
    const tt_design *design = run->design;
    assert_ok(write_result("r.csv", false, run, 17001));
    char *csv = read_file("r.csv");
    assert_contains(csv, "\n9000,14,");
    char *rest = csv;
    assert_string_equal(strsep(&rest, "\n"), "member,l,m,status,t,phi,theta,psi,phi_dot,theta_dot,"
                                             "psi_dot,energy,energy_error,p_phi,p_psi");
    for (uint64_t k = 0; k < design->members; k++) {
        char *row = strsep(&rest, "\n");
        assert_int_equal(strtoull(strsep(&row, ","), NULL, 10), k);
        for (size_t i = 0; i < design->varying_count; i++)
            assert_same_bits(strtod(strsep(&row, ","), NULL),
                             input_of(design, k, design->varying[i]));
        assert_string_equal(strsep(&row, ","), tt_member_status_name(made_up_status(k)));
        for (size_t i = 0; i < design->output_count; i++)
            assert_same_bits(strtod(strsep(&row, ","), NULL), made_up_output(k, i));
        assert_null(row);
    }
    assert_string_equal(rest, "");
    free(csv);
    tt_summary_free(run);
}

TEST(text_stays_text)
{
    write_file("t.csv", "label,l\nplain θ,1\n\"a, \"\"b\"\"\nc\",1\n=1+1,1\n-2.5,1\n-2+3,1\n"
                        "\"@x,y\",1\n,1\n+,1\n'=y,1\n'-2,1\n'tis,1\n");
    char *csv = csv_of("table: t.csv", 3, "r.csv");
    static const char *const wanted[] = {"member,label,l,status,",
                                         "\n0,plain θ,1,ok,",
                                         "\n1,\"a, \"\"b\"\"\nc\",1,stopped,",
                                         "\n2,'=1+1,1,invalid,nan,",
                                         "\n3,-2.5,1,diverged,",
                                         "\n4,'-2+3,1,unresolved,",
                                         "\n5,\"'@x,y\",1,",
                                         "\n6,,1,",
                                         "\n7,'+,1,",
                                         "\n8,''=y,1,",
                                         "\n9,''-2,1,",
                                         "\n10,'tis,1,"};
    for (size_t i = 0; i < TT_COUNT(wanted); i++)
        assert_contains(csv, wanted[i]);
    free(csv);
}

TEST(trajectories_go_to_a_sibling_and_end_with_their_member)
{
    static const size_t sizes[] = {1, 2, 100};
    for (size_t i = 0; i < TT_COUNT(sizes); i++) {
        char *csv = csv_of("values: {l: [1, 2, 3, 4, 5]}\nsave: {every: 0.6, members: [3, 4]}",
                           sizes[i], "r.trajectory.csv");
        assert_string_equal(csv,
                            "member,t,phi,theta,psi,phi_dot,theta_dot,psi_dot,energy,p_phi,p_psi\n"
                            "3,0,3000,3001,3002,3003,3004,3005,3006,3007,3008\n"
                            "3,0.6,3010,3011,3012,3013,3014,3015,3016,3017,3018\n"
                            "4,0,4000,4001,4002,4003,4004,4005,4006,4007,4008\n"
                            "4,0.6,4010,4011,4012,4013,4014,4015,4016,4017,4018\n"
                            "4,1,4020,4021,4022,4023,4024,4025,4026,4027,4028\n");
        assert_int_equal(count_files(), 2);
        free(csv);
    }
}

static tt_status stream_to(const char *path, const char *keys)
{
    tt_summary *run = made_up_run(keys);
    FILE *stream = fopen(path, "w");
    tt_writer *writer = NULL;
    assert_ok(tt_writer_open_stream(stream, run->design, &writer, &test_error));
    const tt_status status = complete(writer, run, 100);
    fclose(stream);
    tt_summary_free(run);
    return status;
}

TEST(a_stream_gets_what_a_file_does)
{
    const char *keys = "values: {l: {from: 1, to: 2, count: 700}}";
    char *csv = csv_of(keys, 700, "r.csv");
    assert_ok(stream_to("streamed", keys));
    assert_file_holds("streamed", csv);
    free(csv);
}

TEST(a_full_stream_is_an_error_however_little_is_written)
{
    assert_fails(stream_to("/dev/full", ""), TT_SYSTEM_ERROR, "No space left");
    assert_fails(stream_to("/dev/full", "values: {l: {from: 1, to: 2, count: 700}}"),
                 TT_SYSTEM_ERROR, "No space left");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(rows_are_in_order_and_read_back_exactly),
        scratch_test(text_stays_text),
        scratch_test(trajectories_go_to_a_sibling_and_end_with_their_member),
        scratch_test(a_stream_gets_what_a_file_does),
        cmocka_unit_test(a_full_stream_is_an_error_however_little_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
