/* Written by tools/count_operations.py: flops and operations, in double and in single. */
#include "bench/cases.h"

const tt_operation_count tt_counts[][TT_PRECISIONS] = {
    /* top midpoint */ {{104, 73}, {84, 63}},
    /* top split2 */ {{95, 61}, {95, 61}},
    /* top split4 */ {{280, 169}, {280, 169}},
    /* top split6 */ {{534, 315}, {534, 315}},
    /* top split8 */ {{1047, 610}, {1047, 610}},
    /* oscillator midpoint */ {{53, 38}, {45, 34}},
    /* swing leapfrog */ {{97, 63}, {73, 51}},
    /* top trapezoid */ {{379, 256}, {313, 223}},
    /* top gauss4 */ {{1523, 1175}, {729, 589}},
    /* top gauss8 */ {{5392, 3782}, {2405, 1737}},
    /* top rk4 */ {{435, 305}, {386, 289}},
    /* heavy_body lie2 */ {{419, 295}, {363, 257}},
    /* heavy_body split6 */ {{1732, 1191}, {1731, 1190}},
    /* dart lie2 */ {{1748, 1228}, {1242, 874}},
    /* top midpoint, monitored */ {{239, 196}, {203, 178}},
    /* swing rk8 */ {{521, 363}, {425, 317}},
    /* top rk8 */ {{2182, 1451}, {2026, 1406}},
};

const size_t tt_counted_cases = TT_COUNT(tt_counts);
