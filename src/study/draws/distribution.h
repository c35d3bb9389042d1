/* The distributions that values are drawn from. */
#ifndef TT_STUDY_DRAWS_DISTRIBUTION_H
#define TT_STUDY_DRAWS_DISTRIBUTION_H

#include "study/design.h"

typedef enum tt_family {
    TT_UNIFORM,
    TT_NORMAL,
    TT_LOGNORMAL,
    TT_TRIANGULAR,
    TT_RAYLEIGH,
    TT_EXPONENTIAL,
    TT_TILT
} tt_family;

typedef struct tt_distribution {
    tt_family family;
    const char *name;
    const char *form; /* of its parameters, for messages */
    size_t parameter_count;
    const char *captions[3]; /* each parameter's introduction, for people */
    /* Checks the parameters and derives the rest of the draw. Answers what is wrong, or NULL. */
    const char *(*prepare)(tt_draw *draw);
} tt_distribution;

/* Those that a study may name, by family; ends in one with no name. */
extern const tt_distribution tt_distributions[];

/* Of the angle between a fixed direction and one drawn evenly from all. */
extern const tt_distribution tt_tilt;

#endif
