#include "testing.h"

#include "support/text.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

tt_error test_error;

void check_contains(const char *text, const char *words, const char *file, int line)
{
    if (strstr(text, words))
        return;
    print_error("\"%s\" is not in \"%s\"\n", words, text);
    _fail(file, line);
}

void check_near(double value, double wanted, double tolerance, const char *what, const char *file,
                int line)
{
    if (fabs(value - wanted) <= tolerance)
        return;
    print_error("%s is %.17g, not within %g of %.17g\n", what, value, tolerance, wanted);
    _fail(file, line);
}

static uint64_t bits_of(double value)
{
    uint64_t pattern = 0;
    memcpy(&pattern, &value, sizeof pattern);
    return pattern;
}

void check_same_bits(double value, double wanted, const char *what, const char *file, int line)
{
    if (bits_of(value) == bits_of(wanted))
        return;
    print_error("%s is %.17g (%a), not %.17g (%a)\n", what, value, value, wanted, wanted);
    _fail(file, line);
}

/* SplitMix64, which is the same in every C library. */
uint64_t roll(uint64_t *dice, uint64_t sides)
{
    uint64_t bits = *dice += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    bits ^= bits >> 31;
    return sides > 0 ? bits % sides : bits;
}

int enter_scratch(void **state)
{
    char *folder = strdup("/tmp/teetotum-test-XXXXXX");
    *state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

int leave_scratch(void **state)
{
    const int failed = chdir("/") || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

void write_bytes(const char *path, const void *bytes, size_t count)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        FAIL("cannot write %s", path);
    assert_int_equal(fwrite(bytes, 1, count, file), count);
    assert_int_equal(fclose(file), 0);
}

void write_file(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        FAIL("cannot read %s", path);
    tt_text text = {0};
    char piece[4096];
    for (size_t count = 0; (count = fread(piece, 1, sizeof piece, file)) > 0;)
        tt_text_add_bytes(&text, piece, count);
    assert_int_equal(fclose(file), 0);
    char *bytes = NULL;
    assert_ok(tt_text_take(&text, &bytes, &test_error));
    return bytes;
}
