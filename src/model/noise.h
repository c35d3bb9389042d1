/* A model's `noise`: random functions of one argument, each fixed by a parameter NAME_seed. */
#ifndef TT_MODEL_NOISE_H
#define TT_MODEL_NOISE_H

#include "model/system.h"

/* Checks the key's shape, and adds the seeds to the parameters of the system's `file`. */
tt_status tt_declare_noise(tt_system *s, tt_error *error);

/* Makes their names functions in a scope. */
tt_status tt_bind_noise(const tt_system *s, tt_scope *scope, tt_error *error);

/* Reads each, used or not, so that a fault in it is found; and marks the seeds among the inputs. */
tt_status tt_read_noise(tt_system *s, tt_error *error);

#endif
