/* What a rigid body's model file has in place of coordinates, a Lagrangian and forces. */
#ifndef TT_MODEL_BODY_BODY_H
#define TT_MODEL_BODY_BODY_H

#include "expression/phrase.h"

#include <stdbool.h>

/* A phrase that was left out has no text. */
typedef struct tt_load {
    tt_phrase force, at, torque;
} tt_load;

typedef struct tt_body {
    bool free;           /* or else on a pivot */
    tt_phrase mass;      /* may be left out on a pivot */
    tt_phrases inertia;  /* 3 moments, or 9 entries by rows */
    tt_phrases rotation; /* of the world: none, or 3 */
    tt_phrase potential;
    const tt_load *loads;
    size_t load_count;
} tt_body;

#endif
