/* One member's run, by any method and step, kept at times that all its runs share. */
#ifndef TT_ANALYSIS_CONVERGE_CONVERGENCE_H
#define TT_ANALYSIS_CONVERGE_CONVERGENCE_H

#include "analysis/analysis.h"
#include "analysis/discrepancy.h"

/* The member under test. Its runs live in the analysis's arena. */
typedef struct tt_test_member {
    tt_analysis *analysis;
    tt_inputs inputs;
    /* Ends of the study's steps, from 0 to the last. They are spread geometrically, so that they
     * cover a member that ends early and never fall in time with a period. */
    tt_times times;
} tt_test_member;

typedef struct tt_member_run {
    tt_plan plan;
    tt_snapshot *snapshots;
    size_t reached; /* the snapshots before it stopped or failed */
    tt_snapshot end;
} tt_member_run;

tt_status tt_test_member_prepare(tt_test_member *member, tt_analysis *analysis, tt_error *error);

/* At the study's step, halved as by tt_plan_halved. The times are the member's, or TT_END_ONLY. */
tt_status tt_run_member(const tt_test_member *member, tt_executor *executor,
                        const tt_method *method, int halvings, tt_times times, tt_member_run *run,
                        tt_error *error);

/* The run that stands in for the true motion, and how far it can be trusted. */

/* A reference that may be further out than this tells nothing. */
#define TT_MOST_UNCERTAINTY 0.01

/* Its uncertainty is its largest difference so far from a run at twice its step, or infinity where
 * they cannot be compared. That is nearly the other run's whole error, so it errs on the high side.
 */
typedef struct tt_reference {
    tt_member_run run;
    tt_scales scales;
    double *uncertainties; /* at each time */
    double end_uncertainty;
    bool converged; /* a finer step would be no better */
} tt_reference;

/* Halves the study's step until that no longer helps, at least once and at most `most_halvings`
 * times. */
tt_status tt_reference_find(const tt_test_member *member, tt_executor *executor, int most_halvings,
                            tt_reference *reference, tt_error *error);

/* How many times, from the start, have an uncertainty no larger than `most`. */
size_t tt_reference_reach(const tt_reference *reference, double most);

/* What the runs of a method show, once they are set against the reference. A number that would mean
 * nothing is NaN. */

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
