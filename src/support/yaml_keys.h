/* Checking the keys and the shape of a YAML tree. `what` names the part in messages. */
#ifndef TT_SUPPORT_YAML_KEYS_H
#define TT_SUPPORT_YAML_KEYS_H

#include "support/suggest.h"
#include "support/yaml_node.h"

bool tt_is_digits(const char *text);

/* Lists of names end in NULL. */
bool tt_is_among(const char *name, const char *const *names);
void tt_offer_all(tt_suggestion *suggestion, const char *const *names);

/* Whether a key is there and has something after it. */
static inline bool tt_is_given(const tt_node *node)
{
    return node && node->kind != TT_NODE_EMPTY;
}

/* Where one item may stand for a list of one: its first item, and the item after another. */
static inline const tt_node *tt_first_item(const tt_node *items)
{
    return !items || items->kind == TT_NODE_TEXT ? items : items->first;
}

static inline const tt_node *tt_next_item(const tt_node *items, const tt_node *item)
{
    return item == items ? NULL : item->next;
}

/* A loop over them, or over the entries of a mapping. `items` may be NULL. */
#define TT_EACH_ITEM(item, items) \
    for (const tt_node *(item) = tt_first_item(items); item; (item) = tt_next_item(items, item))

/* tt_suggestion_hint, but knowing the slips that make YAML see a key where none was meant. */
const char *tt_key_hint(tt_suggestion *suggestion);

/* Each refuses a key that is not among `keys`. */
tt_status tt_check_key(const tt_node *entry, const char *what, const char *const *keys,
                       tt_error *error);
tt_status tt_check_keys(const tt_node *mapping, const char *what, const char *const *keys,
                        tt_error *error);

tt_status tt_require_key(const tt_node *mapping, const char *what, const char *key,
                         const tt_node **found, tt_error *error);

/* `expected` completes "WHAT must be". */
tt_status tt_require_text(const tt_node *node, const char *what, const char *expected,
                          tt_error *error);

#endif
