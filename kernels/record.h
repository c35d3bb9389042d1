/* Extremes and averages of one quantity over time, from its value after each step.
 *
 * Their rows stay in the state buffer, since how many there are is known only at run time. */
#ifndef TT_KERNELS_RECORD_H
#define TT_KERNELS_RECORD_H

#include "kernels/rows.h"

enum {
    LEAST,
    GREATEST,
    LAST,
    BEFORE_LAST
};

INLINE void extremes_start(rows r, int i, real y)
{
    row_set(r, LEAST, i, y);
    row_set(r, GREATEST, i, y);
    row_set(r, LAST, i, y);
    row_set(r, BEFORE_LAST, i, NOT_A_NUMBER);
}

/* The parabola through the last three values turns at -slope/curve steps from the middle one. Where
 * that lies among them, its turning value is a candidate too. */
INLINE void extremes_add(rows r, int i, mask live, real y)
{
    const real last = row_get(r, LAST, i);
    const real before = row_get(r, BEFORE_LAST, i);
    const real slope = K(0.5) * (y - before);
    const real curve = (y - last) - (last - before);
    const real turn = mul_add(K(-0.5) * slope, slope / curve, last);
    const real between = pick(absolute(slope) < absolute(curve), turn, y);

    row_set_where(live, r, LEAST, i, lesser(row_get(r, LEAST, i), lesser(between, y)));
    row_set_where(live, r, GREATEST, i, greater(row_get(r, GREATEST, i), greater(between, y)));
    row_set_where(live, r, BEFORE_LAST, i, last);
    row_set_where(live, r, LAST, i, y);
}

/* Sums are of the departure from the first value, so that a large mean does not swamp the spread.
 * Their unit is the first departure that is not 0, so that squares neither overflow nor vanish. */
enum {
    ORIGIN,
    DEPARTURE,
    UNIT,
    SUM,
    SUM_LOW,
    SQUARES,
    SQUARES_LOW
};

INLINE void moments_start(rows r, int i, real y)
{
    row_set(r, ORIGIN, i, y);
    UNROLL
    for (int row = DEPARTURE; row < TT_MOMENTS_ROWS; row++)
        row_set(r, row, i, K(0.0));
}

INLINE void accumulate(rows r, int row, int i, mask live, real term)
{
    const wide sum = wide_sum(row_get(r, row, i), row_get(r, row + 1, i) + term);
    row_set_where(live, r, row, i, sum.high);
    row_set_where(live, r, row + 1, i, sum.low);
}

INLINE void moments_add(rows r, int i, mask live, real y)
{
    const real gap = y - row_get(r, ORIGIN, i);
    const real unit = pick(row_get(r, UNIT, i) == K(0.0), absolute(gap), row_get(r, UNIT, i));
    const real departure = pick(unit == K(0.0), K(0.0), gap / unit);
    row_set_where(live, r, UNIT, i, unit);
    row_set_where(live, r, DEPARTURE, i, departure);
    accumulate(r, SUM, i, live, departure);
    accumulate(r, SQUARES, i, live, departure * departure);
}

typedef struct {
    real mean, deviation;
} moments;

/* The trapezoid rule, which counts half of the last value. */
INLINE moments moments_of(rows r, int i, real steps)
{
    const real last = row_get(r, DEPARTURE, i);
    const real unit = row_get(r, UNIT, i);
    const real span = greater(steps, K(1.0));
    const real mean = mul_add(K(-0.5), last, row_get(r, SUM, i)) / span;
    const real square = mul_add(K(-0.5) * last, last, row_get(r, SQUARES, i)) / span;
    return (moments){mul_add(unit, mean, row_get(r, ORIGIN, i)),
                     unit * square_root(greater(K(0.0), mul_add(-mean, mean, square)))};
}

#endif
