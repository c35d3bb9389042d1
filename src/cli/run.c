#include "run.h"

#include "choices.h"
#include "progress.h"
#include "ranks.h"

#include <inttypes.h>
#include <unistd.h>

/* Frees it. JSON that was asked for is printed even with --quiet. */
static void print_summary(const request *r, tt_summary *summary, bool *members_failed)
{
    FILE *stream = streams(r) ? stderr : stdout;
    *members_failed = tt_summary_failures(summary) > 0;
    if (r->values[JSON])
        fputs(tt_summary_json(summary), stream);
    else if (!r->values[QUIET])
        fputs(tt_summary_text(summary), stream);
    tt_summary_free(summary);
}

static void print_forecast(const request *r, uint64_t members, double seconds, double bytes)
{
    if (r->values[JSON]) {
        printf("{\"members\": %" PRIu64 ", \"seconds\": %.3g, \"bytes\": %.0f}\n", members, seconds,
               bytes);
        return;
    }
    printf("Members  %" PRIu64 "\nTime     about ", members);
    print_span(stdout, seconds);
    if (bytes == 0)
        printf("\nDisk     none, without -o FILE\n");
    else
        printf(
            "\nDisk     about %.3g %s; half of that is a journal, which goes when the run ends\n",
            bytes / (bytes < 999.5e6 ? 1e6 : 1e9), bytes < 999.5e6 ? "MB" : "GB");
}

static tt_status forecast(const request *r, const tt_study *study, const tt_options *options,
                          tt_error *error)
{
    uint64_t members = 0;
    double seconds = 0;
    double bytes = 0;
    const tt_status status = tt_forecast(study, options, &members, &seconds, &bytes, error);
    if (status == TT_OK)
        print_forecast(r, members, seconds, bytes);
    return status;
}

static tt_status run_as_rank(const request *r, const ranks *world, const tt_study *study,
                             tt_options *options, bool *members_failed, tt_error *error)
{
    const bool leads = world->rank == 0;
    progress p;
    follow_progress(&p, leads && !r->values[QUIET] && !(streams(r) && isatty(STDOUT_FILENO)),
                    options);
    if (r->values[DRY_RUN])
        return leads ? forecast(r, study, options, error) : TT_OK;
    tt_summary *summary = NULL;
    const tt_status status = tt_run(study, options, &summary, error);
    clear_progress(&p);
    if (summary)
        print_summary(r, summary, members_failed);
    return status;
}

tt_status run(const request *r, bool *members_failed, tt_error *error)
{
    tt_options *options = NULL;
    tt_study *study = NULL;
    ranks world;
    tt_status status = ranks_start(&world, error);
    if (status == TT_OK)
        status = make_options(r, &options, error);
    if (status == TT_OK)
        status = ranks_join(&world, r->values[THREADS] != NULL, options, error);
    if (status == TT_OK)
        status = load_study(r, &study, error);
    if (ranks_agree(&world, &status, error))
        status = run_as_rank(r, &world, study, options, members_failed, error);
    ranks_finish(&world);
    tt_study_free(study);
    tt_options_free(options);
    return status;
}

tt_status merge(const request *r, bool *members_failed, tt_error *error)
{
    tt_options *options = NULL;
    tt_summary *summary = NULL;
    tt_status status = make_options(r, &options, error);
    if (status == TT_OK) {
        progress p;
        follow_progress(&p, !r->values[QUIET], options);
        status = tt_merge(r->operands, r->operand_count, options, &summary, error);
        clear_progress(&p);
    }
    if (summary)
        print_summary(r, summary, members_failed);
    tt_options_free(options);
    return status;
}
