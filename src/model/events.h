/* The key `events`, as far as a model needs it: its shape, and the names that it brings. What the
 * events do is read with the study's other formulas. */
#ifndef TT_MODEL_EVENTS_H
#define TT_MODEL_EVENTS_H

#include "model/system.h"

/* `events` may be NULL. Binds each one's columns, so that any expression can use them. */
tt_status tt_declare_events(tt_system *s, const tt_node *events, tt_error *error);

/* A key of an event that is true or false, once that has been checked. */
bool tt_event_flag(const tt_node *event, const char *key);

/* The name by which the scope knows an item of `keep`, or a key of `set`: x' is x_dot. */
const char *tt_unprimed(tt_system *s, const char *name);

#endif
