/* The steps that every formulation takes in reading a model file, in their order. */
#ifndef TT_MODEL_READ_H
#define TT_MODEL_READ_H

#include "model/system.h"

/* Makes the file's units, definitions and observables quick to find. */
tt_status tt_index_file(tt_system *s, tt_error *error);

/* Each adds a start value, NAME_0, and the first also a part of the state. `variable` has the
 * default unit. Of `start`, only the meaning, the default and the attitude are read. */
tt_status tt_add_state(tt_system *s, tt_variable variable, tt_id symbol, tt_input start,
                       tt_place place, tt_error *error);
tt_status tt_add_start(tt_system *s, tt_label label, tt_input start, tt_place place,
                       tt_error *error);

/* Reads the parameters and the default start, and binds the definitions, the time and the
 * events' columns. */
tt_status tt_read_inputs(tt_system *s, tt_error *error);

/* Reads each definition and noise, used or not, so that a fault in it is found. */
tt_status tt_read_definitions(tt_system *s, tt_error *error);

/* Reads the observables, the requirements, and what the file says of units and meanings. */
tt_status tt_read_outputs(tt_system *s, tt_id energy, tt_error *error);

#endif
