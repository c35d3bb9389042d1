/* teetotum-bench: `teetotum bench` for a machine that has none of the other libraries. */
#include "bench/bench.h"
#include "host/target.h"

#include <string.h>

#define USAGE                                                                  \
    "usage: teetotum-bench [--backend cpu|opencl] [--device N] [--threads N] " \
    "[--precision double|single]"

static tt_status read_target(int count, char **words, tt_target *target, tt_error *error)
{
    for (int i = 1; i < count; i += 2) {
        if (i + 1 == count || strncmp(words[i], "--", 2) != 0)
            return tt_fail(error, TT_INPUT_ERROR, USAGE);
        TT_TRY(tt_target_set(target, words[i] + 2, words[i + 1], error));
    }
    return TT_OK;
}

int main(int count, char **words)
{
    tt_error error;
    tt_target target = {0};
    tt_text report = {0};
    tt_status status = read_target(count, words, &target, &error);
    if (status == TT_OK)
        status = tt_bench_target(&target, (tt_poll){0}, &report, &error);
    if (status == TT_OK && report.data)
        fputs(report.data, stdout);
    else if (status != TT_OK)
        fprintf(stderr, "teetotum-bench: %s\n", error.message);
    tt_text_free(&report);
    return (int)status;
}
