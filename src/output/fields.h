/* The fields of statistics and indices: the one table behind netCDF variables and JSON keys. */
#ifndef TT_OUTPUT_FIELDS_H
#define TT_OUTPUT_FIELDS_H

#include "output/summary.h"

/* A double or a 64-bit count in a struct, or an array of them. */
typedef struct tt_field {
    const char *name, *meaning;
    size_t offset;
    bool is_count;
    const char *dimension; /* of an array; or NULL */
    size_t length;
} tt_field;

/* Of tt_statistic and of tt_indices. Each ends in one with no name. */
extern const tt_field tt_statistic_fields[], tt_index_fields[];

#endif
