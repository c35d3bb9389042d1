/* The part of a netCDF result that describes its run: the attributes, and the statistics. */
#ifndef TT_OUTPUT_METADATA_H
#define TT_OUTPUT_METADATA_H

#include "output/dataset.h"
#include "output/summary.h"
#include "study/result.h"

/* `study` is the text from tt_design_write. */
void tt_metadata_put_design(tt_dataset *dataset, const tt_design *design, const tt_plan *plan,
                            const char *study);
void tt_metadata_put_summary(tt_dataset *dataset, const tt_summary *summary);

/* Refuses a file that is not a result, or has a newer format. The summary has no text yet. Free it
 * even if this fails. */
tt_status tt_metadata_read(tt_dataset *dataset, tt_summary **summary, tt_error *error);

#endif
