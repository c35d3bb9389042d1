/* A draw from a few listed values. Their number varies, so they stay with the host, which turns the
 * sampler's shares into them. */
#ifndef TT_STUDY_DRAWS_DISCRETE_H
#define TT_STUDY_DRAWS_DISCRETE_H

#include "study/design.h"
#include "support/yaml.h"

/* From a value's mapping. The draw gets the mean and deviation as its parameters. */
tt_status tt_outcomes_read(const tt_node *mapping, tt_arena *arena, tt_value *value,
                           tt_error *error);

/* Turns shares into values, in place. */
void tt_outcomes_pick(const tt_value *value, size_t count, double *x);

#endif
