/* A study as it was given: a YAML tree with the settings applied, and any arrays. */
#ifndef TT_STUDY_STUDY_H
#define TT_STUDY_STUDY_H

#include "support/yaml.h"

typedef struct tt_array {
    const char *name;
    tt_place place;
    double *values;
    size_t count;
    struct tt_array *next;
} tt_array;

struct tt_study {
    const char *file;   /* the same pointer as in the places of the nodes read from it */
    const char *folder; /* of the file: "", or ending in a slash */
    tt_node *root;      /* a mapping */
    tt_array *arrays;   /* in the order given */
    tt_arena arena;
};

/* The keys at the top of a study, ending in NULL. */
extern const char *const tt_study_keys[];

enum {
    TT_FIRST_STUDY_KEYS = 17 /* of those, which the first release had */
};

/* A path in a study file starts from that file, and one in a setting from the working directory.
 * NULL if memory runs out. */
const char *tt_study_path(const tt_study *study, const tt_node *path, tt_arena *arena);

/* The same for a path in a model, which may be in a file of its own. Then `study` may be NULL. */
const char *tt_model_path(const tt_study *study, const tt_node *path, tt_arena *arena);

tt_status tt_study_read(const tt_yaml_source *source, tt_study **study, tt_error *error);

#endif
