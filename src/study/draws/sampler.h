/* From samples' numbers to their draws: a sampler's shares, the copula, then each distribution. */
#ifndef TT_STUDY_DRAWS_SAMPLER_H
#define TT_STUDY_DRAWS_SAMPLER_H

#include "study/design.h"

typedef enum tt_draw_set {
    TT_OWN_VALUES,
    TT_OTHER_VALUES, /* as for tt_design_other_inputs */
    TT_OWN_SHARES    /* how much of its distribution lies below each of the members' values */
} tt_draw_set;

/* Fills columns[input][from .. from + count) for each drawn input, for the samples from `first`. */
void tt_sampler_fill(const tt_design *design, tt_draw_set set, uint64_t first, size_t count,
                     double *const *columns, size_t from);

#endif
