#include "support/yaml_node.h"

#include "support/lookalike.h"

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
