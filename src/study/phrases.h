/* A model's phrases, to and from YAML. */
#ifndef TT_STUDY_PHRASES_H
#define TT_STUDY_PHRASES_H

#include "expression/phrase.h"
#include "support/yaml.h"

/* A study may be freed before its design, so all that a model takes from a node is copied. */
typedef struct tt_keeper {
    tt_arena *arena;
    const char *file, *kept_file; /* of the last place that was kept, and its copy */
    bool out_of_memory;
} tt_keeper;

const char *tt_keep(tt_keeper *keeper, const char *text);
tt_place tt_keep_place(tt_keeper *keeper, tt_place place);

/* The node's text as an expression, with no name. */
tt_phrase tt_keep_text(tt_keeper *keeper, const tt_node *node);

/* The same for the expression under a key. The phrase is left alone if there is no such key. */
tt_status tt_keep_expression(tt_keeper *keeper, const tt_node *mapping, const char *key,
                             tt_phrase *phrase, tt_error *error);

/* Adds a line: `start`, and then the text in quotes. Adds nothing if the text is NULL. */
void tt_write_phrase(const char *start, const char *text, tt_text *yaml);

#endif
