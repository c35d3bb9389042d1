/* What expressions may ask for that is made of several operations. */
#ifndef TT_EXPRESSION_FUNCTIONS_H
#define TT_EXPRESSION_FUNCTIONS_H

#include "expression/vector.h"

/* A function of scalars. */
typedef struct tt_compound {
    const char *name;
    size_t least, most; /* arguments */
    const char *takes;  /* the same in words */
    tt_id (*make)(tt_graph *g, const tt_operand *arguments, size_t count);
} tt_compound;

/* The last has no name. */
extern const tt_compound tt_compounds[];

/* It leaves its result in the first operand. */
tt_status tt_compound_call(tt_graph *g, const tt_compound *function, const tt_term *term,
                           tt_operand *operands, tt_error *error);

void tt_convert_to_si(tt_graph *g, tt_unit_factor factor, tt_operand *value);

#endif
