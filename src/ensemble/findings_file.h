/* Where `converge` and `linearize` put their numbers: the options' stream and their .csv file. */
#ifndef TT_ENSEMBLE_FINDINGS_FILE_H
#define TT_ENSEMBLE_FINDINGS_FILE_H

#include "ensemble/options.h"
#include "output/staged.h"

/* Before the work, so that a bad name is refused at once. Discard the file whatever happens. */
tt_status tt_findings_file_open(tt_staged *file, const char *command, const tt_options *options,
                                const tt_design *design, tt_error *error);
tt_status tt_findings_file_write(tt_staged *file, const tt_options *options, const tt_text *csv,
                                 tt_error *error);

#endif
