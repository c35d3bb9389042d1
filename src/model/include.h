/* A model's `include`: the names that it takes from shipped definitions and from other files. */
#ifndef TT_MODEL_INCLUDE_H
#define TT_MODEL_INCLUDE_H

#include "support/arena.h"
#include "support/yaml_node.h"

typedef struct tt_included {
    const char *identity; /* the same by whatever path the file is reached */
    const tt_node *file;
} tt_included;

/* The build writes this, from models/include. Each is known by its name, and the last has none. */
extern const tt_included tt_shipped_definitions[];

/* Whether it is a built-in model too. No kernel of such a model is built ahead of time, since most
 * studies change it, and a result stores it as it does a user's. */
bool tt_is_whole_model(const tt_included *shipped);

/* Opens the file that an item of `include` names. */
typedef struct tt_file_opener {
    tt_status (*open)(void *context, const tt_node *item, tt_included *found, tt_error *error);
    void *context;
} tt_file_opener;

/* No built-in model or shipped definition has either mark in its name. */
bool tt_is_path(const char *name);

/* Gives a file that has no `include`, with the included entries among its own. That is what a
 * result stores, so a replay opens nothing, and outlives any change to what was included. With no
 * opener, only shipped definitions can be included. */
tt_status tt_include(const tt_node *file, const tt_file_opener *opener, tt_arena *arena,
                     const tt_node **whole, tt_error *error);

#endif
