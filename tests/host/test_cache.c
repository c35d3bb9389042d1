/* Compiling at run time: the cache, and what can go wrong with it and with the compiler. */
#include "testing.h"

#include "host/jit/cache.h"
#include "host/jit/module.h"

#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The least that host/cpu/code.c can be built from. Its number of inputs tells builds apart. */
#define MODEL                                                                                \
    "#include \"kernels/rows.h\"\nenum { QUANTITIES, STATE_ROWS, ADAPTIVE, LARGEST_ROW };\n" \
    "#define march(...) (void)0\n"

static tt_status load_polled(size_t inputs, tt_poll poll)
{
    char defines[64];
    snprintf(defines, sizeof defines, "#define INPUTS %zu", inputs);
    const tt_kernel kernel = {.defines = defines, .model = MODEL, .source = "kernels/launch.h"};
    tt_module module;
    TT_TRY(tt_module_load(&kernel, TT_BASELINE, &(tt_target){.poll = poll}, &module, &test_error));
    tt_kernel_shape shape;
    module.code->run_block(TT_COUNT_ROWS, &(tt_launch){0}, NULL, NULL, (tt_program_ref){0}, &shape,
                           0);
    tt_module_close(&module);
    return shape.inputs == inputs ? TT_OK : tt_fail(&test_error, TT_SYSTEM_ERROR, "the wrong code");
}

static tt_status load(size_t inputs)
{
    return load_polled(inputs, (tt_poll){0});
}

/* How many files match, and the first of them. */
static size_t find(const char *pattern, tt_path *first)
{
    glob_t found = {0};
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    if (first && count > 0)
        snprintf(first->text, sizeof first->text, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

static void use_compiler(const char *script)
{
    write_file("compiler", script);
    assert_int_equal(chmod("compiler", S_IRWXU), 0);
    setenv("TEETOTUM_CC", "./compiler", 1);
}

static void set_to_folder(const char *variable, const char *name)
{
    tt_path here;
    assert_non_null(getcwd(here.text, sizeof here.text));
    setenv(variable, tt_path_in(&here, name, "").text, 1);
}

static int set_up(void **state)
{
    setenv("TEETOTUM_CACHE", "cache", 1);
    unsetenv("TEETOTUM_CC");
    unsetenv("CC");
    return enter_scratch(state);
}

TEST(a_cached_start_needs_no_compiler)
{
    assert_ok(load(1));
    assert_ok(load(2));
    assert_int_equal(find("cache/*", NULL), 2);

    setenv("TEETOTUM_CC", "./absent", 1);
    assert_ok(load(1));
    assert_ok(load(2));
    assert_fails(load(3), TT_SYSTEM_ERROR, "cannot run './absent'");
}

TEST(the_cache_is_private_whatever_the_umask)
{
    const mode_t before = umask(0);
    assert_ok(load(1));
    umask(before);
    tt_path entry;
    struct stat facts;
    assert_int_equal(find("cache/*", &entry), 1);
    assert_int_equal(stat("cache", &facts), 0);
    assert_int_equal(facts.st_mode & ALLPERMS, S_IRWXU);
    assert_int_equal(stat(entry.text, &facts), 0);
    assert_int_equal(facts.st_mode & ALLPERMS, S_IRWXU);
}

TEST(a_damaged_entry_is_built_again)
{
    tt_path entry;
    assert_ok(load(1));
    assert_int_equal(find("cache/*", &entry), 1);
    assert_int_equal(truncate(entry.text, 5000), 0);
    assert_ok(load(1));
    assert_int_equal(truncate(entry.text, 0), 0);
    assert_ok(load(1));

    static const char zeros[8000];
    const int file = open(entry.text, O_WRONLY);
    assert_int_equal(pwrite(file, zeros, sizeof zeros, 1000), sizeof zeros);
    close(file);
    assert_ok(load(1));
}

TEST(an_entry_of_another_source_is_not_trusted)
{
    tt_path first, second;
    assert_ok(load(1));
    find("cache/*", &first);
    assert_int_equal(rename(first.text, "first"), 0);
    assert_ok(load(2));
    find("cache/*", &second);
    assert_int_equal(rename("first", second.text), 0);
    assert_ok(load(2));
}

TEST(first_runs_at_once_compile_once)
{
    use_compiler("#!/bin/sh\nprintf x >>calls\nexec cc \"$@\"\n");
    pid_t children[8];
    for (size_t i = 0; i < TT_COUNT(children); i++)
        if ((children[i] = fork()) == 0)
            _exit((int)load(1));
    for (size_t i = 0; i < TT_COUNT(children); i++) {
        int outcome = -1;
        waitpid(children[i], &outcome, 0);
        assert_int_equal(outcome, 0);
    }
    char *calls = read_file("calls");
    assert_string_equal(calls, "x");
    free(calls);
    assert_int_equal(find("cache/*", NULL), 1);
}

TEST(a_missing_or_failing_compiler_is_explained)
{
    const char *inherited = getenv("PATH");
    char *path = strdup(inherited ? inherited : "");
    setenv("PATH", "/nowhere", 1);
    const tt_status status = load(1);
    setenv("PATH", path ? path : "", 1);
    free(path);
    assert_fails(status, TT_SYSTEM_ERROR, "none was found; install gcc or clang");

    use_compiler("#!/bin/sh\necho first; echo 'x.c: error: no room' >&2; echo last; exit 1\n");
    assert_fails(load(1), TT_SYSTEM_ERROR, "(error: no room); install");
    use_compiler("#!/bin/sh\nkill -KILL $$\n");
    assert_fails(load(1), TT_SYSTEM_ERROR, "(Killed)");
    use_compiler("#!/bin/sh\n");
    assert_fails(load(1), TT_SYSTEM_ERROR, "could not build the model");
    assert_int_equal(find("cache/*", NULL), 0);
}

TEST(no_name_is_read_as_a_command)
{
    setenv("CC", "cc; touch touched", 1);
    setenv("TEETOTUM_CACHE", "-a b/$(touch touched)", 1);
    assert_ok(load(1));
    assert_int_equal(find("touched", NULL), 0);
}

static bool until_started(void *context, uint64_t step)
{
    (void)context, (void)step;
    return access("started", F_OK) != 0;
}

TEST(an_interrupted_compile_leaves_nothing)
{
    use_compiler("#!/bin/sh\ntouch \"$TMPDIR/litter\" started\nsleep 600\n");
    assert_fails(load_polled(1, (tt_poll){until_started, NULL}), TT_CANCELLED, "interrupted");
    assert_int_equal(find("cache/*", NULL), 0);
}

TEST(the_wait_for_a_lock_can_be_interrupted)
{
    tt_path cache;
    tt_lock held, wanted;
    const tt_poll impatient = {until_started, NULL};
    write_file("started", "");
    assert_ok(tt_cache_find(&cache, &test_error));
    assert_ok(tt_cache_lock(&cache, "name", impatient, &held, &test_error));
    assert_fails(tt_cache_lock(&cache, "name", impatient, &wanted, &test_error), TT_CANCELLED,
                 "interrupted");
    tt_cache_unlock(&held);
    assert_ok(tt_cache_lock(&cache, "name", impatient, &wanted, &test_error));
    tt_cache_unlock(&wanted);
}

TEST(a_cache_that_is_not_private_is_refused)
{
    assert_ok(load(1));
    assert_int_equal(chmod("cache", S_IRWXU | S_IWGRP), 0);
    assert_fails(load(1), TT_SYSTEM_ERROR, "can be written by other users");
    assert_int_equal(chmod("cache", S_IRWXU), 0);
    if (chown("cache", geteuid() + 1, getegid()) == 0) /* which only root can do */
        assert_fails(load(1), TT_SYSTEM_ERROR, "belongs to another user");

    write_file("file", "");
    setenv("TEETOTUM_CACHE", "file", 1);
    assert_fails(load(1), TT_SYSTEM_ERROR, "is not a folder");
    setenv("TEETOTUM_CACHE", "file/cache", 1);
    assert_fails(load(1), TT_SYSTEM_ERROR, "cannot make the cache file/cache");
}

static void assert_cache_in(const char *words)
{
    tt_path cache;
    assert_ok(tt_cache_find(&cache, &test_error));
    assert_contains(cache.text, words);
}

TEST(the_cache_falls_back_to_a_temporary_folder)
{
    unsetenv("TEETOTUM_CACHE");
    set_to_folder("XDG_CACHE_HOME", "xdg");
    set_to_folder("HOME", "home");
    set_to_folder("TMPDIR", ".");
    assert_cache_in("/xdg/teetotum");
    unsetenv("XDG_CACHE_HOME");
    assert_cache_in("/home/.cache/teetotum");
    write_file("file", "");
    set_to_folder("HOME", "file");
    assert_cache_in("/./teetotum-");

    tt_path temporary;
    assert_int_equal(find("teetotum-*", &temporary), 1);
    assert_int_equal(rmdir(temporary.text), 0);
    assert_int_equal(symlink("xdg", temporary.text), 0);
    assert_fails(load(1), TT_SYSTEM_ERROR, "is not a folder");
    unsetenv("TMPDIR");
}

static void make_old(const char *path)
{
    const struct timespec long_ago[2] = {{.tv_sec = 1}, {.tv_sec = 1}};
    assert_int_equal(utimensat(AT_FDCWD, path, long_ago, 0), 0);
}

TEST(a_build_removes_only_our_own_stale_files)
{
    tt_path used;
    assert_ok(load(1));
    find("cache/*", &used);
    make_old(used.text);
    assert_ok(load(1));
    assert_int_equal(mkdir("cache/0123456789abcdef.build-killed", S_IRWXU), 0);
    write_file("cache/0123456789abcdef.build-killed/kernel.c", "");
    write_file("cache/0123456789abcdef.so", "");
    write_file("cache/mine.so", "");
    make_old("cache/0123456789abcdef.build-killed");
    make_old("cache/0123456789abcdef.so");
    make_old("cache/mine.so");

    assert_ok(load(2));
    assert_int_equal(find("cache/0123456789abcdef*", NULL), 0);
    assert_int_equal(find("cache/mine.so", NULL), 1);
    assert_int_equal(find(used.text, NULL), 1);
}

#define cache_test(name) cmocka_unit_test_setup_teardown(name, set_up, leave_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cache_test(a_cached_start_needs_no_compiler),
        cache_test(the_cache_is_private_whatever_the_umask),
        cache_test(a_damaged_entry_is_built_again),
        cache_test(an_entry_of_another_source_is_not_trusted),
        cache_test(first_runs_at_once_compile_once),
        cache_test(a_missing_or_failing_compiler_is_explained),
        cache_test(no_name_is_read_as_a_command),
        cache_test(an_interrupted_compile_leaves_nothing),
        cache_test(the_wait_for_a_lock_can_be_interrupted),
        cache_test(a_cache_that_is_not_private_is_refused),
        cache_test(the_cache_falls_back_to_a_temporary_folder),
        cache_test(a_build_removes_only_our_own_stale_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
