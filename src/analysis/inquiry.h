/* What `converge` and `linearize` share: a study with its plan, and the way out for the findings.
 */
#ifndef TT_ANALYSIS_INQUIRY_H
#define TT_ANALYSIS_INQUIRY_H

#include "integrate/options.h"
#include "output/staged.h"

typedef struct tt_inquiry {
    const tt_options *options;
    tt_design *design;
    tt_staged file;
    tt_text text, csv; /* for the caller to fill */
} tt_inquiry;

/* Refuses a bad member or file name before the pilot runs. Close it even if this fails. */
tt_status tt_inquiry_open(tt_inquiry *inquiry, const char *command, const tt_study *study,
                          uint64_t member, const tt_options *options, tt_error *error);

/* Writes the CSV to the options' stream and file, and hands over the text unless that is NULL. */
tt_status tt_inquiry_deliver(tt_inquiry *inquiry, char **text, tt_error *error);

void tt_inquiry_close(tt_inquiry *inquiry);

#endif
