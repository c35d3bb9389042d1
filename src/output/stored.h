/* Reading a netCDF result. tt_summary_load is the other way in. */
#ifndef TT_OUTPUT_STORED_H
#define TT_OUTPUT_STORED_H

#include "output/summary.h"

/* All that it takes to run one member again. */
typedef struct tt_stored_member {
    /* Its design's table, if it had one, has the member's text cells in every row, and no numbers.
     */
    tt_summary *summary;
    double *inputs; /* one for each of the model's inputs */
} tt_stored_member;

/* Fails, giving the range, if the result has no such member. */
tt_status tt_stored_member_read(const char *path, uint64_t member, tt_stored_member *stored,
                                tt_error *error);
void tt_stored_member_free(tt_stored_member *stored);

#endif
