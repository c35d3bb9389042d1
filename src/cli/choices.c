#include "choices.h"

#include <string.h>

static void warn(void *context, const char *message)
{
    (void)context;
    fprintf(stderr, "teetotum: warning: %s\n", message);
}

bool streams(const request *r)
{
    return r->values[OUTPUT] && strcmp(r->values[OUTPUT], "-") == 0;
}

tt_status make_options(const request *r, tt_options **options, tt_error *error)
{
    const unsigned switches = FLAG(FORCE) | FLAG(RESUME);
    const unsigned passed =
        switches | TARGET_FLAGS | FLAG(CHECKPOINT) | FLAG(SHARD) | (streams(r) ? 0 : FLAG(OUTPUT));
    tt_status status = tt_options_create(options, error);
    for (flag f = 0; status == TT_OK && f < FLAGS; f++)
        if (r->values[f] && (passed & FLAG(f)))
            status = tt_options_set(*options, flag_name(f),
                                    switches & FLAG(f) ? "true" : r->values[f], error);
    if (status != TT_OK)
        return status;
    if (streams(r))
        tt_options_stream(*options, stdout);
    tt_options_on_warning(*options, warn, NULL);
    return TT_OK;
}

tt_status load_study(const request *r, tt_study **study, tt_error *error)
{
    tt_status status = tt_study_load(r->operand, study, error);
    for (size_t i = 0; status == TT_OK && i < r->setting_count; i++) {
        char *equals = strchr(r->settings[i], '=');
        if (!equals)
            return bad_usage(error, "--set needs KEY=VALUE, not '%s'", r->settings[i]);
        *equals = '\0';
        status = tt_study_set(*study, r->settings[i], equals + 1, error);
        *equals = '=';
    }
    return status;
}
