/* cmocka, and what most tests need beside it. */
#ifndef TT_TESTS_TESTING_H
#define TT_TESTS_TESTING_H

#include "support/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>

#include <cmocka.h>

/* A test that takes no state. */
#define TEST(name) static void name(__attribute__((unused)) void **state)

/* cmocka leaves a failed test by a jump that static analysers cannot see. */
#define FAIL(...)              \
    do {                       \
        fail_msg(__VA_ARGS__); \
        __builtin_trap();      \
    } while (0)

/* Of a test's repetitions, the sanitizers need only some: the plain build has run them all. */
#ifdef __SANITIZE_ADDRESS__
#define REPETITIONS(count) ((count) / 4)
#else
#define REPETITIONS(count) (count)
#endif

/* For the `error` argument of the calls that the next two check. */
extern tt_error test_error;

#define assert_ok(call)                                \
    do {                                               \
        if ((call) != TT_OK)                           \
            FAIL("%s: %s", #call, test_error.message); \
    } while (0)

#define assert_fails(call, status, words)           \
    do {                                            \
        assert_int_equal(call, status);             \
        assert_contains(test_error.message, words); \
    } while (0)

#define assert_contains(text, words) check_contains(text, words, __FILE__, __LINE__)
#define assert_near(value, wanted, tolerance) \
    check_near(value, wanted, tolerance, #value, __FILE__, __LINE__)
#define assert_same_bits(value, wanted) check_same_bits(value, wanted, #value, __FILE__, __LINE__)

void check_contains(const char *text, const char *words, const char *file, int line);
void check_near(double value, double wanted, double tolerance, const char *what, const char *file,
                int line);
void check_same_bits(double value, double wanted, const char *what, const char *file, int line);

/* The next of a fixed sequence of numbers below `sides`; any 64 bits if that is 0. */
uint64_t roll(uint64_t *dice, uint64_t sides);

/* A set-up and a tear-down that make an empty folder the working directory, and remove it. */
int enter_scratch(void **state);
int leave_scratch(void **state);
#define scratch_test(name) cmocka_unit_test_setup_teardown(name, enter_scratch, leave_scratch)

void write_bytes(const char *path, const void *bytes, size_t count);
void write_file(const char *path, const char *text);

/* The file's bytes and a NUL, to free(). */
char *read_file(const char *path);

#endif
