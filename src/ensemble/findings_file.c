#include "ensemble/findings_file.h"

#include <errno.h>
#include <string.h>

tt_status tt_findings_file_open(tt_staged *file, const char *command, const tt_options *options,
                                const tt_design *design, tt_error *error)
{
    const char *path = options->output;
    if (!path)
        return TT_OK;
    const char *ending = strrchr(path, '.');
    if (!ending || (strcmp(ending, ".csv") != 0 && strcmp(ending, ".CSV") != 0))
        return tt_fail(error, TT_INPUT_ERROR,
                       "cannot write '%s': %s writes CSV, so the name must end in .csv", path,
                       command);
    return tt_staged_open(file, path, options->force, design, error);
}

static tt_status write_csv(const tt_text *csv, FILE *stream, const char *name, tt_error *error)
{
    errno = EIO;
    if (fwrite(csv->data, 1, csv->length, stream) != csv->length || fflush(stream) != 0)
        return tt_fail_writing(error, name, errno);
    return TT_OK;
}

tt_status tt_findings_file_write(tt_staged *file, const tt_options *options, const tt_text *csv,
                                 tt_error *error)
{
    if (options->stream)
        TT_TRY(write_csv(csv, options->stream, "the CSV output", error));
    if (!options->output)
        return TT_OK;
    TT_TRY(write_csv(csv, file->stream, file->name, error));
    return tt_staged_publish(file, 1, error);
}
