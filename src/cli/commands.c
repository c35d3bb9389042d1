/* What each command does. */
#include "commands.h"

#include "choices.h"
#include "progress.h"
#include "run.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static tt_status read_member(const request *r, uint64_t *member, tt_error *error)
{
    double number = 0;
    if (r->values[MEMBER] && (tt_evaluate(r->values[MEMBER], &number, NULL) != TT_OK ||
                              number < 0 || number > 0x1p53 || number != floor(number)))
        return bad_usage(error, "--member must be a whole number from 0, not '%s'",
                         r->values[MEMBER]);
    *member = (uint64_t)number;
    return TT_OK;
}

static bool has_failed(tt_member_status ending)
{
    return ending != TT_MEMBER_OK && ending != TT_MEMBER_STOPPED;
}

static tt_status read_replay_flags(const request *r, uint64_t *member, double *every,
                                   tt_error *error)
{
    if (!r->values[MEMBER])
        return bad_usage(error, "replay needs --member K; members are numbered from 0");
    if (r->values[EVERY] && (tt_evaluate(r->values[EVERY], every, NULL) != TT_OK || *every <= 0))
        return bad_usage(error, "--every must be a positive number, not '%s'", r->values[EVERY]);
    return read_member(r, member, error);
}

static bool names_a_result(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && (strcmp(ending, ".nc") == 0 || strcmp(ending, ".NC") == 0);
}

static tt_status replay(const request *r, bool *members_failed, tt_error *error)
{
    uint64_t member = 0;
    double every = 0;
    tt_options *options = NULL;
    tt_study *study = NULL;
    tt_member_status ending = TT_MEMBER_OK;
    const bool stored = names_a_result(r->operand);
    if (stored && r->setting_count > 0)
        return bad_usage(error, "--set changes a study, and %s is a result", r->operand);

    tt_status status = read_replay_flags(r, &member, &every, error);
    if (status == TT_OK)
        status = make_options(r, &options, error);
    if (status == TT_OK && !stored)
        status = load_study(r, &study, error);
    if (status == TT_OK) {
        progress p;
        follow_progress(&p, false, options);
        status = stored
                     ? tt_replay_result(r->operand, member, every, options, stdout, &ending, error)
                     : tt_replay(study, member, every, options, stdout, &ending, error);
    }
    *members_failed = has_failed(ending);
    tt_study_free(study);
    tt_options_free(options);
    return status;
}

/* `converge`, or else `linearize`. */
static tt_status examine(const request *r, bool converging, bool *members_failed, tt_error *error)
{
    uint64_t member = 0;
    tt_options *options = NULL;
    tt_study *study = NULL;
    char *text = NULL;
    tt_member_status ending = TT_MEMBER_OK;
    tt_status status = read_member(r, &member, error);
    if (status == TT_OK)
        status = make_options(r, &options, error);
    if (status == TT_OK)
        status = load_study(r, &study, error);
    if (status == TT_OK) {
        progress p;
        follow_progress(&p, false, options);
        const char *beside = r->values[RK4] ? "rk4" : NULL;
        status = converging ? tt_converge(study, member, beside, options, &text, &ending, error)
                            : tt_linearize(study, member, options, &text, &ending, error);
    }
    if (status == TT_OK && !r->values[QUIET])
        fputs(text, streams(r) ? stderr : stdout);
    *members_failed = has_failed(ending);
    free(text);
    tt_study_free(study);
    tt_options_free(options);
    return status;
}

static tt_status converge(const request *r, bool *members_failed, tt_error *error)
{
    return examine(r, true, members_failed, error);
}

static tt_status linearize(const request *r, bool *members_failed, tt_error *error)
{
    return examine(r, false, members_failed, error);
}

static tt_status show(const request *r, bool *members_failed, tt_error *error)
{
    *members_failed = false;
    tt_summary *summary = NULL;
    const tt_status status = tt_summary_load(r->operand, &summary, error);
    if (status == TT_OK)
        fputs(r->values[JSON] ? tt_summary_json(summary) : tt_summary_text(summary), stdout);
    tt_summary_free(summary);
    return status;
}

static tt_status print_page(tt_status status, char **text)
{
    if (status == TT_OK)
        fputs(*text, stdout);
    free(*text);
    return status;
}

static tt_status bench(const request *r, bool *members_failed, tt_error *error)
{
    *members_failed = false;
    tt_options *options = NULL;
    char *text = NULL;
    tt_status status = make_options(r, &options, error);
    if (status == TT_OK) {
        progress p;
        follow_progress(&p, false, options);
        status = print_page(tt_bench(options, &text, error), &text);
    }
    tt_options_free(options);
    return status;
}

static tt_status devices(const request *r, bool *members_failed, tt_error *error)
{
    (void)r;
    *members_failed = false;
    char *text = NULL;
    return print_page(tt_describe_devices(&text, error), &text);
}

static tt_status models(const request *r, bool *members_failed, tt_error *error)
{
    *members_failed = false;
    char *text = NULL;
    return print_page(tt_describe_models(r->operand, &text, error), &text);
}

const command commands[] = {
    {"run", "STUDY", "Run a study's ensemble, and print a summary",
     FLAG(OUTPUT) | FLAG(FORCE) | FLAG(RESUME) | FLAG(CHECKPOINT) | FLAG(SHARD) | FLAG(DRY_RUN) |
         FLAG(SET) | FLAG(JSON) | FLAG(QUIET) | TARGET_FLAGS,
     run},
    {"replay", "STUDY|RESULT.nc", "Print one member's trajectory as CSV",
     FLAG(MEMBER) | FLAG(EVERY) | FLAG(SET) | TARGET_FLAGS, replay},
    {"converge", "STUDY", "Show one member's error against step size and against time",
     FLAG(MEMBER) | FLAG(RK4) | FLAG(OUTPUT) | FLAG(FORCE) | FLAG(SET) | FLAG(QUIET) | TARGET_FLAGS,
     converge},
    {"linearize", "STUDY", "Show sensitivities, and the covariance that they predict",
     FLAG(MEMBER) | FLAG(OUTPUT) | FLAG(FORCE) | FLAG(SET) | FLAG(QUIET) | TARGET_FLAGS, linearize},
    {"show", "RESULT.nc", "Print the summary of a stored run", FLAG(JSON), show},
    {"merge", "SHARD.nc...", "Join the shards of a run into its result",
     FLAG(OUTPUT) | FLAG(FORCE) | FLAG(JSON) | FLAG(QUIET), merge},
    {"plot", "RESULT.nc", "Draw a result, with the Python package", 0, NULL},
    {"explore", "STUDY", "Move a study's values with sliders, with the Python package", 0, NULL},
    {"bench", "", "Check a back end against the CPU, and measure its speed", TARGET_FLAGS, bench},
    {"devices", "", "List the back ends and devices that can run here", 0, devices},
    {"models", "[NAME|FILE]", "List the built-in models, or describe one or a file", 0, models},
    {0},
};
