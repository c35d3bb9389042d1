/* Numbers as spreadsheets write them, with either decimal mark and with thousands set apart. */
#ifndef TT_STUDY_TABLE_NUMERAL_H
#define TT_STUDY_TABLE_NUMERAL_H

#include "study/table/spelling.h"
#include "support/error.h"

/* A cell, remembered for a message. */
typedef struct tt_witness {
    tt_place place; /* line 0 for none */
    char text[32];
} tt_witness;

/* What a file's cells have shown of its decimal mark. Start from {0}. A cell such as 1,234 shows
 * nothing: its mark is doubtful, and is read as a decimal mark unless it is `grouping`. */
typedef struct tt_notation {
    char grouping; /* or 0 */
    char decimal;  /* or 0 */
    tt_witness decimal_shown;
    bool points_group; /* as in 1.234,5 */
    tt_witness doubtful_comma, doubtful_point;
} tt_notation;

bool tt_is_numeral(tt_span cell);

/* Reads a cell that ends in NUL, and notes what it shows. The header is for messages. */
tt_status tt_numeral_read(tt_notation *notation, tt_span cell, tt_place place, const char *header,
                          double *value, tt_error *error);

/* Once every cell has been seen, fails if one is still in doubt. If doubtful marks turn out to set
 * thousands apart, this sets `grouping`, and the cells must be read again. */
tt_status tt_notation_settle(tt_notation *notation, tt_error *error);

#endif
