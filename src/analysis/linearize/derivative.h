/* A derivative, and whether to believe it. */
#ifndef TT_ANALYSIS_LINEARIZE_DERIVATIVE_H
#define TT_ANALYSIS_LINEARIZE_DERIVATIVE_H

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

/* The nominal member, and its neighbours one and two tiny gaps away in an input. */
enum {
    TT_NOMINAL,
    TT_ABOVE,
    TT_FURTHER_ABOVE,
    TT_BELOW,
    TT_FURTHER_BELOW,
    TT_NEIGHBOURHOOD
};

/* Of one output. A neighbour that cannot be run has the nominal member's numbers. */
typedef struct tt_neighbourhood {
    double values[TT_NEIGHBOURHOOD], slopes[TT_NEIGHBOURHOOD];
    double gap;
    double size;  /* of the numbers that the output was computed from */
    double scale; /* of the input */
    double steps; /* over which rounding has gathered */
} tt_neighbourhood;

/* A derivative that is as good as 0. */
double tt_negligible_derivative(const tt_neighbourhood *n);

tt_derivative tt_derivative_judge(const tt_neighbourhood *n);

#endif
