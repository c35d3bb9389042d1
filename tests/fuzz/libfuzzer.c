/* A target under libFuzzer. It fills ../corpus and ../words before libFuzzer reads them. */
#include "target.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static void write_seed(const char *bytes, size_t count)
{
    static int seeds;
    char path[64];
    snprintf(path, sizeof path, "../corpus/seed-%d", seeds++);
    fuzz_write(path, bytes, count);
}

static void write_dictionary(void)
{
    tt_text lines = {0};
    tt_text_add(&lines, "# For -dict\n");
    for (const char *const *word = fuzz_words; *word; word++) {
        tt_text_add(&lines, "\"");
        for (const char *c = *word; *c; c++)
            tt_text_add(&lines, "\\x%02x", (unsigned char)*c);
        tt_text_add(&lines, "\"\n");
    }
    REQUIRE(!lines.failed);
    fuzz_write("../words", lines.data, lines.length);
    tt_text_free(&lines);
}

int LLVMFuzzerInitialize(__attribute__((unused)) int *argc, __attribute__((unused)) char ***argv)
{
    fuzz_seeds(write_seed);
    write_dictionary();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    char *ended = calloc(count + 1, 1);
    REQUIRE(ended);
    memcpy(ended, bytes, count);
    fuzz_one(ended, count);
    free(ended);
    return 0;
}
