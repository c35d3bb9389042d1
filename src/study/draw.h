/* Values drawn at random. A draw is a function of the seed, the sample's number and the value's
 * name, so any member's inputs can be had without those of the members before it. */
#ifndef TT_STUDY_DRAW_H
#define TT_STUDY_DRAW_H

#include "study/distribution.h"
#include "support/yaml.h"

/* From a value's mapping, which has the distribution's name among its keys. */
tt_status tt_draw_read(const tt_node *value, const tt_distribution *distribution, tt_draw *draw,
                       tt_error *error);

/* These two are part of what a seed means: changing either would change every study's members. */
uint64_t tt_draw_stream(const char *name);
double tt_draw_share(uint64_t seed, uint64_t sample, uint64_t stream);

#endif
