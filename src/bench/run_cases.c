/* For tools/count_operations.py, which counts the work in each case's second tt_batch_advance.
 * Prints the members' steps in that call, and the case's name. */
#include "bench/workload.h"

enum {
    MEMBERS = TT_GRANULE,
    COUNTED_STEPS = 244 /* with four checks of the energy */
};

static tt_status run_case(tt_workload *workload, const tt_case *which, const tt_target *target,
                          tt_error *error)
{
    size_t live = 0;
    TT_TRY(tt_workload_open(workload, which, target, MEMBERS, error));
    TT_TRY(tt_workload_advance(workload, COUNTED_STEPS, error));
    TT_TRY(tt_workload_count_live(workload, &live, error));
    printf("%zu %s %s%s\n", live * COUNTED_STEPS, which->model, which->method,
           which->stop ? ", monitored" : "");
    return TT_OK;
}

int main(int count, char **words)
{
    tt_error error;
    tt_target target = {.threads = 1};
    tt_status status = tt_target_set(&target, "precision", count > 1 ? words[1] : "double", &error);
    for (size_t i = 0; i < tt_case_count && status == TT_OK; i++) {
        tt_workload workload = {0};
        status = run_case(&workload, &tt_cases[i], &target, &error);
        tt_workload_close(&workload);
    }
    if (status != TT_OK)
        fprintf(stderr, "run_cases: %s\n", error.message);
    return (int)status;
}
