/* Numbers as spreadsheets write them, with either decimal mark and with thousands set apart. */
#ifndef TT_STUDY_TABLE_NUMERAL_H
#define TT_STUDY_TABLE_NUMERAL_H

#include "support/error.h"
#include "support/substring.h"

/* A cell, remembered for a message. */
typedef struct tt_cited_cell {
    tt_place place; /* line 0 for none */
    char text[32];
} tt_cited_cell;

/* What is known of a file's decimal mark. A cell such as 1,234 shows nothing: its mark is
 * ambiguous, and is read as a decimal mark unless it is `grouping`. */
typedef struct tt_notation {
    char grouping;               /* or 0 */
    char decimal;                /* or 0 */
    tt_cited_cell decimal_shown; /* none if the study gave the mark */
    bool points_group;           /* as in 1.234,5 */
    tt_cited_cell ambiguous_comma, ambiguous_point;
    bool of_curve; /* and not of a study's table, for advice */
} tt_notation;

/* Before any cell is read. The mark is the study's, or 0. */
tt_notation tt_notation_start(char decimal);

bool tt_is_numeral(tt_substring cell);

/* Reads a cell that ends in NUL, and notes what it shows. The header is for messages. */
tt_status tt_numeral_read(tt_notation *notation, tt_substring cell, tt_place place,
                          const char *header, double *value, tt_error *error);

/* Once every cell has been seen, fails if one is still ambiguous. If ambiguous marks turn out to
 * set thousands apart, this sets `grouping`, and the cells must be read again. */
tt_status tt_notation_resolve(tt_notation *notation, tt_error *error);

/* Whether points such as that of 1.200 were read as decimal marks with no cell to show that they
 * are. If so, writes a warning. */
bool tt_notation_assumes_points(const tt_notation *notation, tt_error *warning);

#endif
