/* The distributions that values are drawn from. */
#ifndef TT_STUDY_DISTRIBUTION_H
#define TT_STUDY_DISTRIBUTION_H

#include "study/design.h"

typedef struct tt_distribution {
    const char *name;
    const char *form; /* of its parameters, for messages */
    size_t parameter_count;
    const char *captions[3]; /* each parameter's introduction, for people */
    bool takes_bounds;
    /* Checks the parameters and derives the rest of the draw. Answers what is wrong, or NULL. */
    const char *(*prepare)(tt_draw *draw);
    double (*inverse)(const tt_draw *draw, double share);
} tt_distribution;

/* Ends in one with no name. */
extern const tt_distribution tt_distributions[];

/* Those that are part of the study format, but that this version lacks; ending in NULL. */
extern const char *const tt_unsupported_distributions[];

#endif
