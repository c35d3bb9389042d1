/* What `linearize` finds. Each stage fills its own fields, in the order declared here. */
#ifndef TT_ANALYSIS_LINEARIZE_LINEARIZATION_H
#define TT_ANALYSIS_LINEARIZE_LINEARIZATION_H

#include "analysis/analysis.h"
#include "analysis/linearize/derivative.h"

enum {
    TT_COLUMNS_FOR_A_PARAMETER = TT_NEIGHBOURHOOD + 2,
    TT_MOST_PERTURBATION_TIMES = 64,
    TT_MOST_MONTE_CARLO = 16384,
    TT_LEAST_MONTE_CARLO = 100 /* with fewer, sampling error is itself too uncertain */
};

/* A relative change at half the time step that earns TT_DERIVATIVE_STEP. */
#define TT_STEP_CHANGE 0.01

typedef struct tt_growth_rate {
    double rate, halved; /* 1/s, at the step and at half of it; NaN if there is none */
    double from, to;     /* the times that it was fitted over */
    bool steady;         /* whether the growth or decay is exponential */
    tt_reliability reliability;
} tt_growth_rate;

/* An input that is perturbed, and what follows from that. */
typedef struct tt_parameter {
    size_t input;
    double scale;               /* the larger of its nominal value and its deviation; may be 0 */
    double sd;                  /* 0 unless it is drawn */
    tt_derivative *derivatives; /* [time][output]; the last time is the end */
    tt_derivative norms[TT_MOST_PERTURBATION_TIMES]; /* the length of the state's perturbation */
    tt_growth_rate growth;
} tt_parameter;

typedef enum tt_agreement {
    TT_AGREES,
    TT_DIFFERS,
    TT_NOT_COMPARED,
    TT_NOT_PREDICTED
} tt_agreement;

typedef struct tt_comparison {
    double linear, sampled, sampling_error;
    tt_agreement agreement;
} tt_comparison;

typedef struct tt_linearization {
    const tt_design *design;
    const tt_design *varied; /* the same, with a tangent */
    const tt_plan *plan;
    uint64_t first_member; /* of the grid point and row */
    tt_executor executor;
    tt_arena *arena;

    const tt_inputs *inputs; /* of the nominal member */
    tt_snapshot nominal;
    tt_member_status status;
    tt_parameter *parameters; /* the inputs that vary, then the other start values */
    size_t parameter_count;
    /* At which perturbations are measured, before the end: in steps, and in seconds. */
    uint64_t steps[TT_MOST_PERTURBATION_TIMES];
    double times[TT_MOST_PERTURBATION_TIMES];
    size_t time_count;
    double step_count; /* over which rounding gathers */

    double *sizes; /* of each output, as a measure of its rounding */

    size_t sampled;
    double **sampled_values; /* [output][member that did not fail] */
    size_t status_counts[TT_MEMBER_STATUSES];
    tt_comparison *means, *deviations; /* [output]; NULL if nothing is drawn */
    tt_comparison *correlations;       /* [output][output], above the diagonal */
} tt_linearization;

tt_status tt_linearization_run_nominal(tt_linearization *l, tt_error *error);
tt_status tt_linearization_differentiate(tt_linearization *l, tt_error *error);
void tt_linearization_fit_growth(tt_linearization *l);
tt_status tt_linearization_compare(tt_linearization *l, tt_error *error);
void tt_linearization_text(const tt_linearization *l, tt_text *text);
void tt_linearization_csv(const tt_linearization *l, tt_text *csv);

static inline tt_derivative *tt_derivatives_at(const tt_linearization *l,
                                               const tt_parameter *parameter, size_t time)
{
    return parameter->derivatives + time * l->design->output_count;
}

/* The error in energy is no result of the motion, and without a stop the time is fixed. */
static inline bool tt_is_linearized(const tt_design *design, size_t output)
{
    const tt_output_kind kind = design->outputs[output].kind;
    return kind != TT_OUTPUT_ENERGY_ERROR && kind != TT_OUTPUT_CHECK &&
           !tt_is_of_tangents(&design->outputs[output]) &&
           (kind != TT_OUTPUT_TIME || design->may_stop);
}

static inline const char *tt_parameter_name(const tt_linearization *l,
                                            const tt_parameter *parameter)
{
    return l->design->model->inputs[parameter->input].label.name;
}

static inline size_t tt_survivors(const tt_linearization *l)
{
    return l->status_counts[TT_MEMBER_OK] + l->status_counts[TT_MEMBER_STOPPED];
}

#endif
