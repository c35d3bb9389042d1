/* From the unit in a header to the unit of a model's input. */
#ifndef TT_STUDY_TABLE_UNIT_H
#define TT_STUDY_TABLE_UNIT_H

#include "model/model.h"
#include "study/table/spelling.h"

/* A ratio, because 0.001 is not a double: 9 mm is 9 / 1000 m to the bit, and 9 * 0.001 is not. */
typedef struct tt_scale {
    double times, over;
} tt_scale;

/* An empty unit is the input's own. An input that has none is taken to be in SI. */
tt_status tt_scale_find(tt_span unit, const tt_label *input, tt_place place, tt_scale *scale,
                        tt_error *error);

static inline double tt_scale_apply(tt_scale scale, double value)
{
    return value * scale.times / scale.over;
}

#endif
