/* What `linearize` finds. Each stage fills its own fields, in the order declared here. */
#ifndef TT_ANALYSIS_LINEARIZE_LINEARIZATION_H
#define TT_ANALYSIS_LINEARIZE_LINEARIZATION_H

#include "analysis/linearize/slope.h"
#include "integrate/group.h"
#include "integrate/job.h"

enum {
    TT_MOST_LOOKS = 64,
    TT_MOST_MONTE_CARLO = 16384,
    TT_LEAST_MONTE_CARLO = 100 /* with fewer, sampling error is itself too uncertain */
};

/* A relative change at half the time step that earns TT_SLOPE_STEP. */
#define TT_STEP_CHANGE 0.01

typedef struct tt_growth_rate {
    double rate, halved; /* 1/s, at the step and at half of it; NaN if there is none */
    double from, to;     /* the times that it was fitted over */
    bool steady;         /* whether the growth or decay is exponential */
    tt_trust trust;
} tt_growth_rate;

/* An input that is nudged, and what follows from that. */
typedef struct tt_cause {
    size_t input;
    double scale; /* the larger of its nominal value and its deviation; may be 0 */
    double sd;    /* 0 unless it is drawn */
    double nudges[TT_NUDGES];
    tt_slope *slopes;              /* [look][output]; the last look is the end */
    tt_slope sizes[TT_MOST_LOOKS]; /* the length of the state's perturbation */
    tt_growth_rate growth;
} tt_cause;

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
    uint64_t first_member; /* of the grid point and row */
    tt_job *job;
    tt_device_kernel *integrator;
    tt_arena arena;

    double *inputs; /* of the nominal member */
    tt_chunk nominal;
    tt_member_status status;
    tt_cause *causes; /* the inputs that vary, then the other start values */
    size_t cause_count;
    uint64_t looks[TT_MOST_LOOKS]; /* steps, before the end */
    size_t look_count;

    double *sizes; /* of each output, as a measure of its rounding */

    size_t sampled;
    size_t endings[TT_MEMBER_STATUSES];
    tt_comparison *means, *deviations; /* [output]; NULL if nothing is drawn */
    tt_comparison *correlations;       /* [output][output], above the diagonal */
} tt_linearization;

tt_status tt_linearization_run_nominal(tt_linearization *l, tt_error *error);
tt_status tt_linearization_differentiate(tt_linearization *l, tt_error *error);
void tt_linearization_fit_growth(tt_linearization *l);
tt_status tt_linearization_compare(tt_linearization *l, tt_error *error);
void tt_linearization_text(const tt_linearization *l, tt_text *text);
void tt_linearization_csv(const tt_linearization *l, tt_text *csv);

static inline tt_slope *tt_slopes_at(const tt_linearization *l, const tt_cause *cause, size_t look)
{
    return cause->slopes + look * l->design->output_count;
}

/* The error in energy is no result of the motion, and without a stop the time is fixed. */
static inline bool tt_is_linearized(const tt_design *design, size_t output)
{
    const tt_output_kind kind = design->outputs[output].kind;
    return kind != TT_OUTPUT_ENERGY_ERROR && (kind != TT_OUTPUT_TIME || design->stop);
}

static inline const char *tt_cause_name(const tt_linearization *l, const tt_cause *cause)
{
    return l->design->model->inputs[cause->input].label.name;
}

static inline size_t tt_survivors(const tt_linearization *l)
{
    return l->endings[TT_MEMBER_OK] + l->endings[TT_MEMBER_STOPPED];
}

#endif
