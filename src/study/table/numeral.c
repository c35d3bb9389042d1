#include "study/table/numeral.h"

#include "support/number.h"
#include "support/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    LONGEST_NUMERAL = 400 /* has room for the largest double with no exponent */
};

typedef struct numeral {
    char decimal;  /* '.', ',' or 0 */
    char grouping; /* '.', ',', '\'', ' ' or 0 */
    bool ambiguous;
    size_t length;
    char plain[LONGEST_NUMERAL + 1]; /* as C writes it */
} numeral;

/* ---- One cell ---- */

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (isdigit((unsigned char)text[count]))
        count++;
    return count;
}

static size_t take_digits(numeral *number, const char **text)
{
    const size_t count = count_digits(*text);
    memcpy(number->plain + number->length, *text, count);
    number->length += count;
    *text += count;
    return count;
}

static void take_sign(numeral *number, const char **text)
{
    if (tt_consume_like(text, "-"))
        number->plain[number->length++] = '-';
    else
        tt_consume(text, "+");
}

static bool is_mark(char c)
{
    return c == '.' || c == ',';
}

/* Moves past a separator that three digits follow, and returns its kind; 0 if there is none. */
static char skip_separator(const char **text)
{
    const char *after = *text;
    char kind = 0;
    if (is_mark(*after))
        kind = *after++;
    else if (tt_consume_like(&after, "'"))
        kind = '\'';
    else if (*after != '\t' && *after != '\n' && tt_consume_space(&after))
        kind = ' ';
    if (!kind || count_digits(after) != 3)
        return 0;
    *text = after;
    return kind;
}

/* The groups of three that follow a number's first one to three digits. */
static void take_groups(numeral *number, const char **text, char known_grouping)
{
    const char *after = *text;
    const char kind = skip_separator(&after);
    if (!kind)
        return;
    if (is_mark(kind) && !is_mark(after[3])) {
        number->ambiguous = after[3] == '\0';
        if (!number->ambiguous || kind != known_grouping)
            return;
    }
    number->grouping = kind;
    do {
        take_digits(number, &after);
        *text = after;
    } while (skip_separator(&after) == kind);
}

static bool scan(tt_substring cell, char known_grouping, numeral *number)
{
    number->decimal = number->grouping = 0;
    number->ambiguous = false;
    number->length = 0;
    if (cell.length > LONGEST_NUMERAL)
        return false;
    const char *text = cell.start;
    take_sign(number, &text);
    const bool leading_zero = *text == '0';
    size_t digits = take_digits(number, &text);
    if (digits >= 1 && digits <= 3 && !leading_zero)
        take_groups(number, &text, known_grouping);
    if (is_mark(*text) && *text != number->grouping) {
        number->decimal = *text++;
        number->plain[number->length++] = '.';
        digits += take_digits(number, &text);
    }
    if (tt_consume(&text, "e") || tt_consume(&text, "E")) {
        number->plain[number->length++] = 'e';
        take_sign(number, &text);
        if (take_digits(number, &text) == 0)
            return false;
    }
    number->plain[number->length] = '\0';
    return digits > 0 && *text == '\0';
}

static bool read_not_finite(tt_substring cell, double *value)
{
    const char *text = cell.start;
    const bool negative = tt_consume_like(&text, "-");
    if (!negative)
        tt_consume(&text, "+");
    const tt_substring word = tt_substring_of(text);
    if (tt_equals_in_any_case(word, "nan"))
        *value = (double)NAN;
    else if (tt_equals_in_any_case(word, "inf") || tt_equals_in_any_case(word, "infinity"))
        *value = negative ? -HUGE_VAL : HUGE_VAL;
    else
        return false;
    return true;
}

bool tt_is_numeral(tt_substring cell)
{
    numeral number;
    double value = 0;
    return scan(cell, 0, &number) || read_not_finite(cell, &value);
}

/* ---- The whole file ---- */

static char other_mark(char mark)
{
    return mark == ',' ? '.' : ',';
}

tt_notation tt_notation_start(char decimal)
{
    return decimal ? (tt_notation){.grouping = other_mark(decimal), .decimal = decimal}
                   : (tt_notation){0};
}

static void remember_first(tt_cited_cell *cited, tt_substring cell, tt_place place)
{
    if (cited->place.line > 0)
        return;
    size_t length = cell.length < sizeof cited->text ? cell.length : sizeof cited->text - 1;
    while (tt_continues_character(cell.start[length]))
        length--;
    *cited = (tt_cited_cell){.place = place};
    memcpy(cited->text, cell.start, length);
}

/* The decimal mark that a number has, or that its separators leave for it; 0 for neither. */
static char mark_shown(const numeral *number)
{
    if (!is_mark(number->grouping))
        return number->decimal;
    return other_mark(number->grouping);
}

static const char *mark_name(char mark)
{
    return mark == ',' ? "comma" : "point";
}

static tt_status fail_other_mark(const tt_notation *notation, tt_substring cell, tt_place place,
                                 const char *header, tt_error *error)
{
    const char *written = mark_name(other_mark(notation->decimal));
    const tt_cited_cell *shown = &notation->decimal_shown;
    if (shown->place.line == 0)
        return tt_fail_at(error, place,
                          "'%s' under '%s' is written for a decimal %s, but the study has "
                          "`decimal: \"%c\"`",
                          cell.start, header, written, notation->decimal);
    return tt_fail_at(error, place,
                      "'%s' under '%s' is written for a decimal %s, but '%s' on line %" PRIu64
                      " for a decimal %s; use one mark throughout",
                      cell.start, header, written, shown->text, shown->place.line,
                      mark_name(notation->decimal));
}

static tt_status observe(tt_notation *notation, const numeral *number, tt_substring cell,
                         tt_place place, const char *header, tt_error *error)
{
    if (number->ambiguous) {
        remember_first(strchr(cell.start, ',') ? &notation->ambiguous_comma
                                               : &notation->ambiguous_point,
                       cell, place);
        return TT_OK;
    }
    const char mark = mark_shown(number);
    if (!mark)
        return TT_OK;
    if (!notation->decimal) {
        notation->decimal = mark;
        remember_first(&notation->decimal_shown, cell, place);
    }
    if (mark != notation->decimal)
        return fail_other_mark(notation, cell, place, header, error);
    notation->points_group |= number->grouping == '.';
    return TT_OK;
}

tt_status tt_numeral_read(tt_notation *notation, tt_substring cell, tt_place place,
                          const char *header, double *value, tt_error *error)
{
    numeral number;
    if (!scan(cell, notation->grouping, &number)) {
        if (read_not_finite(cell, value))
            return TT_OK;
        return tt_fail_at(error, place,
                          "'%s' under '%s' is not a number; write one as in -1.5e3, with any "
                          "unit in the header",
                          cell.start, header);
    }
    tt_number_read(number.plain, value);
    if (isinf(*value))
        return tt_fail_at(error, place, "'%s' under '%s' is too large", cell.start, header);
    return observe(notation, &number, cell, place, header, error);
}

/* Says why the cell is ambiguous, and which value of the key gives each reading. */
static tt_status fail_ambiguous(const tt_notation *notation, const tt_cited_cell *cell,
                                const char *reason, tt_error *error)
{
    const int whole = (int)strcspn(cell->text, ".,");
    const char mark = cell->text[whole];
    const char *rest = cell->text + whole + 1;
    return tt_fail_at(error, cell->place,
                      "'%s' %s; in the %s{file: ..., decimal: \"%c\"}` reads it as "
                      "%.*s%s, and `decimal: \"%c\"` as %.*s.%s",
                      cell->text, reason,
                      notation->of_curve ? "curve, `" : "study, `table: ", other_mark(mark), whole,
                      cell->text, rest, mark, whole, cell->text, rest);
}

tt_status tt_notation_resolve(tt_notation *notation, tt_error *error)
{
    if (notation->ambiguous_comma.place.line > 0 && notation->decimal != ',') {
        if (!notation->decimal)
            return fail_ambiguous(
                notation, &notation->ambiguous_comma,
                "is ambiguous, since no cell shows what a comma means in this file", error);
        notation->grouping = ',';
    }
    /* People who write decimal commas also paste in numbers with points, so it takes a cell such as
     * 1.234,5 to show that 1.234 is over a thousand. */
    if (notation->ambiguous_point.place.line > 0 && notation->decimal == ',') {
        if (!notation->points_group)
            return fail_ambiguous(
                notation, &notation->ambiguous_point,
                "is ambiguous, since it has a point and this file has decimal commas", error);
        notation->grouping = '.';
    }
    return TT_OK;
}

bool tt_notation_assumes_points(const tt_notation *notation, tt_error *warning)
{
    if (notation->decimal || notation->ambiguous_point.place.line == 0)
        return false;
    fail_ambiguous(notation, &notation->ambiguous_point,
                   "was read with a decimal point, but where commas do not separate the cells a "
                   "point may mark thousands",
                   warning);
    return true;
}
