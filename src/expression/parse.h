/* Reading an expression's text. Names mean nothing yet, except that the user's own hide units. */
#ifndef TT_EXPRESSION_PARSE_H
#define TT_EXPRESSION_PARSE_H

#include "expression/operation.h"
#include "expression/unit.h"
#include "support/arena.h"

#include <stdbool.h>

typedef enum tt_term_kind {
    TT_TERM_NUMBER,
    TT_TERM_NAME,
    TT_TERM_OPERATOR,
    TT_TERM_CALL,
    TT_TERM_INDEXED, /* a name whose operand is its index, as in q[i] */
    TT_TERM_SUM,     /* a call whose arguments are kept apart, since the first is read many times */
    TT_TERM_WITH,    /* its one argument, in which `name` is an index that stands for `number` */
    TT_TERM_UNIT     /* its operand, converted to SI */
} tt_term_kind;

typedef struct tt_term {
    tt_term_kind kind;
    double number;
    const char *name;   /* of a name or a call; a' reads as a_dot */
    const char *ending; /* what follows an index, such as _dot */
    const struct tt_syntax *arguments;
    tt_unit_factor factor;
    tt_operation operation;
    size_t operands; /* of an operator or a call */
    tt_place place;
    const struct tt_term *next, *next_name;
} tt_term;

/* Terms in postfix order, so that a sum of any length can be walked without recursion. */
typedef struct tt_syntax {
    const tt_term *first;
    size_t count;
    const struct tt_syntax *next; /* argument */
    const tt_term *names; /* of a whole text: all its names, plain or indexed, even within sums */
} tt_syntax;

bool tt_is_name(const char *text);

/* A text may end in this, a name, " = " and digits, and then has that name as an index. So an entry
 * with a range stands for several whose faults keep their columns. */
#define TT_INDEX_CLAUSE ", for "

/* `place` is that of the text's first character. */
tt_status tt_parse(const char *text, tt_place place, tt_arena *arena, tt_syntax *syntax,
                   tt_error *error);

/* The same where a user has some names. */
tt_status tt_parse_among(const char *text, tt_place place, tt_own_names names, tt_arena *arena,
                         tt_syntax *syntax, tt_error *error);

#endif
