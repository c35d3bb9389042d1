/* What the runs of a method show, once they are set against the reference. A number that would mean
 * nothing is NaN. */
#ifndef TT_ANALYSIS_CONVERGE_ERRORS_H
#define TT_ANALYSIS_CONVERGE_ERRORS_H

#include "analysis/converge/reference.h"

enum {
    TT_DOUBLINGS = 2,
    TT_MOST_HALVINGS = 4,
    TT_MOST_STEP_SIZES = TT_DOUBLINGS + 1 + TT_MOST_HALVINGS,
    TT_MOST_TIMES_SHOWN = 12,
    TT_MOST_COMPARED = 2
};

/* A method's runs, from the longest step to the shortest. */
typedef struct tt_step_sequence {
    tt_member_run runs[TT_MOST_STEP_SIZES];
    size_t count;
    size_t own; /* the run at the study's step, which alone is kept at every time */
} tt_step_sequence;

/* Only errors that are clear go into an order or a rate of growth. */
typedef enum tt_verdict {
    TT_CLEAR,
    TT_FLOOR,    /* rounding or the reference's own error may be much of it */
    TT_LARGE,    /* too large to be in proportion to its cause */
    TT_LOST,     /* the reference is not known here */
    TT_MISMATCH, /* of the run and the reference, one has stopped and the other has not */
    TT_FAILED,
    TT_VERDICTS
} tt_verdict;

typedef struct tt_measurement {
    double step, t;
    tt_member_status status;
    tt_verdict verdict;
    double error;
    const char *quantity; /* that has the error; "" if there is none */
    double floor;         /* how much of the error may not be the method's */
    double energy_error, energy_floor;

    double order;         /* against step: from this measurement and the one before */
    double time_error;    /* against step: in the time at which it stopped */
    double largest_error; /* against time: so far */
} tt_measurement;

/* A power of time, fitted between two times. */
typedef struct tt_power_fit {
    double exponent;
    double from, to;
    double e_folding; /* a time, if an exponential fits better than a steep power; otherwise NaN */
} tt_power_fit;

typedef struct tt_method_errors {
    const tt_method *method;
    tt_measurement by_step[TT_MOST_STEP_SIZES];
    size_t step_count;
    size_t own;
    tt_measurement by_time[TT_MOST_TIMES_SHOWN]; /* at the study's step */
    size_t time_count;
    tt_power_fit error_growth, energy_growth;
} tt_method_errors;

/* All that there is to tell. */
typedef struct tt_convergence {
    tt_test_member member;
    tt_precision precision;
    tt_reference reference;
    tt_method_errors errors[TT_MOST_COMPARED]; /* the study's method first */
    size_t method_count;
} tt_convergence;

/* `unrounded` is the same sequence in double precision; it may be `sequence` itself. */
tt_status tt_measure_errors(const tt_test_member *member, const tt_reference *reference,
                            const tt_step_sequence *sequence, const tt_step_sequence *unrounded,
                            tt_method_errors *errors, tt_error *error);

/* A measurement with nothing measured yet. */
tt_measurement tt_measurement_of(const tt_design *design, const tt_member_run *run,
                                 const tt_snapshot *snapshot);

const char *tt_verdict_name(tt_verdict verdict);

void tt_convergence_text(const tt_convergence *convergence, tt_text *text);
void tt_convergence_csv(const tt_convergence *convergence, tt_text *csv);

#endif
