/* A model's description: the one table that drives parsing, help and columns. */
#ifndef TT_MODEL_MODEL_H
#define TT_MODEL_MODEL_H

#include "expression/phrase.h"

#include <stdbool.h>

/* The values that an input can have, besides being finite. */
typedef enum tt_range {
    TT_ANY_VALUE,
    TT_POSITIVE,
    TT_NOT_NEGATIVE
} tt_range;

typedef struct tt_label {
    const char *name;
    const char *unit; /* "1" for a pure number, "" if unknown */
    const char *meaning;
} tt_label;

typedef struct tt_input {
    tt_label label;
    double default_value;
    tt_range range;
} tt_input;

typedef struct tt_method {
    const char *name;
    const char *alias; /* or NULL */
    const char *meaning;
    int order;
    bool for_comparison;   /* not variational: only `converge` offers it */
    bool ignores_velocity; /* and so serves only where no load depends on it */
    const char *remedy;    /* for members that are unresolved */
    const struct tt_kernel *kernel;
    double cost; /* of a step, in nanoseconds on one AVX2 core; fixed, so that no plan depends on
                    timing */
} tt_method;

/* How a model's state holds an attitude. If it does, those are its first quantities. */
typedef enum tt_attitude {
    TT_NO_ATTITUDE,
    TT_EULER_ANGLES,
    TT_QUATERNION
} tt_attitude;

typedef struct tt_model {
    const char *name;
    const char *meaning;
    const char *conventions;
    const tt_input *inputs; /* parameters and start values, in the kernel's order */
    size_t input_count;
    const tt_label *quantities; /* the state, then energy, then the observables */
    size_t quantity_count;
    size_t state_count;
    tt_attitude attitude;
    const tt_method *methods; /* the first is the default */
    size_t method_count;
    const struct tt_lagrangian *lagrangian; /* as it was written */
    tt_phrases definitions;                 /* which a study's expressions may use too */
} tt_model;

/* The built-in models that are not files, ending in NULL. */
extern const tt_model *const tt_models[];

/* Fails with the nearest name if there is none such. */
tt_status tt_model_find_method(const tt_model *model, const char *name, tt_place place,
                               const tt_method **method, tt_error *error);

#endif
