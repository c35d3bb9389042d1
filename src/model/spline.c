#include "model/spline.h"

#include "kernels/curve_layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Shares of a curve's range. A knot that is nearer than this to the line between those that are
 * located is not worth a switch. A cubic has no kinks there, only features that a step may miss. */
#define LEAST_KINK 1e-9
#define LEAST_FEATURE 1e-2

/* ---- The knots that are located ---- */

/* As Douglas and Peucker simplify a line: the next is the farthest from the line so far. */
static bool choose_another(const tt_spline *s, double least, size_t *chosen, size_t count)
{
    const double *x = s->knots[0], *y = s->values;
    size_t best = 0, before = 0;
    for (size_t j = 1; j < count; j++) {
        const size_t from = chosen[j - 1], to = chosen[j];
        const double slope = (y[to] - y[from]) / (x[to] - x[from]);
        for (size_t k = from + 1; k < to; k++) {
            const double distance = fabs(y[k] - y[from] - slope * (x[k] - x[from]));
            if (distance > least) {
                least = distance;
                best = k;
                before = j;
            }
        }
    }
    if (best == 0)
        return false;
    memmove(chosen + before + 1, chosen + before, (count - before) * sizeof *chosen);
    chosen[before] = best;
    return true;
}

/* Its slope is 1 or -1, and its corners are midway between those knots. */
tt_spline tt_spline_zigzag(const tt_spline *spline, double *room)
{
    const double *x = spline->knots[0];
    size_t chosen[TT_MOST_LOCATED] = {0, spline->counts[0] - 1}, count = 2;
    double low = spline->values[0], high = low;
    for (size_t k = 1; k < spline->counts[0]; k++) {
        low = fmin(low, spline->values[k]);
        high = fmax(high, spline->values[k]);
    }
    const double least = (high - low) * (spline->cubic ? LEAST_FEATURE : LEAST_KINK);
    while (spline->counts[1] == 1 && count < TT_MOST_LOCATED &&
           choose_another(spline, least, chosen, count))
        count++;
    double *corners = room, *heights = room + count + 1;
    const double span = x[chosen[count - 1]] - x[0];
    for (size_t j = 0; j <= count; j++) {
        const double half = j == 0 || j == count ? span : (x[chosen[j]] - x[chosen[j - 1]]) / 2;
        corners[j] = j == 0 ? x[0] - half : x[chosen[j - 1]] + half;
        heights[j] = j % 2 ? -half : half;
    }
    return (tt_spline){{count + 1, 1}, {corners}, heights, false};
}

/* ---- Sizes ---- */

static size_t arguments_of(const tt_spline *s)
{
    return s->counts[1] > 1 ? 2 : 1;
}

static size_t terms_of(const tt_spline *s, size_t argument)
{
    return argument >= arguments_of(s) ? 1 : s->cubic ? 4 : 2;
}

/* The terms of all the cells along an axis. */
static size_t terms_along(const tt_spline *s, size_t argument)
{
    return argument >= arguments_of(s) ? 1 : (s->counts[argument] + 1) * terms_of(s, argument);
}

static size_t axis_size(size_t count)
{
    return TT_AXIS_KNOTS + (2 + TT_BUCKETS_FOR_A_KNOT) * count + 2;
}

size_t tt_spline_size(const tt_spline *spline)
{
    size_t size = TT_HEADER_SIZE + terms_along(spline, 0) * terms_along(spline, 1);
    for (size_t k = 0; k < arguments_of(spline); k++)
        size += axis_size(spline->counts[k]);
    return size;
}

/* ---- Along one axis ---- */

static void write_axis(const double *knots, size_t count, double *axis)
{
    const size_t bucket_count = TT_BUCKETS_FOR_A_KNOT * count;
    double *inverse_widths = axis + TT_AXIS_KNOTS + count, *buckets = inverse_widths + count + 1;
    axis[TT_AXIS_COUNT] = (double)count;
    axis[TT_AXIS_SCALE] = (double)bucket_count / (knots[count - 1] - knots[0]);
    memcpy(axis + TT_AXIS_KNOTS, knots, count * sizeof *knots);
    for (size_t cell = 1; cell < count; cell++)
        inverse_widths[cell] = 1 / (knots[cell] - knots[cell - 1]);
    for (size_t bucket = 0, cell = 1; bucket <= bucket_count; bucket++) {
        while (cell + 1 < count && (knots[cell] - knots[0]) * axis[TT_AXIS_SCALE] <= (double)bucket)
            cell++;
        buckets[bucket] = (double)cell;
    }
}

/* The second derivatives of the natural spline, by elimination down its tridiagonal system. */
static void find_curvatures(const double *x, const double *y, size_t count, double *curvatures,
                            double *ratios)
{
    curvatures[0] = curvatures[count - 1] = ratios[0] = 0;
    for (size_t k = 1; k + 1 < count; k++) {
        const double before = x[k] - x[k - 1], after = x[k + 1] - x[k];
        const double bend = (y[k + 1] - y[k]) / after - (y[k] - y[k - 1]) / before;
        const double pivot = 2 * (before + after) - before * ratios[k - 1];
        ratios[k] = after / pivot;
        curvatures[k] = (6 * bend - before * curvatures[k - 1]) / pivot;
    }
    for (size_t k = count - 2; k > 0; k--)
        curvatures[k] -= ratios[k] * curvatures[k + 1];
}

/* Gives the terms of each cell in turn. `scratch` has room for two numbers for each knot. */
static void interpolate(const tt_spline *s, size_t argument, const double *y, double *terms,
                        double *scratch)
{
    const size_t count = s->counts[argument], each = terms_of(s, argument);
    const double *x = s->knots[argument];
    memset(terms, 0, terms_along(s, argument) * sizeof *terms);
    terms[0] = y[0];
    if (each == 1)
        return;
    terms[count * each] = y[count - 1];
    if (s->cubic)
        find_curvatures(x, y, count, scratch, scratch + count);
    for (size_t k = 1; k < count; k++) {
        double *cell = terms + k * each;
        cell[0] = y[k - 1];
        cell[1] = y[k] - y[k - 1];
        if (!s->cubic)
            continue;
        const double square = (x[k] - x[k - 1]) * (x[k] - x[k - 1]);
        cell[2] = square * scratch[k - 1] / 2;
        cell[3] = square * (scratch[k] - scratch[k - 1]) / 6;
        cell[1] -= cell[2] + cell[3];
    }
}

/* ---- The whole ---- */

/* Each row is interpolated, and then each of the rows' terms down the other axis. */
static bool write_cells(const tt_spline *s, double *cells)
{
    const size_t rows = s->counts[0], down = terms_along(s, 0), across = terms_along(s, 1);
    const size_t tall = terms_of(s, 0), wide = terms_of(s, 1);
    double *by_rows =
        calloc(rows * across + rows + down + 2 * (rows + s->counts[1]), sizeof *cells);
    if (!by_rows)
        return false;
    double *column = by_rows + rows * across, *terms = column + rows, *scratch = terms + down;
    for (size_t row = 0; row < rows; row++)
        interpolate(s, 1, s->values + row * s->counts[1], by_rows + row * across, scratch);
    for (size_t k = 0; k < across; k++) {
        for (size_t row = 0; row < rows; row++)
            column[row] = by_rows[row * across + k];
        interpolate(s, 0, column, terms, scratch);
        for (size_t j = 0; j < down; j++) {
            const size_t cell = j / tall * (across / wide) + k / wide;
            cells[(cell * tall + j % tall) * wide + k % wide] = terms[j];
        }
    }
    free(by_rows);
    return true;
}

bool tt_spline_write(const tt_spline *spline, double *data, size_t at)
{
    double *header = data + at;
    at += TT_HEADER_SIZE;
    for (size_t k = 0; k < arguments_of(spline); k++) {
        header[TT_HEADER_AXES + k] = header[TT_HEADER_AXES + 1] = (double)at;
        write_axis(spline->knots[k], spline->counts[k], data + at);
        at += axis_size(spline->counts[k]);
    }
    header[TT_HEADER_CELLS] = (double)at;
    return write_cells(spline, data + at);
}
