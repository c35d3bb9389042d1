/* Grid axes, as studies write them. */
#ifndef TT_STUDY_AXIS_H
#define TT_STUDY_AXIS_H

#include "study/design.h"
#include "support/yaml.h"

/* The keys of an evenly spaced axis, ending in NULL. */
extern const char *const tt_axis_keys[];

/* From a value's list, or from its mapping, whose keys have been checked. */
tt_status tt_axis_read(const tt_node *value, tt_arena *arena, tt_axis *axis, tt_error *error);

#endif
