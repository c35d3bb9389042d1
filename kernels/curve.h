/* Looking up a curve, which is a polynomial in each cell between its knots.
 *
 * All of a model's curves are one array of numbers, which begins with the place of each one's
 * header. A place or a count is a whole number there, in the kernel's precision. An axis of n knots
 * has n + 1 cells, of which the first and the last are constant and have no end. A cell's
 * polynomial is in the shares of its widths, with the second argument's powers varying fastest. */
#ifndef TT_KERNELS_CURVE_H
#define TT_KERNELS_CURVE_H

#include "kernels/curve_layout.h"
#include "kernels/math/hash.h"
#include "kernels/rows.h"

typedef GLOBAL const scalar *curve_data;

enum {
    MOST_BOUNDED_CELLS = 256 /* across more, a search does better to halve its span */
};

/* Generated code is given only packs, so the array's address comes as three whole numbers. */
INLINE scalar address_part(tt_u64 address, int part)
{
    return (scalar)(int)((address >> (part * TT_ADDRESS_BITS)) & ((1 << TT_ADDRESS_BITS) - 1));
}

INLINE int first_lane(real x)
{
    by_lane all;
    all.pack = x;
    return (int)all.lane[0];
}

INLINE curve_data curves_at(real low, real middle, real high)
{
    const tt_u64 upper = (tt_u64)first_lane(high) << TT_ADDRESS_BITS | (tt_u64)first_lane(middle);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (curve_data)(size_t)(upper << TT_ADDRESS_BITS | (tt_u64)first_lane(low));
}

INLINE curve_data curves_in(rows r, int first)
{
    return curves_at(row_get(r, first, 0), row_get(r, first + 1, 0), row_get(r, first + 2, 0));
}

INLINE int cells_along(curve_data axis)
{
    return (int)axis[TT_AXIS_COUNT] + 1;
}

INLINE scalar per_width(curve_data axis, int cell)
{
    return axis[TT_AXIS_KNOTS + (int)axis[TT_AXIS_COUNT] + cell];
}

/* How many knots are at or below x. A bucket that has several is bisected. Rounding may have given
 * the wrong bucket, which the last two loops mend. */
INLINE int find_cell(curve_data axis, scalar x)
{
    const int count = (int)axis[TT_AXIS_COUNT];
    const curve_data knots = axis + TT_AXIS_KNOTS;
    const curve_data buckets = knots + 2 * count + 1;
    if (!(x >= knots[0]))
        return 0;
    if (x >= knots[count - 1])
        return count;
    const scalar along = (x - knots[0]) * axis[TT_AXIS_SCALE];
    const int last = TT_BUCKETS_FOR_A_KNOT * count - 1;
    const int bucket = along < (scalar)last ? (int)along : last;
    int cell = (int)buckets[bucket];
    for (int end = (int)buckets[bucket + 1]; end - cell > 1;) {
        const int middle = (cell + end) / 2;
        if (x >= knots[middle])
            cell = middle + 1;
        else
            end = middle;
    }
    cell += x >= knots[cell];
    while (x >= knots[cell])
        cell++;
    while (x < knots[cell - 1])
        cell--;
    return cell;
}

INLINE scalar share_of_cell(curve_data axis, int cell, scalar x)
{
    return (x - axis[TT_AXIS_KNOTS + cell - (cell > 0)]) * per_width(axis, cell);
}

/* What differentiating so many times by the argument multiplies a power's coefficient by. */
INLINE scalar derived_factor(int power, int order, scalar inverse_width)
{
    scalar factor = 1;
    for (int k = 0; k < order; k++)
        factor *= (scalar)(power - k) * inverse_width;
    return factor;
}

/* What an instruction's code asks of which curve. */
typedef struct {
    curve_data axes[2], cells;
    int terms[2], orders[2];
} curve_query;

INLINE curve_query query_of(curve_data data, int code)
{
    const curve_data header = data + (int)data[code / TT_CURVE_NUMBER];
    curve_query q;
    q.axes[0] = data + (int)header[TT_HEADER_AXES];
    q.axes[1] = data + (int)header[TT_HEADER_AXES + 1];
    q.cells = data + (int)header[TT_HEADER_CELLS];
    q.terms[0] = code & TT_CURVE_IS_CUBIC ? 4 : 2;
    q.terms[1] = code & TT_CURVE_IS_GRID ? q.terms[0] : 1;
    q.orders[0] = TT_CURVE_ORDER(code, 0);
    q.orders[1] = TT_CURVE_ORDER(code, 1);
    return q;
}

INLINE int cells_across(const curve_query *q)
{
    return q->terms[1] > 1 ? cells_along(q->axes[1]) : 1;
}

INLINE scalar polynomial_at(curve_data terms, int count, int order, scalar share, scalar per)
{
    scalar sum = 0;
    for (int power = count - 1; power >= order; power--)
        sum = sum * share + terms[power] * derived_factor(power, order, per);
    return sum;
}

INLINE real values_in_cell(const curve_query *q, int cell, real x)
{
    const curve_data axis = q->axes[0], terms = q->cells + cell * q->terms[0];
    const scalar per = per_width(axis, cell);
    const real share = (x - axis[TT_AXIS_KNOTS + cell - (cell > 0)]) * per;
    real sum = K(0.0);
    for (int power = q->terms[0] - 1; power >= q->orders[0]; power--)
        sum = sum * share + terms[power] * derived_factor(power, q->orders[0], per);
    return sum;
}

/* A curve of one argument, by the polynomials of the cells that have `places`. Neighbouring members
 * are mostly in one cell, so each search serves every lane that is in the cell it finds. */
INLINE real curve_values(const curve_query *q, real x, real places)
{
    const int count = (int)q->axes[0][TT_AXIS_COUNT];
    const curve_data knots = q->axes[0] + TT_AXIS_KNOTS;
    real values = K(0.0);
    by_lane place, waiting;
    place.pack = places;
    waiting.pack = K(1.0);
    for (int k = 0; k < TT_WIDTH; k++) {
        if (waiting.lane[k] == 0)
            continue;
        const int cell = find_cell(q->axes[0], place.lane[k]);
        mask here = waiting.pack > K(0.0);
        if (cell > 0)
            here = here & (places >= splat(knots[cell - 1]));
        if (cell < count)
            here = here & (places < splat(knots[cell]));
        values = pick(here, values_in_cell(q, cell, x), values);
        waiting.pack = pick(here, K(0.0), waiting.pack);
        if (!any_lane(waiting.pack > K(0.0)))
            break;
    }
    return values;
}

/* The places whose cells serve for x. A trial step that passes a located knot continues the cell of
 * its own side, as it does any branch, and so does one that ends within rounding of the knot.
 * `side` is 2 where the curve's zigzag is above 0, 1 elsewhere, and 0 if no knot is located. */
INLINE real toward_side(curve_data data, int code, real x, real side)
{
    if (!any_lane(side > K(0.0)))
        return x;
    curve_query zigzag = query_of(data, (code / TT_CURVE_NUMBER + 1) * TT_CURVE_NUMBER);
    const curve_data knots = zigzag.axes[0] + TT_AXIS_KNOTS;
    const real size = absolute(x) + (knots[cells_along(zigzag.axes[0]) - 2] - knots[0]);
    const real sign = K(2.0) * side - K(3.0);
    const real overshoot =
        size * BY_PRECISION(K(0x1p-34), K(0x1p-17)) - sign * curve_values(&zigzag, x, x);
    const mask beyond = (side > K(0.0)) & (overshoot > K(0.0));
    if (!any_lane(beyond))
        return x;
    zigzag.orders[0] = 1;
    return pick(beyond, x + sign * curve_values(&zigzag, x, x) * overshoot, x);
}

INLINE scalar grid_value(const curve_query *q, scalar x, scalar y)
{
    const int row = find_cell(q->axes[0], x), column = find_cell(q->axes[1], y);
    const int terms = q->terms[0];
    const curve_data cell = q->cells + (row * cells_across(q) + column) * terms * terms;
    const scalar down = share_of_cell(q->axes[0], row, x);
    const scalar across = share_of_cell(q->axes[1], column, y);
    scalar sum = 0;
    for (int power = terms - 1; power >= q->orders[0]; power--)
        sum = sum * down + polynomial_at(cell + power * terms, terms, q->orders[1], across,
                                         per_width(q->axes[1], column)) *
                               derived_factor(power, q->orders[0], per_width(q->axes[0], row));
    return sum;
}

INLINE scalar cell_number(const curve_query *q, scalar x, scalar y)
{
    const int column = q->terms[1] > 1 ? find_cell(q->axes[1], y) : 0;
    return (scalar)(find_cell(q->axes[0], x) * cells_across(q) + column);
}

/* Shares lie between 0 and 1, so no term adds more than its coefficient. */
INLINE scalar most_in_cell(const curve_query *q, int row, int column, scalar sign)
{
    const curve_data cell = q->cells + (row * cells_across(q) + column) * q->terms[0] * q->terms[1];
    scalar most = 0;
    for (int j = q->orders[0]; j < q->terms[0]; j++) {
        for (int k = q->orders[1]; k < q->terms[1]; k++) {
            const scalar term = sign * cell[j * q->terms[1] + k] *
                                derived_factor(j, q->orders[0], per_width(q->axes[0], row)) *
                                derived_factor(k, q->orders[1], per_width(q->axes[1], column));
            most += term > 0 || (j == q->orders[0] && k == q->orders[1]) ? term : 0;
        }
    }
    return most;
}

/* With a sign of -1 it is the least. The cells are opposite corners. */
INLINE scalar most_between(const curve_query *q, int first, int last, scalar sign)
{
    const int across = cells_across(q);
    const int top = first / across, bottom = last / across;
    const int left = first % across, right = last % across;
    if ((bottom - top + 1) * (right - left + 1) > MOST_BOUNDED_CELLS)
        return sign * LITERAL(1e30);
    scalar most = most_in_cell(q, top, left, sign);
    for (int row = top; row <= bottom; row++) {
        for (int column = left + (row == top); column <= right; column++) {
            const scalar here = most_in_cell(q, row, column, sign);
            most = here > most ? here : most;
        }
    }
    return sign * most;
}

/* The operation TT_CURVE. Any argument is safe, since a lane that has ended computes nonsense. */
OUT_OF_LINE real look_up(curve_data data, real a, real b, real codes)
{
    const int code = first_lane(codes), asked = code & TT_CURVE_ASKED;
    const curve_query q = query_of(data, code);
    const mask known = is_finite(a) & is_finite(b);
    by_lane x, y;
    x.pack = pick(known, a, K(0.0));
    y.pack = pick(known, b, K(0.0));
    if (asked == TT_CURVE_VALUE && q.terms[1] == 1)
        return pick(known, curve_values(&q, x.pack, toward_side(data, code, x.pack, y.pack)),
                    NOT_A_NUMBER);
    for (int k = 0; k < TT_WIDTH; k++) {
        if (asked == TT_CURVE_CELL)
            x.lane[k] = cell_number(&q, x.lane[k], y.lane[k]);
        else if (asked != TT_CURVE_VALUE)
            x.lane[k] =
                most_between(&q, (int)x.lane[k], (int)y.lane[k], asked == TT_CURVE_MOST ? 1 : -1);
        else
            x.lane[k] = grid_value(&q, x.lane[k], y.lane[k]);
    }
    return pick(known, x.pack, NOT_A_NUMBER);
}

#endif
