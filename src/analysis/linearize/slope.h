/* A derivative from a ladder of central differences, and whether to believe it. */
#ifndef TT_ANALYSIS_LINEARIZE_SLOPE_H
#define TT_ANALYSIS_LINEARIZE_SLOPE_H

enum {
    TT_NUDGES = 36
};

/* Not a power of 2, so that rungs do not share their rounding errors. */
#define TT_NUDGE_RATIO 2.5

/* In rising order of doubt. */
typedef enum tt_trust {
    TT_SLOPE_GOOD,
    TT_SLOPE_ZERO,
    TT_SLOPE_STEP, /* right for the plan, but another step gives another */
    TT_SLOPE_KINK,
    TT_SLOPE_UNSETTLED,
    TT_SLOPE_EDGE,
    TT_SLOPE_FAILED,
    TT_TRUSTS
} tt_trust;

const char *tt_trust_name(tt_trust trust);

typedef struct tt_slope {
    double value, error;
    double halved; /* the value at half the time step */
    tt_trust trust;
} tt_slope;

/* An output at an input's nominal value, and either side of it. */
typedef struct tt_differences {
    const double *nudges;                      /* falling */
    double above[TT_NUDGES], below[TT_NUDGES]; /* NaN where a run is of no use */
    double nominal;
    double size;       /* of the numbers that the output was computed from */
    double steps;      /* over which rounding has gathered */
    double negligible; /* a derivative that is as good as 0 */
} tt_differences;

tt_slope tt_slope_find(const tt_differences *d);

#endif
