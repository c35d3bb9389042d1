#ifndef TT_CLI_COMMANDS_H
#define TT_CLI_COMMANDS_H

#include "request.h"

/* Ends with one that has no name. */
extern const command commands[];

#endif
