/* How far a run's results are from the true motion, as estimated on some of its members. */
#ifndef TT_OUTPUT_ACCURACY_H
#define TT_OUTPUT_ACCURACY_H

#include "support/text.h"

/* Errors are by the measure of analysis/discrepancy.h, and infinite for members that are lost. */
typedef struct tt_accuracy {
    uint64_t tried; /* members that did not fail; if there are none, there is no estimate */
    uint64_t lost;  /* those whose results a shorter step changes altogether */
    double largest, median;
    uint64_t member;   /* the first to have the largest */
    char quantity[64]; /* and in what */
    double until;      /* the time that they were followed to, if that is before the end; or 0 */
    bool cut_short;    /* the pilot reached the limit of its work */
    bool single;       /* single precision is what misses the tolerance */
} tt_accuracy;

static inline bool tt_accuracy_meets(const tt_accuracy *accuracy, double tolerance)
{
    return accuracy->tried > 0 && accuracy->largest <= tolerance;
}

/* For people: "about 3e-05 in attitude, ...", of an ensemble with so many members. */
void tt_accuracy_describe(const tt_accuracy *accuracy, uint64_t members, tt_text *text);

/* For people: "1e-06 is met by the 64 tried", or that it is not, and why. */
void tt_accuracy_judge(const tt_accuracy *accuracy, double tolerance, tt_text *text);

#endif
