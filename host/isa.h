/* Which of the CPU's instruction sets to use. */
#ifndef TT_HOST_ISA_H
#define TT_HOST_ISA_H

#include "host/kernel.h"
#include "support/error.h"

#include <stdbool.h>

const char *tt_isa_name(tt_isa isa);
bool tt_isa_available(tt_isa isa);

/* The one that the environment's TEETOTUM_ISA names, or else the widest available. */
tt_status tt_isa_choose(tt_isa *isa, tt_error *error);

#endif
