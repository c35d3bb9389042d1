/* The command against a stand-in OpenCL platform, whose devices pose as GPUs and fail on request.
 */
#include "cli/results.h"
#include "host/batch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define GPU " --backend opencl"

/* Enough members are invalid that the rest are repacked. All runs in double precision share this
 * program, which spares compiling. */
#define STUDY                                                                              \
    "{model: top, method: midpoint, step: 0.02, duration: 2, samples: 1000, values: {I1: " \
    "{uniform: [-0.5, 2]}, theta_0: {uniform: [0.2, 1]}}}"

static const char *const settings[] = {
    "STAND_IN_DEVICES",  "STAND_IN_NAME",      "STAND_IN_BUFFER_LIMIT", "STAND_IN_GROUP_LIMIT",
    "STAND_IN_LAUNCHES", "STAND_IN_BAD_BUILD", "STAND_IN_BUILD_LOG",    "STAND_IN_LOST_AT"};

static void set(const char *name, const char *value)
{
    assert_int_equal(setenv(name, value, true), 0);
}

/* Leaves s.yaml, and its result from the CPU in cpu.nc. */
static int set_up(void **state)
{
    for (size_t i = 0; i < TT_COUNT(settings); i++)
        unsetenv(settings[i]);
    if (enter_scratch(state) != 0)
        return -1;
    write_file("s.yaml", STUDY);
    return command("run s.yaml -o cpu.nc") != 3;
}

/* What the stand-in saw of one kernel. */
typedef struct launches {
    size_t count, most_items, largest_group;
    unsigned devices; /* a bit for each */
} launches;

static void note_launches(void)
{
    write_file("launches", "");
    set("STAND_IN_LAUNCHES", "launches");
}

static launches launches_of(const char *kernel)
{
    launches seen = {0};
    char *text = read_file("launches");
    char name[64];
    unsigned device = 0;
    size_t items = 0, group = 0;
    int used = 0;
    for (const char *at = text;
         sscanf(at, "%u %63s %zu %zu%n", &device, name, &items, &group, &used) == 4; at += used) {
        if (strcmp(name, kernel) != 0)
            continue;
        seen.count++;
        seen.most_items = items > seen.most_items ? items : seen.most_items;
        seen.largest_group = group > seen.largest_group ? group : seen.largest_group;
        seen.devices |= 1U << device;
    }
    free(text);
    return seen;
}

static void assert_gives_the_cpus_result(const char *options)
{
    char line[128];
    snprintf(line, sizeof line, "run s.yaml -o r.nc --force" GPU " %s", options);
    note_launches();
    if (command(line) != 3)
        FAIL("%s", err);
    assert_same_results("r.nc", "cpu.nc");
}

/* The run is allowed to replace a result, but must leave it as it was, and nothing beside it. */
static void assert_fails_harmlessly(const char *options, const char *words)
{
    char line[128];
    snprintf(line, sizeof line, "run s.yaml -o old.csv --force" GPU " %s", options);
    write_file("old.csv", "an older result\n");
    const size_t files = files_here();
    assert_refused(line, 1, words);
    char *kept = read_file("old.csv");
    assert_string_equal(kept, "an older result\n");
    free(kept);
    assert_int_equal(files_here(), files);
}

/* ---- Limits ---- */

TEST(a_gpu_gives_the_cpus_bits_from_a_member_in_each_work_item)
{
    assert_int_equal(command("run s.yaml -o cpu.nc --force --set samples=5000"), 3);
    assert_gives_the_cpus_result("--set samples=5000");
    assert_contains(out, "Stand-in 0, vectors of 1");
    assert_int_equal(launches_of("advance").most_items, 2 * 2048); /* it has two compute units */
    assert_int_equal(launches_of("advance").largest_group, 64);
    assert_true(launches_of("swap_members").count > 0);
}

TEST(groups_shrink_to_what_the_device_allows)
{
    set("STAND_IN_GROUP_LIMIT", "24");
    assert_gives_the_cpus_result("");
    assert_int_equal(launches_of("advance").largest_group, 16);
}

TEST(batches_shrink_to_fit_the_largest_buffer)
{
    set("STAND_IN_BUFFER_LIMIT", "200000");
    assert_gives_the_cpus_result("");
    assert_in_range(launches_of("advance").most_items, 1, 500);
}

static tt_status allocate_within_limit(tt_device *device, size_t bytes, void *mirror,
                                       tt_buffer *buffer, tt_error *error)
{
    assert_in_range(bytes, 1, device->buffer_limit);
    return tt_target_backend(&(tt_target){0})->allocate(device, bytes, mirror, buffer, error);
}

/* With `record`, a member's state far outweighs its inputs and outputs. */
TEST(so_does_their_padding_when_the_state_is_nearly_all)
{
    const tt_stepping plan = {.duration = 1, .step = 1, .steps = 1};
    tt_backend backend = *tt_target_backend(&(tt_target){0});
    backend.allocate = allocate_within_limit;
    tt_device device = {.backend = &backend};
    const tt_compiled_kernel kernel = {&device, .shape = {1, 1, 200, .adaptive = false}};
    for (size_t limit = 110000; limit < 1000000; limit += 10000) {
        device.buffer_limit = device.batch_limit = limit;
        tt_batch *batch = NULL;
        const size_t size = tt_batch_size_near(&kernel, &plan, 4096, TT_GRANULE);
        assert_ok(tt_batch_create(&kernel, &plan, size, &batch, &test_error));
        tt_batch_free(batch);
    }
}

TEST(a_buffer_limit_that_nothing_fits_is_named)
{
    set("STAND_IN_BUFFER_LIMIT", "4096");
    assert_fails_harmlessly("", "allocate a buffer: it is larger than the device allows");
}

TEST(a_device_without_double_precision_refuses_it_and_runs_single)
{
    set("STAND_IN_DEVICES", "s");
    assert_fails_harmlessly("", "Stand-in 0 has no double precision; choose single");
    write_file("s.yaml", "{model: top, method: split2, step: 0.02, duration: 1, samples: 100, "
                         "values: {I1: {uniform: [-0.1, 2]}}}");
    assert_int_equal(command("run s.yaml -o cpu.nc --force --precision single"), 3);
    assert_gives_the_cpus_result("--precision single");
}

/* ---- Failures ---- */

TEST(a_build_failure_quotes_the_compilers_first_error)
{
    set("STAND_IN_BAD_BUILD", "__kernel");
    set("STAND_IN_BUILD_LOG", "1:1: note: unused\n2:7: error: too many registers\n  x = y;\n");
    assert_fails_harmlessly("", "Stand-in 0 could not build the kernel: error: too many registers");
    set("STAND_IN_BUILD_LOG", "Front end crashed");
    assert_fails_harmlessly("", "could not build the kernel: Front end crashed");
    set("STAND_IN_BUILD_LOG", "\n");
    assert_fails_harmlessly("", "could not build the kernel: its compiler gave no reason");
}

TEST(a_device_may_be_lost_at_any_kind_of_call)
{
    static const char *const losses[][2] = {
        {"clCreateContext 1", "open the device: the device ran out of resources, or was lost"},
        {"clCreateCommandQueue 1", "open the device: the device ran out of resources, or was lost"},
        {"clCreateKernel 3", "load a kernel: the device ran out of resources, or was lost"},
        {"clCreateBuffer 3", "allocate a buffer: the device ran out of resources, or was lost"},
        {"clEnqueueWriteBuffer 1", "write to the device: the device ran out of resources, or was"},
        {"clEnqueueReadBuffer 2", "read from the device: the device ran out of resources, or was"},
        {"clEnqueueNDRangeKernel 3", "run a kernel: the device ran out of resources, or was lost"},
        {"kernel 3", "run a kernel: a kernel was aborted, or the device was lost"},
    };
    for (size_t i = 0; i < TT_COUNT(losses); i++) {
        set("STAND_IN_LOST_AT", losses[i][0]);
        assert_fails_harmlessly("", losses[i][1]);
    }
}

/* With a checkpoint after every launch. */
static void lose_device_at(const char *call)
{
    set("STAND_IN_LOST_AT", call);
    assert_refused("run s.yaml -o r.nc --resume --checkpoint 1e-9" GPU, 1, "was lost");
    assert_contains(err, "--resume goes on");
    assert_int_not_equal(access("r.nc", F_OK), 0);
    unsetenv("STAND_IN_LOST_AT");
}

TEST(a_run_whose_device_is_lost_goes_on_to_the_same_bits)
{
    lose_device_at("kernel 5");
    lose_device_at("clEnqueueReadBuffer 4");
    assert_gives_the_cpus_result("--resume");
    assert_int_equal(files_here(), 4);
}

TEST(or_goes_on_with_the_cpu)
{
    lose_device_at("kernel 5");
    assert_int_equal(command("run s.yaml -o r.nc --resume"), 3);
    assert_same_results("r.nc", "cpu.nc");
}

/* ---- Members that stay on the device ---- */

#define MANY "run s.yaml --json --set samples=70000 --set duration=0.8"

/* To free(). */
static char *statistics_of(const char *line)
{
    if (command(line) != 3)
        FAIL("%s", err);
    return strdup(strstr(out, "\"failures\""));
}

static void assert_gives_the_cpus_statistics(void)
{
    char *wanted = statistics_of(MANY);
    note_launches();
    char *got = statistics_of(MANY GPU);
    assert_string_equal(got, wanted);
    free(got);
    free(wanted);
}

TEST(a_summary_is_made_on_the_device_or_else_by_the_host)
{
    assert_gives_the_cpus_statistics();
    assert_true(launches_of("spread").count > 0);
    assert_null(strstr(err, "slower"));

    set("STAND_IN_BAD_BUILD", "__kernel void spread");
    assert_gives_the_cpus_statistics();
    assert_int_equal(launches_of("spread").count, 0);
    assert_contains(err, "which is slower, because Stand-in 0 could not build");
}

TEST(a_device_that_is_lost_while_it_sums_gives_no_summary)
{
    set("STAND_IN_LOST_AT",
        "clEnqueueReadBuffer 3"); /* the shape, the statuses, and then the misses */
    note_launches();
    assert_refused(MANY GPU, 1, "was lost");
    assert_int_equal(launches_of("gather").count, 1);
    assert_string_equal(out, "");
}

/* ---- Several devices ---- */

TEST(devices_are_listed_with_their_precisions_and_the_default)
{
    set("STAND_IN_DEVICES", "csg");
    assert_int_equal(command("devices"), 0);
    assert_contains(out, "--device 0\n    Stand-in 0 (");
    assert_contains(out, "; single precision\n--backend opencl --device 2 (the default device)\n"
                         "    Stand-in 2 (");
    assert_contains(strstr(out, "Stand-in 2"), "; double and single precision\n");
}

TEST(a_long_name_is_cut_short)
{
    char name[200] = "";
    memset(name, 'x', sizeof name - 1);
    set("STAND_IN_NAME", name);
    assert_int_equal(command("devices"), 0);
    assert_contains(out, "Stand-in 0xxx");
}

TEST(a_device_is_chosen_by_its_number)
{
    set("STAND_IN_DEVICES", "ggs");
    assert_gives_the_cpus_result("--device 1");
    assert_contains(out, "Stand-in 1");
    assert_int_equal(launches_of("advance").devices, 1 << 1);
    assert_fails_harmlessly("--device 2", "Stand-in 2 has no double precision");
    assert_refused("run s.yaml --device 3" GPU, 2, "there is no OpenCL device 3; the last is 2");
}

/* A build that fails tells which device was taken, and costs nothing. */
static void assert_default(const char *devices, const char *options, const char *words)
{
    set("STAND_IN_DEVICES", devices);
    set("STAND_IN_BAD_BUILD", "__kernel");
    assert_fails_harmlessly(options, words);
}

TEST(the_default_is_the_first_gpu_that_has_the_precision)
{
    assert_default("cgg", "", "Stand-in 1 could not build");
    assert_default("csg", "", "Stand-in 2 could not build");
    assert_default("csg", "--precision single", "Stand-in 1 could not build");
    assert_default("cs", "", "Stand-in 1 has no double precision");
    assert_default("cc", "", "Stand-in 0 could not build");
}

#ifdef MPIEXEC
/* Each rank asks its device for the kernel's shape, even if the other then takes all the work. */
TEST(ranks_take_the_gpus_that_have_the_precision_in_turn)
{
    set("STAND_IN_DEVICES", "cgsg");
    allow_ranks_here();
    note_launches();
    const pid_t ranks = start_program(MPIEXEC " -n 2 " TEETOTUM " run s.yaml -o r.nc" GPU);
    assert_int_equal(finish_command(ranks), 3);
    assert_int_equal(launches_of("count_rows").devices, 1 << 1 | 1 << 3);
    assert_same_results("r.nc", "cpu.nc");
}
#endif

#define stand_in_test(name) cmocka_unit_test_setup_teardown(name, set_up, leave_scratch)

int main(void)
{
    setenv("OCL_ICD_VENDORS", STAND_IN, true);
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", true); /* one build for groups of every size */
    const struct CMUnitTest tests[] = {
        stand_in_test(a_gpu_gives_the_cpus_bits_from_a_member_in_each_work_item),
        stand_in_test(groups_shrink_to_what_the_device_allows),
        stand_in_test(batches_shrink_to_fit_the_largest_buffer),
        cmocka_unit_test(so_does_their_padding_when_the_state_is_nearly_all),
        stand_in_test(a_buffer_limit_that_nothing_fits_is_named),
        stand_in_test(a_device_without_double_precision_refuses_it_and_runs_single),
        stand_in_test(a_build_failure_quotes_the_compilers_first_error),
        stand_in_test(a_device_may_be_lost_at_any_kind_of_call),
        stand_in_test(a_run_whose_device_is_lost_goes_on_to_the_same_bits),
        stand_in_test(or_goes_on_with_the_cpu),
        stand_in_test(a_summary_is_made_on_the_device_or_else_by_the_host),
        stand_in_test(a_device_that_is_lost_while_it_sums_gives_no_summary),
        stand_in_test(devices_are_listed_with_their_precisions_and_the_default),
        stand_in_test(a_long_name_is_cut_short),
        stand_in_test(a_device_is_chosen_by_its_number),
        stand_in_test(the_default_is_the_first_gpu_that_has_the_precision),
#ifdef MPIEXEC
        stand_in_test(ranks_take_the_gpus_that_have_the_precision_in_turn),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
