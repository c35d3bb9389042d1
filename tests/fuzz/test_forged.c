/* Checkpoints whose checksums fit, but whose members have statuses that do not exist. */
#include "target.h"
#include "testing.h"

#include <string.h>

static tt_text states[256];
static size_t state_count;

static void keep(const char *bytes, size_t count)
{
    REQUIRE(state_count < TT_COUNT(states));
    tt_text_add_bytes(&states[state_count++], bytes, count);
}

/* Of the true states, once each number that could be this status has been replaced. */
static size_t count_refused(double status, double forgery)
{
    size_t refused = 0;
    for (const tt_text *saved = states; saved < states + state_count; saved++) {
        tt_text forged = {0};
        tt_text_add_bytes(&forged, saved->data, saved->length);
        const char *end = forged.data + forged.length;
        for (char *at = forged.data; (at = memmem(at, (size_t)(end - at), &status, sizeof status));)
            memcpy(at, &forgery, sizeof forgery);
        const bool is_sealed = (unsigned char)*forged.data < 0x80; /* or else it is a whole file */
        if (is_sealed && memcmp(forged.data, saved->data, saved->length) != 0)
            refused += !fuzz_one(forged.data, forged.length);
        tt_text_free(&forged);
    }
    return refused;
}

TEST(a_status_that_does_not_exist_is_refused)
{
    fuzz_seeds(keep);
    assert_true(count_refused(TT_MEMBER_INVALID, TT_MEMBER_UNRESOLVED + 1) > 0);
    assert_true(count_refused(TT_MEMBER_STOPPED, -1e39) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(a_status_that_does_not_exist_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
