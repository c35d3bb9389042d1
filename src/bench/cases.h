/* What the benchmark runs: a kernel of each kind, and members for it. */
#ifndef TT_BENCH_CASES_H
#define TT_BENCH_CASES_H

#include "host/kernel.h"
#include "support/error.h"

/* An input, and the interval that the members fill. The others keep their defaults. */
typedef struct tt_input_interval {
    const char *input;
    double low, high;
} tt_input_interval;

/* Its motion neither dies away nor runs wild, so a step is the same work however long it runs. */
typedef struct tt_case {
    const char *model; /* a built-in one; NULL for kernels/peak.h */
    const char *method;
    double step;
    const tt_input_interval *intervals; /* ending in one with no input */
    const char *maximum, *mean, *stop;  /* two records and a stop; or all NULL */
} tt_case;

extern const tt_case tt_peak_case;
extern const tt_case tt_cases[];
extern const size_t tt_case_count;

/* The floating-point work in one member's step of a case. */
typedef struct tt_operation_count {
    double flops;      /* with an FMA as two */
    double operations; /* with an FMA as one, and with comparisons */
} tt_operation_count;

/* In the order of the cases. */
extern const tt_operation_count tt_counts[][TT_PRECISIONS];
extern const size_t tt_counted_cases;

#endif
