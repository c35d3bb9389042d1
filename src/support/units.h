/* Units, and their factors to SI. Expressions and tables both use these, so they give the same
 * bits. */
#ifndef TT_SUPPORT_UNITS_H
#define TT_SUPPORT_UNITS_H

#include "support/substring.h"

#define TT_PI 3.14159265358979323846
#define TT_DEGREE (TT_PI / 180)
#define TT_RPM (TT_PI / 30)

/* A ratio, because 0.001 is not a double: 9 mm is 9 / 1000 m to the bit, and 9 * 0.001 is not. */
typedef struct tt_unit_factor {
    double times, over;
} tt_unit_factor;

static inline double tt_unit_factor_apply(tt_unit_factor scale, double value)
{
    return value * scale.times / scale.over;
}

/* Mass, length, time and angle. With the last, 1/s is refused for rad/s: it may well mean turns. */
enum {
    TT_DIMENSIONS = 4
};

typedef struct tt_unit {
    tt_unit_factor scale; /* to SI */
    int powers[TT_DIMENSIONS];
} tt_unit;

/* H is no hour, nor Mm a millimetre. Only a known dimension can rule such readings out. */
typedef enum tt_letter_case {
    TT_ANY_CASE,
    TT_EXACT_SYMBOLS
} tt_letter_case;

/* Moves past a known name, and returns what it measures; NULL if there is none. */
const tt_unit *tt_unit_take_name(const char **text, tt_letter_case rule);

void tt_unit_multiply(tt_unit *product, const tt_unit *factor, int power);

/* A product of powers, in which all that follows a slash divides. A dash alone is a pure number. */
bool tt_unit_parse(tt_substring unit, tt_letter_case rule, tt_unit *product);

#endif
