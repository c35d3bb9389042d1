/* What the benchmark runs: a kernel of each kind, and members for it. */
#ifndef TT_BENCH_CASES_H
#define TT_BENCH_CASES_H

#include "host/kernel.h"
#include "model/lagrangian/lagrangian.h"

/* An input, and the interval that the members fill. The others keep their defaults. */
typedef struct tt_spread_input {
    const char *input;
    double low, high;
} tt_spread_input;

/* Its motion neither dies away nor runs wild, so a step is the same work however long it runs. */
typedef struct tt_case {
    const tt_lagrangian *model; /* NULL for a kernel with no inputs */
    const char *method;
    const tt_kernel *kernel;
    double step;
    const tt_spread_input *spreads;     /* ending in one with no input */
    const char *greatest, *mean, *stop; /* two records and a stop; or all NULL */
} tt_case;

extern const tt_case tt_peak_case;
extern const tt_case tt_cases[];
extern const size_t tt_case_count;

/* The floating-point work in one member's step of a case. */
typedef struct tt_count {
    double flops;      /* with an FMA as two */
    double operations; /* with an FMA as one, and with comparisons */
} tt_count;

/* In the order of the cases. */
extern const tt_count tt_counts[][TT_PRECISIONS];
extern const size_t tt_counted_cases;

#endif
