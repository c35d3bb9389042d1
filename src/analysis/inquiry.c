#include "analysis/inquiry.h"

#include "output/writer.h"

#include "analysis/pilot/pilot.h"

#include <errno.h>
#include <string.h>

static tt_status open_file(tt_inquiry *inquiry, const char *command, tt_error *error)
{
    const char *path = inquiry->options->output;
    if (!tt_names_csv(path))
        return tt_fail(error, TT_INPUT_ERROR,
                       "cannot write '%s': %s writes CSV, so the name must end in .csv", path,
                       command);
    return tt_staged_open(&inquiry->file, path, inquiry->options->force, inquiry->design, error);
}

tt_status tt_inquiry_open(tt_inquiry *inquiry, const char *command, const tt_study *study,
                          uint64_t member, const tt_options *options, tt_error *error)
{
    *inquiry = (tt_inquiry){.options = tt_options_or_defaults(options)};
    TT_TRY(tt_design_resolve(study, &inquiry->design, error));
    tt_options_warn(inquiry->options, tt_table_warning(inquiry->design->table));
    TT_TRY(tt_design_check_member(inquiry->design, member, error));
    if (inquiry->options->output)
        TT_TRY(open_file(inquiry, command, error));
    return tt_pilot(inquiry->design, inquiry->options, NULL, error);
}

static tt_status write_csv(const tt_text *csv, FILE *stream, const char *name, tt_error *error)
{
    errno = EIO;
    if (fwrite(csv->data, 1, csv->length, stream) != csv->length || fflush(stream) != 0)
        return tt_fail_writing(error, name, errno);
    return TT_OK;
}

tt_status tt_inquiry_deliver(tt_inquiry *inquiry, char **text, tt_error *error)
{
    const tt_options *options = inquiry->options;
    if (inquiry->text.failed || inquiry->csv.failed)
        return tt_fail_memory(error);
    if (options->stream)
        TT_TRY(write_csv(&inquiry->csv, options->stream, "the CSV output", error));
    if (options->output) {
        TT_TRY(write_csv(&inquiry->csv, inquiry->file.stream, inquiry->file.name, error));
        TT_TRY(tt_staged_publish(&inquiry->file, 1, error));
    }
    return text ? tt_text_take(&inquiry->text, text, error) : TT_OK;
}

void tt_inquiry_close(tt_inquiry *inquiry)
{
    tt_text_free(&inquiry->text);
    tt_text_free(&inquiry->csv);
    tt_staged_discard(&inquiry->file);
    tt_design_free(inquiry->design);
}
