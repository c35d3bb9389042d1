/* Checking a study's derivatives against finite differences of its own results. */
#ifndef TT_TESTS_TANGENTS_DIFFERENCES_H
#define TT_TESTS_TANGENTS_DIFFERENCES_H

#include "running.h"

typedef struct nominal {
    const char *name;
    double value;
} nominal;

typedef struct differencing {
    const char *study;     /* lines of YAML, without `derivatives` */
    const char *const *of; /* ending in NULL */
    const nominal *by;     /* the same */
    double tolerance;      /* relative, or absolute below 1 */
    double perturbation;   /* 1e-4 unless it is given */
    bool compares_bits;    /* of the other columns, with a run that has no derivatives */
} differencing;

void check_differences(differencing d);

#endif
