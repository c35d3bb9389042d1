/* The keys that only a rigid body's model has. */
#ifndef TT_STUDY_BODY_FILE_H
#define TT_STUDY_BODY_FILE_H

#include "model/body/body.h"
#include "study/phrases.h"

/* `root` is the whole model, and has the key `body`. */
tt_status tt_body_from_yaml(tt_keeper *keeper, const tt_node *root, const tt_body **body,
                            tt_error *error);

/* Adds indented lines, as tt_model_write does. */
void tt_body_to_yaml(const tt_body *body, tt_text *yaml);

/* ---- The three ways of giving a start attitude ---- */

typedef enum tt_attitude_way {
    TT_BY_QUATERNION,
    TT_BY_EULER_ANGLES,
    TT_BY_YAW_PITCH_ROLL,
    TT_NO_WAY
} tt_attitude_way;

/* The way that a start belongs to. Its name may have the ending _0 or not. */
tt_attitude_way tt_attitude_way_of(const char *name);

/* The way of a model's `start`, or else the quaternion. Refuses a mixture. */
tt_status tt_default_attitude_way(const tt_phrases *starts, tt_attitude_way *way, tt_error *error);

tt_status tt_fail_two_ways(const char *first, const char *second, tt_place place, tt_error *error);

#endif
