/* From the unit in a header to the unit of a model's input. */
#ifndef TT_STUDY_TABLE_UNIT_H
#define TT_STUDY_TABLE_UNIT_H

#include "model/model.h"
#include "study/table/substring.h"

/* A ratio, because 0.001 is not a double: 9 mm is 9 / 1000 m to the bit, and 9 * 0.001 is not. */
typedef struct tt_unit_factor {
    double times, over;
} tt_unit_factor;

/* An empty unit is the input's own. An input that has none is taken to be in SI. */
tt_status tt_unit_factor_find(tt_substring unit, const tt_label *input, tt_place place,
                              tt_unit_factor *scale, tt_error *error);

static inline double tt_unit_factor_apply(tt_unit_factor scale, double value)
{
    return value * scale.times / scale.over;
}

#endif
