/* Between shares, standard normal scores and a draw's values, a column at a time and in place. */
#ifndef TT_STUDY_DRAWS_INVERT_H
#define TT_STUDY_DRAWS_INVERT_H

#include "study/draws/distribution.h"

typedef enum tt_conversion {
    TT_SHARES_TO_VALUES,
    TT_SHARES_TO_SCORES,
    TT_SCORES_TO_VALUES,
    TT_SCORES_TO_SHARES
} tt_conversion;

void tt_draw_convert(const tt_draw *draw, tt_conversion conversion, bool avx2, size_t count,
                     double *column);

#endif
