/* Writing a netCDF file. */
#ifndef TT_OUTPUT_DATASET_H
#define TT_OUTPUT_DATASET_H

#include "output/staged.h"
#include "support/netcdf_file.h"

/* Makes the staged file an empty netCDF-4 file, with space for `bytes` reserved. */
tt_status tt_dataset_create(tt_dataset *dataset, const tt_staged *staged, double bytes,
                            tt_error *error);

/* Returns the new variable. `label->unit` is left out if it is empty. */
int tt_dataset_define(tt_dataset *dataset, int group, const tt_label *label, nc_type type,
                      size_t rank, const int *dimensions);

/* A byte variable `status`, with the meaning of each value. */
int tt_dataset_define_status(tt_dataset *dataset, int group, size_t rank, const int *dimensions);

/* A variable whose values, from 0, stand for fewer than 127 names. */
int tt_dataset_define_flags(tt_dataset *dataset, int group, const tt_label *label, size_t rank,
                            const int *dimensions, const char *const *names, size_t count);

void tt_dataset_put_text(tt_dataset *dataset, int group, int variable, const char *attribute,
                         const char *text);

/* An attribute of the file, as 16 hexadecimal digits. */
void tt_dataset_put_digest(tt_dataset *dataset, const char *attribute, uint64_t digest);

/* Each returns the group's part of this name, and makes it if there is none. */
int tt_dataset_group(tt_dataset *dataset, int group, const char *name);
int tt_dataset_dimension(tt_dataset *dataset, int group, const char *name, size_t length);

/* Fails if any call has. */
tt_status tt_dataset_check_written(const tt_dataset *dataset, tt_error *error);

/* Writes what is pending, and closes the file. */
tt_status tt_dataset_complete(tt_dataset *dataset, tt_error *error);

#endif
