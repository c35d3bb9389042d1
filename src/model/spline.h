/* From a curve's points to the numbers that kernels/curve.h reads. */
#ifndef TT_MODEL_SPLINE_H
#define TT_MODEL_SPLINE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tt_spline {
    size_t counts[2];       /* of knots; the second is 1 if it has one argument */
    const double *knots[2]; /* rising */
    const double *values;   /* the second argument varying fastest */
    bool cubic;
} tt_spline;

enum {
    TT_MOST_LOCATED = 32
};

/* A zigzag that changes sign at the sharpest knots of a curve of one argument, and so lets one
 * switch locate them all. `room` is for its numbers, which are 2 * (TT_MOST_LOCATED + 1). */
tt_spline tt_spline_zigzag(const tt_spline *spline, double *room);

size_t tt_spline_size(const tt_spline *spline);

/* Fills that many zeros, from data[at] on. Returns false if memory runs out. */
bool tt_spline_write(const tt_spline *spline, double *data, size_t at);

#endif
