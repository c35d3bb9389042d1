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

size_t tt_spline_size(const tt_spline *spline);

/* Fills that many zeros, from data[at] on. Returns false if memory runs out. */
bool tt_spline_write(const tt_spline *spline, double *data, size_t at);

#endif
