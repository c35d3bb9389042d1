/* The commands that make a result. */
#ifndef TT_CLI_RUN_H
#define TT_CLI_RUN_H

#include "request.h"

tt_status run(const request *r, bool *members_failed, tt_error *error);
tt_status merge(const request *r, bool *members_failed, tt_error *error);

#endif
