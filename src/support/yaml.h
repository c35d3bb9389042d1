/* YAML as study and model files use it: one document of text, lists and mappings, as a tree that
 * remembers where everything was written. */
#ifndef TT_SUPPORT_YAML_H
#define TT_SUPPORT_YAML_H

#include "support/arena.h"
#include "support/text.h"
#include "support/yaml_node.h"

enum {
    TT_YAML_MOST_BYTES = 1 << 20,
    TT_YAML_MOST_NESTING = 32
};

/* The tree lives in the arena. A source with no document gives an empty node. */
tt_status tt_yaml_parse(const tt_yaml_source *source, tt_arena *arena, tt_node **root,
                        tt_error *error);

/* `path` must outlive the tree. */
tt_status tt_yaml_load(const char *path, tt_arena *arena, tt_node **root, tt_error *error);

/* Adds UTF-8 text, quoted so that it reads back as that same text. */
void tt_yaml_quote(tt_text *yaml, const char *text);

/* The same, but with no quotes round a plain word. */
void tt_yaml_add_key(tt_text *yaml, const char *key);

/* Adds a line: `start`, and then the node's text in quotes. Adds nothing for NULL. */
void tt_yaml_add_line(const char *start, const tt_node *node, tt_text *yaml);

/* An entry of a mapping, with all that is under it. Accepts NULL. No list may hold another. */
void tt_yaml_add_tree(int indent, const tt_node *node, tt_text *yaml);

#endif
