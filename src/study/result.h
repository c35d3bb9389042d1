/* Reading a netCDF result's design, and its members' columns. */
#ifndef TT_STUDY_RESULT_H
#define TT_STUDY_RESULT_H

#include "study/grid.h"
#include "support/netcdf_file.h"

#define TT_PROGRAM_NAME "teetotum"

/* Raised when a reader of the previous version would misread a file. */
#define TT_FORMAT_VERSION 2

/* Refuses a file that is not a result, or has a newer format. */
tt_status tt_result_design(tt_dataset *dataset, tt_design **design, tt_error *error);

/* These fill values[0 .. count) for the members from `first`: the first from a variable that spans
 * the grid, and the second with an input. */
void tt_result_column(tt_dataset *dataset, const tt_design *design, const char *variable,
                      uint64_t first, size_t count, double *values);
void tt_result_input(tt_dataset *dataset, const tt_design *design, size_t input, uint64_t first,
                     size_t count, double *values);

/* The table's text columns are the file's variables of strings. They last as long as the dataset.
 */
tt_status tt_result_text_names(tt_dataset *dataset, const char ***names, size_t *count,
                               tt_error *error);

/* Adds a member's cell in one of those to `text`. */
tt_status tt_result_text(tt_dataset *dataset, const tt_design *design, const char *name,
                         uint64_t member, tt_text *text, tt_error *error);

#endif
