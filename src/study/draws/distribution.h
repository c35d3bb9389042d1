/* The distributions that values are drawn from. */
#ifndef TT_STUDY_DRAWS_DISTRIBUTION_H
#define TT_STUDY_DRAWS_DISTRIBUTION_H

#include "study/design.h"
#include "support/yaml.h"

typedef struct tt_distribution {
    tt_family family;
    const char *name;
    const char *form; /* of its parameters, for messages */
    size_t parameter_count;
    const char *captions[3]; /* each parameter's introduction, for people */
    /* Checks the parameters and derives the rest of the draw. Returns what is wrong, or NULL. */
    const char *(*prepare)(tt_draw *draw);
} tt_distribution;

/* Those that a study may name, by family; ends in one with no name. */
extern const tt_distribution tt_distributions[];

const tt_distribution *tt_distribution_of(const tt_draw *draw);

uint64_t tt_draw_stream(const char *name);

/* A drawn value as a study writes it. */

/* From a value's mapping, which has the distribution's name among its keys. */
tt_status tt_draw_read(const tt_node *value, const tt_distribution *distribution, tt_draw *draw,
                       tt_error *error);

#endif
