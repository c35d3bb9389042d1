/* A drawn value as a study writes it. */
#ifndef TT_STUDY_DRAWS_READ_H
#define TT_STUDY_DRAWS_READ_H

#include "study/draws/distribution.h"
#include "support/yaml.h"

/* From a value's mapping, which has the distribution's name among its keys. */
tt_status tt_draw_read(const tt_node *value, const tt_distribution *distribution, tt_draw *draw,
                       tt_error *error);

#endif
