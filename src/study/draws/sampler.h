/* A design's draws, made on the host. */
#ifndef TT_STUDY_DRAWS_SAMPLER_H
#define TT_STUDY_DRAWS_SAMPLER_H

#include "study/design.h"

tt_sampling tt_sampling_of(const tt_design *design);

/* Fills inputs[input][from .. from + count) for each drawn input, for the samples from `first`. */
void tt_sampler_fill(const tt_design *design, tt_draw_set set, uint64_t first, size_t count,
                     double *const *inputs, size_t from);

#endif
