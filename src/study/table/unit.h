/* From the unit in a header to the unit of a model's input. */
#ifndef TT_STUDY_TABLE_UNIT_H
#define TT_STUDY_TABLE_UNIT_H

#include "model/model.h"
#include "support/units.h"

/* An empty unit is the input's own. An input that has none is taken to be in SI. */
tt_status tt_unit_factor_find(tt_substring unit, const tt_label *input, tt_place place,
                              tt_unit_factor *scale, tt_error *error);

#endif
