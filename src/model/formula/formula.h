/* From a study's records and stop, and from the events and switches, to a monitor's program. */
#ifndef TT_MODEL_FORMULA_FORMULA_H
#define TT_MODEL_FORMULA_FORMULA_H

#include "codegen/program.h"
#include "model/system.h"

/* A condition, and its event function: a number that is above 0 just where the condition holds, so
 * that a root finder can locate the crossing and bounds can tell how near it is. */
typedef struct tt_condition {
    tt_id truth, function;
} tt_condition;

/* Something to differentiate: a record, or else an expression in the formulas' scope. */
typedef struct tt_differentiated {
    bool is_record;
    int record;
    tt_id id;
} tt_differentiated;

/* What a study wants of tangent vectors. All zeros is nothing. */
typedef struct tt_tangent_request {
    size_t exponents;
    const tt_differentiated *of;
    const size_t *by; /* independent inputs */
    size_t of_count, by_count;
    /* 0; or there is one direction, and each of `by` in turn varies so many columns of a batch. */
    size_t columns_each;
    bool every_input; /* of the kernel's is VARIED, in order, even if its variation is 0 */
    /* Assembling gives these discrete variables. The derivatives run through `by` fastest, and
     * MEGNO follows the exponents. */
    size_t first_derivative, first_exponent;
} tt_tangent_request;

/* Of derivatives. */
static inline size_t tt_direction_count(const tt_tangent_request *request)
{
    return request->columns_each > 0 ? 1 : request->by_count;
}

/* They are in the system's graph, but have a scope of their own, in which a variable is the
 * register that the kernel measures it into. Records are added first, and then the stop. */
typedef struct tt_formulas {
    tt_system *system;
    tt_graph *graph;
    tt_scope scope;
    tt_routines *routines; /* in the system's arena */
    tt_program *program;   /* theirs */
    tt_stores stores;

    tt_id signals[TT_MOST_SIGNALS];
    tt_condition conditions[TT_MOST_TRIGGERS];
    tt_tangent_request tangents;
    tt_condition stop;
    bool has_stop;
    size_t model_switch_count; /* any later ones are in averages */
    tt_id stopped_by;          /* a discrete variable: 1 + the event's index, and then the stop */
    tt_id at_discard[TT_MOST_RECORDS + TT_MOST_EVENTS]
                    [2]; /* discrete variables, and what its end sets them to */
    size_t at_discard_count;
    bool averages_a_jump; /* that is no switch */
} tt_formulas;

/* Free them even if this fails. */
tt_status tt_formulas_begin(tt_formulas *f, tt_system *system, tt_error *error);
void tt_formulas_free(tt_formulas *f);

tt_status tt_formulas_record(tt_formulas *f, tt_record_kind kind, tt_id id, tt_place place,
                             tt_error *error);
tt_status tt_formulas_stop(tt_formulas *f, tt_id truth, tt_place place, tt_error *error);

/* The index of a discrete variable that has one of the state as it was when the discard ended. */
size_t tt_keep_at_discard(tt_formulas *f, size_t variable);

/* Gives NULL if there is nothing to monitor. */
tt_status tt_formulas_assemble(tt_formulas *f, tt_place place, const tt_routines **routines,
                               tt_error *error);

static inline tt_id tt_register_symbol(tt_formulas *f, int index)
{
    return tt_symbol(f->graph, TT_ARGUMENT, (size_t)index);
}

/* What the scope has for one of the model's variables. */
tt_id tt_variable_symbol(tt_formulas *f, size_t variable);

/* "" unless it is that of an input or a variable, kept by sums, signs, abs, min and max. */
const char *tt_formulas_unit(tt_formulas *f, tt_id id);

/* ---- For the files of this folder ---- */

/* From the system's symbols to registers. */
void tt_import(tt_formulas *f, tt_id *roots, size_t count);

/* Puts their expressions in place of the variables from `first` on. */
void tt_expand(tt_formulas *f, size_t first, tt_id *roots, size_t count);

/* `what` names the condition in messages. */
tt_status tt_make_condition(tt_graph *g, tt_id truth, const char *what, tt_place place,
                            tt_condition *condition, tt_error *error);

/* Each adds triggers, with their conditions and their actions. The switches come first. */
void tt_add_switch_triggers(tt_formulas *f);
tt_status tt_add_event_triggers(tt_formulas *f, tt_error *error);

/* These add to routines, once the triggers have their registers. The first does TT_BEGIN and
 * TT_FLIP, and the second all that samples and bounds the triggers. */
void tt_write_switch_routines(tt_formulas *f);
void tt_write_trigger_routines(tt_formulas *f);

/* Makes TT_FOLLOW and TT_PROBE sample a record's signal. */
void tt_write_record(tt_formulas *f, int record);

/* The first adds discrete variables and hidden records, before the registers are laid out. The
 * second comes after all the other routines, so that it changes none of their bits. */
tt_status tt_reserve_tangents(tt_formulas *f, tt_place place, tt_error *error);
tt_status tt_write_tangent_routines(tt_formulas *f, tt_error *error);

static inline int tt_trigger_register(const tt_formulas *f, int trigger, int which)
{
    return f->program->triggers + trigger * TT_TRIGGER_REGISTERS + which;
}

/* Stores in the register that a symbol stands for, but only for the members that are acting. */
void tt_store_if_acting(tt_formulas *f, int routine, tt_id symbol, tt_id value);

#endif
