/* A Latin hypercube that is never stored: each sample's stratum comes from a keyed permutation. */
#ifndef TT_STUDY_DRAWS_HYPERCUBE_H
#define TT_STUDY_DRAWS_HYPERCUBE_H

#include <stddef.h>
#include <stdint.h>

/* Moves the random shares of `count` samples from `first`, each into its own stratum. */
void tt_hypercube_stratify(uint64_t key, uint64_t samples, uint64_t first, size_t count,
                           double *shares);

#endif
