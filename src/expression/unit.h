/* The unit after a number in an expression, as in 30000 ft or 1.2 kg/m^3. */
#ifndef TT_EXPRESSION_UNIT_H
#define TT_EXPRESSION_UNIT_H

#include "support/error.h"
#include "support/units.h"

/* The user's names, which hide units. `has` may be NULL. */
typedef struct tt_own_names {
    bool (*has)(const void *context, const char *name);
    const void *context;
} tt_own_names;

/* Gives the length of the unit with which a text begins, which may be 0. It is `continued` if the
 * text follows deg or rpm, which are read as values. */
tt_status tt_read_unit(const char *text, bool continued, tt_own_names names, tt_place place,
                       tt_unit_factor *factor, size_t *length, tt_error *error);

#endif
