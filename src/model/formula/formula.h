/* From a study's records and stop to the program that a kernel interprets. */
#ifndef TT_MODEL_FORMULA_FORMULA_H
#define TT_MODEL_FORMULA_FORMULA_H

#include "kernels/program.h"
#include "model/system.h"

/* The scope has the model's inputs, variables and definitions, and `t`. A variable is the
 * TT_ARGUMENT of its index. Records are added first, and then the stop.
 *
 * The graph is apart from the system's because the order of its vertices is that of the program's
 * registers, which checkpoints hold, and decides the sign of a difference that is 0. */
typedef struct tt_formulas {
    tt_system *system;
    tt_graph graph;
    tt_scope scope;
    tt_id signals[TT_MOST_SIGNALS];
    tt_record_kind kinds[TT_MOST_SIGNALS];
    size_t record_count, kink_count, signal_count; /* kinks are the last signals */
} tt_formulas;

/* Free them even if this fails. */
tt_status tt_formulas_begin(tt_formulas *formulas, tt_system *system, tt_error *error);
void tt_formulas_free(tt_formulas *formulas);

tt_status tt_formulas_record(tt_formulas *formulas, tt_record_kind kind, tt_id id, tt_place place,
                             tt_error *error);
tt_status tt_formulas_stop(tt_formulas *formulas, tt_id condition, tt_place place, tt_error *error);

/* "" unless it is that of an input or a variable, kept by sums, signs, abs, min and max. */
const char *tt_formulas_unit(tt_formulas *formulas, tt_id id);

/* `program` starts as zeros. */
tt_status tt_formulas_assemble(tt_formulas *formulas, tt_place place, tt_program *program,
                               tt_error *error);

/* For the files of this folder. */
tt_status tt_formulas_add_signal(tt_formulas *formulas, tt_id id, tt_place place, tt_error *error);

/* Whether any record is the average of something with a switch, which no step control sees. */
bool tt_formulas_average_a_switch(tt_formulas *formulas);

#endif
