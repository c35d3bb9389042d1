/* How far a run's results are from the true motion, as estimated on its members or some of them. */
#ifndef TT_OUTPUT_ACCURACY_H
#define TT_OUTPUT_ACCURACY_H

#include "study/design.h"
#include "support/text.h"

/* What an error can be in, beyond any of a design's outputs. */
enum {
    TT_ATTITUDE_ERROR = 1 << 20,
    TT_OMEGA_ERROR,
    TT_STATUS_ERROR
};

/* Of one of those, or of an output's index. */
const char *tt_quantity_name(const tt_design *design, size_t quantity);

/* Errors are by the measure of analysis/discrepancy.h, and infinite for members that are lost. */
typedef struct tt_accuracy {
    uint64_t tried;              /* members that did not fail; with none, there is no estimate */
    uint64_t lost;               /* those whose results a shorter step changes altogether */
    uint64_t unmet, first_unmet; /* those above the tolerance, the lost among them */
    double largest, median;
    uint64_t member;   /* the first to have the largest */
    char quantity[64]; /* and in what */
    double until;      /* the time that they were followed to, if that is before the end; or 0 */
    bool cut_short;    /* by a limit on the steps */
    bool single;       /* single precision is what misses the tolerance */
} tt_accuracy;

static inline bool tt_accuracy_meets(const tt_accuracy *accuracy, double tolerance)
{
    return accuracy->tried > 0 && accuracy->largest <= tolerance;
}

/* For people: "about 3e-05 in attitude, ...". */
void tt_accuracy_describe(const tt_accuracy *accuracy, const tt_design *design, tt_text *text);

/* For people: "1e-06 is met by each of the 100 checked", or that it is not, and why. */
void tt_accuracy_judge(const tt_accuracy *accuracy, const tt_design *design, tt_text *text);

#endif
