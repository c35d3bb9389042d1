/* Expressions, as studies and models write them. */
#ifndef TT_EXPRESSION_CONSTANT_H
#define TT_EXPRESSION_CONSTANT_H

#include "support/error.h"

/* The value of an expression with no variables, which must be finite. `place` is that of the
 * text's first character: messages add the fault's offset to its column, unless that is 0. */
tt_status tt_expression_constant(const char *text, tt_place place, double *value, tt_error *error);

#endif
