#include "study/fields.h"

#include "expression/scope.h"
#include "study/design.h"
#include "support/lookalike.h"

#include <math.h>
#include <string.h>

size_t tt_dash_length(const char *text)
{
    const tt_lookalike *odd = tt_lookalike_at(text);
    return odd && *odd->replacement == '-' ? strlen(odd->spelling) : *text == '-';
}

/* YAML joins the lines of a mistyped list, which would then be subtracted from one another. */
static bool is_meant_as_a_list(const char *text)
{
    const char *line = strchr(text, '\n');
    return line && tt_dash_length(text) > 0 && tt_dash_length(line + strspn(line, " \t\r\n")) > 0;
}

tt_status tt_read_number(const tt_node *node, const char *what, double *number, tt_error *error)
{
    TT_TRY(tt_require_text(node, what, "a number", error));
    if (is_meant_as_a_list(node->expression))
        return tt_fail_at(error, node->expression_place,
                          "each item of a list begins with a plain '-' and a space; for one "
                          "number, put these lines in brackets");
    return tt_expression_constant(node->expression, node->expression_place, number, error);
}

/* In much of the world 10.000 is ten thousand. */
static bool may_mark_thousands(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return digits > 0 && digits <= 3 && *text != '0' && strcmp(text + digits, ".000") == 0;
}

/* Plain digits never pass through a double. Anything else does, and past 2^53 may have been rounded
 * on the way: then `exact` is false, as it is for digits that overflow. */
static tt_status read_large(const tt_node *node, const char *what, uint64_t *whole, bool *exact,
                            tt_error *error)
{
    TT_TRY(tt_require_text(node, what, "a whole number", error));
    *whole = 0;
    *exact = true;
    if (tt_is_digits(node->text)) {
        for (const char *c = node->text; *c && *exact; c++) {
            const uint64_t digit = (uint64_t)(*c - '0');
            *exact = *whole <= (UINT64_MAX - digit) / 10;
            *whole = 10 * *whole + digit;
        }
        return TT_OK;
    }
    if (may_mark_thousands(node->text))
        return tt_fail_at(error, node->place,
                          "%s is ambiguous, since its point may mark thousands; write only digits",
                          node->text);
    double number = 0;
    TT_TRY(tt_read_number(node, what, &number, error));
    if (number < 0 || number != floor(number))
        return tt_fail_at(error, node->place, "%s must be a whole number, not negative, but is %s",
                          what, node->text);
    *exact = number < 0x1p53;
    *whole = *exact ? (uint64_t)number : 0;
    return TT_OK;
}

tt_status tt_read_whole(const tt_node *node, const char *what, uint64_t *whole, tt_error *error)
{
    bool exact = false;
    TT_TRY(read_large(node, what, whole, &exact, error));
    if (!exact)
        return tt_fail_at(error, node->place,
                          "%s must be below 2^64, and in plain digits from 2^53 up", what);
    return TT_OK;
}

tt_status tt_read_count(const tt_node *node, const char *what, uint64_t *count, tt_error *error)
{
    bool exact = false;
    TT_TRY(read_large(node, what, count, &exact, error));
    if (!exact || *count > TT_MOST_MEMBERS)
        return tt_fail_at(error, node->place, "%s is beyond the limit of 2^40 members", what);
    if (*count == 0)
        return tt_fail_at(error, node->place, "%s must be at least 1", what);
    return TT_OK;
}
