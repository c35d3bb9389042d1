#include "output/formats.h"

#include <string.h>

/* In either letter case. */
static bool ends_in(const char *path, const char *lower, const char *upper)
{
    const char *ending = strrchr(path, '.');
    return ending && (strcmp(ending, lower) == 0 || strcmp(ending, upper) == 0);
}

tt_status tt_writer_open_file(const char *path, bool force, const tt_design *design,
                              tt_writer **writer, tt_error *error)
{
    if (ends_in(path, ".nc", ".NC"))
        return tt_writer_open_netcdf(path, force, design, writer, error);
    if (ends_in(path, ".csv", ".CSV"))
        return tt_writer_open_csv(path, force, design, writer, error);
    return tt_fail(error, TT_INPUT_ERROR, "cannot write '%s': a result's name ends in .nc or .csv",
                   path);
}
