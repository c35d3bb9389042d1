/* Numbers to and from text, the same in every locale. */
#ifndef TT_SUPPORT_NUMBER_H
#define TT_SUPPORT_NUMBER_H

#include <stddef.h>

/* Reads a decimal number such as 1, -.5 or 2e-3 from the start of the text; not hexadecimal, "inf"
 * or "nan". Returns the bytes read, 0 if there is no number. One too large gives infinity. */
size_t tt_number_read(const char *text, double *value);

typedef struct tt_digits {
    char text[32];
} tt_digits;

/* The shortest text that reads back as exactly this number, with an exponent below 1e-4 and from
 * 1e16; "nan", "inf" or "-inf" if it is not finite. A build of only the core lacks it. */
tt_digits tt_number_text(double value);

#endif
