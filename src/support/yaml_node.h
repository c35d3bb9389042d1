/* The tree that YAML is read into, and where it is read from. */
#ifndef TT_SUPPORT_YAML_NODE_H
#define TT_SUPPORT_YAML_NODE_H

#include "support/error.h"

#include <stdbool.h>

typedef enum tt_node_kind {
    TT_NODE_EMPTY, /* nothing, ~ or null */
    TT_NODE_TEXT,
    TT_NODE_LIST,
    TT_NODE_MAPPING
} tt_node_kind;

typedef struct tt_node {
    tt_node_kind kind;
    tt_place place;   /* of the first character, inside any quotes */
    const char *text; /* "" for a list or a mapping */
    /* The text for reading as an expression: spaced as in the file, so that counting its lines and
     * columns from its place gives the file's. Where they would not, the place has no column. */
    const char *expression;
    tt_place expression_place;
    const char *key; /* NULL unless the node is in a mapping */
    tt_place key_place;
    struct tt_node *first; /* child, in the order written */
    struct tt_node *next;  /* sibling */
} tt_node;

typedef struct tt_yaml_source {
    const char *name; /* for places; must outlive the tree */
    const char *bytes;
    size_t length;
    bool fragment;  /* a few words, whose places need no line or column */
    bool unlimited; /* written by us, and so perhaps longer than what it was read from */
} tt_yaml_source;

/* Whether text with no quotes stands for an empty node. */
bool tt_yaml_is_null(const char *text);

size_t tt_node_count(const tt_node *parent);

/* NULL if there is no such key, or if `mapping` is NULL or not a mapping. */
tt_node *tt_node_find(const tt_node *mapping, const char *key);

#endif
