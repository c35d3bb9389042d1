/* From a request to the library's options and study. */
#ifndef TT_CLI_CHOICES_H
#define TT_CLI_CHOICES_H

#include "request.h"

#define TARGET_FLAGS (FLAG(BACKEND) | FLAG(DEVICE) | FLAG(THREADS) | FLAG(PRECISION))

/* Whether CSV goes to standard output. */
bool streams(const request *r);

/* The caller frees each, even if it fails. */
tt_status make_options(const request *r, tt_options **options, tt_error *error);
tt_status load_study(const request *r, tt_study **study, tt_error *error);

#endif
