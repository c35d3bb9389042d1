#include "study/fields.h"

#include "expression/constant.h"
#include "study/design.h"
#include "support/lookalike.h"

#include <math.h>
#include <string.h>

bool tt_is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

bool tt_is_digits(const char *text)
{
    return *text && text[strspn(text, "0123456789")] == '\0';
}

void tt_offer_all(tt_suggestion *suggestion, const char *const *names)
{
    for (; *names; names++)
        tt_suggestion_offer(suggestion, *names);
}

const char *tt_key_hint(tt_suggestion *suggestion)
{
    const tt_lookalike *odd = tt_lookalike_in(suggestion->typed);
    if (odd) {
        snprintf(suggestion->hint, sizeof suggestion->hint, "it holds %s", odd->fault);
        return suggestion->hint;
    }
    if (strchr(suggestion->typed, ':'))
        return "put a space after the colon";
    if (tt_is_digits(suggestion->typed))
        return "write decimals with a point, not a comma";
    return tt_suggestion_hint(suggestion);
}

tt_status tt_check_key(const tt_node *entry, const char *what, const char *const *keys,
                       tt_error *error)
{
    if (tt_is_among(entry->key, keys))
        return TT_OK;
    tt_suggestion suggestion = {.typed = entry->key};
    tt_offer_all(&suggestion, keys);
    return tt_fail_at(error, entry->key_place, "unknown key '%s' in %s; %s", entry->key, what,
                      tt_key_hint(&suggestion));
}

tt_status tt_check_keys(const tt_node *mapping, const char *what, const char *const *keys,
                        tt_error *error)
{
    for (const tt_node *entry = mapping->first; entry; entry = entry->next)
        TT_TRY(tt_check_key(entry, what, keys, error));
    return TT_OK;
}

tt_status tt_require_key(const tt_node *mapping, const char *what, const char *key,
                         const tt_node **found, tt_error *error)
{
    *found = tt_node_find(mapping, key);
    return *found ? TT_OK : tt_fail_at(error, mapping->place, "%s needs '%s'", what, key);
}

tt_status tt_require_text(const tt_node *node, const char *what, const char *expected,
                          tt_error *error)
{
    static const char *const kinds[] = {
        [TT_NODE_EMPTY] = "empty",
        [TT_NODE_TEXT] = "empty",
        [TT_NODE_LIST] = "a list",
        [TT_NODE_MAPPING] = "a mapping",
    };
    if (node->kind == TT_NODE_TEXT && *node->text)
        return TT_OK;
    return tt_fail_at(error, node->place, "%s must be %s, but is %s", what, expected,
                      kinds[node->kind]);
}

size_t tt_dash_length(const char *text)
{
    const tt_lookalike *odd = tt_lookalike_at(text);
    return odd && odd->likeness == TT_LIKE_DASH ? strlen(odd->spelling) : *text == '-';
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
