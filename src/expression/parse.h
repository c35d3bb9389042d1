/* Reading an expression's text. Names mean nothing yet. */
#ifndef TT_EXPRESSION_PARSE_H
#define TT_EXPRESSION_PARSE_H

#include "expression/operation.h"
#include "support/arena.h"

#include <stdbool.h>

typedef enum tt_term_kind {
    TT_TERM_NUMBER,
    TT_TERM_NAME,
    TT_TERM_OPERATOR,
    TT_TERM_CALL
} tt_term_kind;

typedef struct tt_term {
    tt_term_kind kind;
    double number;
    const char *name; /* of a name or a call; a' reads as a_dot */
    tt_operation operation;
    size_t operands; /* of an operator or a call */
    tt_place place;
    const struct tt_term *next;
} tt_term;

/* Terms in postfix order, so that a sum of any length can be walked without recursion. */
typedef struct tt_syntax {
    const tt_term *first;
    size_t count;
} tt_syntax;

bool tt_is_name(const char *text);

/* `place` is that of the text's first character. */
tt_status tt_parse(const char *text, tt_place place, tt_arena *arena, tt_syntax *syntax,
                   tt_error *error);

#endif
