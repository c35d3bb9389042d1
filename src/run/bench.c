/* The core's benchmark, as a job. */
#include "bench/bench.h"
#include "integrate/job.h"

typedef struct bench {
    const tt_target *target;
    tt_text report;
} bench;

static tt_status bench_job(tt_job *job, void *context, tt_error *error)
{
    bench *b = context;
    return tt_bench_target(b->target, tt_job_poll(job), &b->report, error);
}

tt_status tt_bench(const tt_options *options, char **text, tt_error *error)
{
    options = tt_options_or_defaults(options);
    bench b = {.target = &options->target};
    tt_status status = tt_job_run(options, 0, bench_job, &b, error);
    if (status == TT_OK)
        status = tt_text_take(&b.report, text, error);
    tt_text_free(&b.report);
    return status;
}
