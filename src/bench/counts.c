/* Written by tools/count_operations.py: flops and operations, in double and in single. */
#include "bench/cases.h"

const tt_count tt_counts[][TT_PRECISIONS] = {
    /* top midpoint */ {{104, 73}, {84, 63}},
    /* top split2 */ {{95, 61}, {95, 61}},
    /* top split4 */ {{283, 172}, {283, 172}},
    /* top split6 */ {{903, 540}, {903, 540}},
    /* top split8 */ {{1294, 763}, {1294, 763}},
    /* oscillator midpoint */ {{53, 38}, {45, 34}},
    /* swing leapfrog */ {{97, 65}, {73, 53}},
    /* top trapezoid */ {{380, 257}, {314, 223}},
    /* top gauss4 */ {{1877, 1479}, {856, 690}},
    /* top gauss8 */ {{6211, 4523}, {2701, 1992}},
    /* top rk4 */ {{451, 337}, {402, 321}},
    /* heavy_body lie2 */ {{655, 475}, {547, 396}},
    /* heavy_body split6 */ {{1855, 1265}, {1854, 1264}},
    /* dart lie2 */ {{1881, 1333}, {1323, 939}},
    /* top midpoint, watched */ {{239, 196}, {203, 178}},
};

const size_t tt_counted_cases = TT_COUNT(tt_counts);
