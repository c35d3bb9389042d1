/* Members that stop at all sorts of times are moved about, and no bit shows it. */
#include "host/isa.h"
#include "running.h"

#include <stdlib.h>
#include <string.h>

#define STUDY                                                                                    \
    "{model: top, method: %s, step: 0.05, duration: 10, samples: %d, stop: abs(phi - 3) < 1e-3," \
    " record: {a: max(theta), b: min(sin(phi)*theta), c: std(phi_dot)}, values: {"               \
    "I1: {uniform: [-0.1, 2]}, theta_0: {uniform: [0, 3]}, psi_dot_0: {uniform: [-1, 8]}}}"

enum {
    MEMBERS = 300
};

static const char *const methods[] = {"midpoint", "gauss4"};
static sheet wanted[TT_COUNT(methods)];

static int run_first(void **state)
{
    (void)state;
    for (size_t m = 0; m < TT_COUNT(methods); m++)
        wanted[m] = run_study("threads=1", STUDY, methods[m], MEMBERS);
    return 0;
}

static int free_first(void **state)
{
    (void)state;
    for (size_t m = 0; m < TT_COUNT(methods); m++)
        sheet_free(&wanted[m]);
    return 0;
}

static void check(const char *options, int members)
{
    for (size_t m = 0; m < TT_COUNT(methods); m++) {
        sheet got = run_study(options, STUDY, methods[m], members);
        for (size_t row = 0; row < got.rows; row++)
            assert_same_rows(&got, row, &wanted[m], row);
        sheet_free(&got);
    }
}

TEST(members_end_early_late_and_never)
{
    size_t early = 0;
    size_t late = 0;
    size_t never = 0;
    for (size_t row = 0; row < MEMBERS; row++) {
        const bool stopped = strcmp(cell(wanted, row, "status"), "stopped") == 0;
        early += stopped && number(wanted, row, "t") < 6;
        late += stopped && number(wanted, row, "t") > 7;
        never += strcmp(cell(wanted, row, "status"), "ok") == 0;
    }
    assert_true(early > 20 && late > 20 && never > 20);
}

TEST(on_each_back_end_and_instruction_set)
{
    for (const char *const *backend = backends; *backend; backend++) {
        check(*backend, MEMBERS);
        check(*backend, 65);
    }
    for (tt_isa isa = TT_BASELINE; isa < TT_ISAS; isa++) {
        setenv("TEETOTUM_ISA", tt_isa_name(isa), 1);
        if (tt_isa_available(isa))
            check("threads=3", 100);
    }
    unsetenv("TEETOTUM_ISA");
}

/* A member that is alone is never moved, and its many reports search its peaks at other moments. */
TEST(in_a_replay)
{
    for (size_t m = 0; m < TT_COUNT(methods); m++) {
        for (uint64_t member = 0; member < MEMBERS; member += 23) {
            sheet path = replay_study("", member, 0.73, STUDY, methods[m], MEMBERS);
            assert_same_rows(&path, path.rows - 1, &wanted[m], member);
            sheet_free(&path);
        }
    }
}

#ifdef TT_HAS_OPENCL
TEST(for_scalar_work_items)
{
    char yaml[512];
    snprintf(yaml, sizeof yaml, STUDY, methods[0], MEMBERS);
    assert_same_in_scalar_work_items(yaml, "b", wanted);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_end_early_late_and_never),
        cmocka_unit_test(on_each_back_end_and_instruction_set),
        cmocka_unit_test(in_a_replay),
#ifdef TT_HAS_OPENCL
        cmocka_unit_test(for_scalar_work_items),
#endif
    };
    return cmocka_run_group_tests(tests, run_first, free_first);
}
