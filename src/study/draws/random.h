/* Random numbers by counter, so that any sample's can be had without those before it. All of this
 * is part of what a seed means: a change would change every study's members. */
#ifndef TT_STUDY_DRAWS_RANDOM_H
#define TT_STUDY_DRAWS_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A counter is a sample's number, which is below 2^40, or else has these bits to set it apart. */
#define TT_COUNTER_OTHER ((uint64_t)1 << 63) /* for the second set of draws */
#define TT_COUNTER_KEY ((uint64_t)1 << 62)   /* for the key of a permutation or scramble */

uint64_t tt_draw_stream(const char *name);
uint64_t tt_draw_word(uint64_t seed, uint64_t counter, uint64_t stream);

/* Strictly between 0 and 1. */
double tt_draw_share(uint64_t seed, uint64_t counter, uint64_t stream);

/* The same for `count` counters from `first`. */
void tt_random_shares(uint64_t seed, uint64_t first, uint64_t stream, bool avx2, size_t count,
                      double *shares);

#endif
