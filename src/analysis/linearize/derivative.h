/* A derivative from a sequence of central differences, and whether to believe it. */
#ifndef TT_ANALYSIS_LINEARIZE_DERIVATIVE_H
#define TT_ANALYSIS_LINEARIZE_DERIVATIVE_H

enum {
    TT_PERTURBATIONS = 36
};

/* Not a power of 2, so that levels do not share their rounding errors. */
#define TT_PERTURBATION_RATIO 2.5

/* In rising order of unreliability. */
typedef enum tt_reliability {
    TT_DERIVATIVE_GOOD,
    TT_DERIVATIVE_ZERO,
    TT_DERIVATIVE_STEP, /* right for the plan, but another step gives another */
    TT_DERIVATIVE_KINK,
    TT_DERIVATIVE_UNSETTLED,
    TT_DERIVATIVE_EDGE,
    TT_DERIVATIVE_FAILED,
    TT_RELIABILITIES
} tt_reliability;

const char *tt_reliability_name(tt_reliability reliability);

typedef struct tt_derivative {
    double value, error;
    double halved; /* the value at half the time step */
    tt_reliability reliability;
} tt_derivative;

/* An output at an input's nominal value, and either side of it. */
typedef struct tt_stencil {
    const double *perturbations;                             /* falling */
    double above[TT_PERTURBATIONS], below[TT_PERTURBATIONS]; /* NaN where a run is of no use */
    double nominal;
    double size;       /* of the numbers that the output was computed from */
    double steps;      /* over which rounding has gathered */
    double negligible; /* a derivative that is as good as 0 */
} tt_stencil;

tt_derivative tt_derivative_find(const tt_stencil *d);

#endif
