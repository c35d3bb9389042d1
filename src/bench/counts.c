/* Written by tools/count_operations.py: flops and operations, in double and in single. */
#include "bench/cases.h"

const tt_operation_count tt_counts[][TT_PRECISIONS] = {
    /* top midpoint */ {{104, 73}, {84, 63}},
    /* top split2 */ {{95, 61}, {95, 61}},
    /* top split4 */ {{280, 169}, {280, 170}},
    /* top split6 */ {{534, 316}, {534, 316}},
    /* top split8 */ {{1047, 611}, {1047, 611}},
    /* oscillator midpoint */ {{53, 38}, {45, 34}},
    /* swing leapfrog */ {{97, 63}, {73, 51}},
    /* top trapezoid */ {{379, 256}, {314, 223}},
    /* top gauss4 */ {{1523, 1175}, {729, 589}},
    /* top gauss8 */ {{5393, 3783}, {2405, 1737}},
    /* top rk4 */ {{435, 305}, {386, 289}},
    /* heavy_body lie2 */ {{414, 290}, {358, 252}},
    /* heavy_body split6 */ {{1787, 1236}, {1787, 1236}},
    /* dart lie2 */ {{1743, 1223}, {1237, 870}},
    /* top midpoint, monitored */ {{231, 199}, {195, 180}},
    /* swing rk8 */ {{524, 370}, {428, 324}},
    /* top rk8 */ {{2191, 1472}, {2035, 1428}},
};

const size_t tt_counted_cases = TT_COUNT(tt_counts);
