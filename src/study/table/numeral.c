#include "study/table/numeral.h"

#include "support/number.h"
#include "support/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    LONGEST_NUMERAL = 400 /* has room for the largest double with no exponent */
};

typedef struct numeral {
    char decimal;  /* '.', ',' or 0 */
    char grouping; /* '.', ',', '\'', ' ' or 0 */
    bool doubtful;
    size_t length;
    char plain[LONGEST_NUMERAL + 1]; /* as C writes it */
} numeral;

/* ---- One cell ---- */

static size_t count_digits(const char *text)
{
    size_t count = 0;
    while (tt_is_digit(text[count]))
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
    if (tt_skip_minus(text))
        number->plain[number->length++] = '-';
    else
        tt_skip(text, "+");
}

static bool is_mark(char c)
{
    return c == '.' || c == ',';
}

/* Moves past a separator that three digits follow, and answers its kind; 0 if there is none. */
static char skip_separator(const char **text)
{
    const char *after = *text;
    char kind = 0;
    if (is_mark(*after))
        kind = *after++;
    else if (tt_skip(&after, "'") || tt_skip(&after, "\u2019"))
        kind = '\'';
    else if (*after != '\t' && *after != '\n' && tt_skip_space(&after))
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
        number->doubtful = after[3] == '\0';
        if (!number->doubtful || kind != known_grouping)
            return;
    }
    number->grouping = kind;
    do {
        take_digits(number, &after);
        *text = after;
    } while (skip_separator(&after) == kind);
}

static bool scan(tt_span cell, char known_grouping, numeral *number)
{
    number->decimal = number->grouping = 0;
    number->doubtful = false;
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
    if (tt_skip(&text, "e") || tt_skip(&text, "E")) {
        number->plain[number->length++] = 'e';
        take_sign(number, &text);
        if (take_digits(number, &text) == 0)
            return false;
    }
    number->plain[number->length] = '\0';
    return digits > 0 && *text == '\0';
}

static bool read_not_finite(tt_span cell, double *value)
{
    const char *text = cell.start;
    const bool negative = tt_skip_minus(&text);
    if (!negative)
        tt_skip(&text, "+");
    const tt_span word = tt_span_of(text);
    if (tt_span_is_in_any_case(word, "nan"))
        *value = (double)NAN;
    else if (tt_span_is_in_any_case(word, "inf") || tt_span_is_in_any_case(word, "infinity"))
        *value = negative ? -HUGE_VAL : HUGE_VAL;
    else
        return false;
    return true;
}

bool tt_is_numeral(tt_span cell)
{
    numeral number;
    double value = 0;
    return scan(cell, 0, &number) || read_not_finite(cell, &value);
}

/* ---- The whole file ---- */

static void remember_first(tt_witness *witness, tt_span cell, tt_place place)
{
    if (witness->place.line > 0)
        return;
    size_t length = cell.length < sizeof witness->text ? cell.length : sizeof witness->text - 1;
    while (tt_continues_character(cell.start[length]))
        length--;
    *witness = (tt_witness){.place = place};
    memcpy(witness->text, cell.start, length);
}

/* The decimal mark that a number has, or that its separators leave for it; 0 for neither. */
static char mark_shown(const numeral *number)
{
    if (!is_mark(number->grouping))
        return number->decimal;
    return number->grouping == ',' ? '.' : ',';
}

static const char *mark_name(char mark)
{
    return mark == ',' ? "comma" : "point";
}

static tt_status observe(tt_notation *notation, const numeral *number, tt_span cell, tt_place place,
                         const char *header, tt_error *error)
{
    if (number->doubtful) {
        remember_first(strchr(cell.start, ',') ? &notation->doubtful_comma
                                               : &notation->doubtful_point,
                       cell, place);
        return TT_OK;
    }
    const char mark = mark_shown(number);
    if (!mark)
        return TT_OK;
    if (notation->decimal && mark != notation->decimal)
        return tt_fail_at(error, place,
                          "'%s' under '%s' is written for a decimal %s, but '%s' on line %" PRIu64
                          " for a decimal %s; use one mark throughout",
                          cell.start, header, mark_name(mark), notation->decimal_shown.text,
                          notation->decimal_shown.place.line, mark_name(notation->decimal));
    notation->decimal = mark;
    notation->points_group |= number->grouping == '.';
    remember_first(&notation->decimal_shown, cell, place);
    return TT_OK;
}

tt_status tt_numeral_read(tt_notation *notation, tt_span cell, tt_place place, const char *header,
                          double *value, tt_error *error)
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

static tt_status fail_in_doubt(const tt_witness *cell, char mark, tt_error *error)
{
    const int whole = (int)strcspn(cell->text, ".,");
    const char *rest = cell->text + whole + 1;
    return tt_fail_at(error, cell->place,
                      "'%s' is ambiguous, since %s; write %.*s%s if it marks thousands, or "
                      "%.*s,%s0 if decimals",
                      cell->text,
                      mark == ',' ? "no cell shows what a comma means in this file"
                                  : "it has a point and this file has decimal commas",
                      whole, cell->text, rest, whole, cell->text, rest);
}

tt_status tt_notation_settle(tt_notation *notation, tt_error *error)
{
    if (notation->doubtful_comma.place.line > 0 && notation->decimal != ',') {
        if (!notation->decimal)
            return fail_in_doubt(&notation->doubtful_comma, ',', error);
        notation->grouping = ',';
    }
    /* People who write decimal commas also paste in numbers with points, so it takes a cell such as
     * 1.234,5 to show that 1.234 is over a thousand. */
    if (notation->doubtful_point.place.line > 0 && notation->decimal == ',') {
        if (!notation->points_group)
            return fail_in_doubt(&notation->doubtful_point, '.', error);
        notation->grouping = '.';
    }
    return TT_OK;
}
