/* Reading the numbers of a study from their nodes. `what` names the part in messages. */
#ifndef TT_STUDY_FIELDS_H
#define TT_STUDY_FIELDS_H

#include "support/yaml.h"
#include "support/yaml_node.h"

/* The bytes of the hyphen, minus or dash that the text begins with, or 0. */
size_t tt_dash_length(const char *text);

/* A finite number, or a constant expression. */
tt_status tt_read_number(const tt_node *node, const char *what, double *number, tt_error *error);

/* A whole number, exactly. */
tt_status tt_read_whole(const tt_node *node, const char *what, uint64_t *whole, tt_error *error);

/* A whole number from 1 to TT_MOST_MEMBERS. */
tt_status tt_read_count(const tt_node *node, const char *what, uint64_t *count, tt_error *error);

#endif
