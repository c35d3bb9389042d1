/* A program as the source that comes before a kernel's. It holds numbers, and no user's text. */
#ifndef TT_CODEGEN_PROGRAM_TEXT_H
#define TT_CODEGEN_PROGRAM_TEXT_H

#include "host/routines.h"
#include "support/text.h"

void tt_write_program(const tt_routines *routines, tt_text *source);

#endif
