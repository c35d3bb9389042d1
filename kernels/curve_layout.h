/* What the host and curve.h agree on. */
#ifndef TT_KERNELS_CURVE_LAYOUT_H
#define TT_KERNELS_CURVE_LAYOUT_H

/* A curve's header has the places of these. With one argument both axes are the same. */
enum {
    TT_HEADER_AXES,
    TT_HEADER_CELLS = TT_HEADER_AXES + 2,
    TT_HEADER_SIZE
};

/* An axis. The knots are followed by each cell's inverse width, and then by the cell in which each
 * of some equal buckets begins, and that in which the last ends. */
enum {
    TT_AXIS_COUNT,
    TT_AXIS_SCALE, /* buckets in a unit of the argument */
    TT_AXIS_KNOTS,
    TT_BUCKETS_FOR_A_KNOT = 2
};

/* The third operand of TT_CURVE is a number that is a sum of these. */
enum {
    TT_CURVE_VALUE,
    TT_CURVE_CELL,  /* the number of the cell that the arguments are in */
    TT_CURVE_LEAST, /* bounds over whole cells, given the numbers of the first and the last */
    TT_CURVE_MOST,
    TT_CURVE_ASKED = 3,      /* a mask for those */
    TT_CURVE_DERIVATIVE = 4, /* times the order by the first argument, and 4 times the second's */
    TT_CURVE_IS_CUBIC = 64,
    TT_CURVE_IS_GRID = 128,
    TT_CURVE_NUMBER = 256 /* times the curve's */
};

#define TT_CURVE_ORDER(code, argument) (((code) / TT_CURVE_DERIVATIVE >> 2 * (argument)) & 3)

enum {
    TT_ADDRESS_PARTS = 3,
    TT_ADDRESS_BITS = 22 /* in each, which single precision holds */
};

#endif
