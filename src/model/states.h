/* The key `states`: parts of the state that no formulation brings. Those with a rate come first. */
#ifndef TT_MODEL_STATES_H
#define TT_MODEL_STATES_H

#include "model/system.h"

/* Adds them after the formulation's own. One with a rate has a TT_VELOCITY symbol, from
 * `first_velocity` on, and any other is a discrete variable. */
tt_status tt_add_states(tt_system *s, size_t first_velocity, tt_error *error);

/* Fills the system's `state_rates`. */
tt_status tt_read_rates(tt_system *s, tt_error *error);

#endif
