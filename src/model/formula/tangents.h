/* Tangent vectors in a monitor's program: what tangents.c and derivatives.c share. */
#ifndef TT_MODEL_FORMULA_TANGENTS_H
#define TT_MODEL_FORMULA_TANGENTS_H

#include "model/formula/formula.h"

/* A tangent is an array with the variation of each of `symbols`: the moving parts of the state,
 * what is VARIED, and last the time. That last is 0 in a tangent at a fixed time. */
typedef struct tt_tangents {
    tt_formulas *formulas;
    tt_graph *graph;
    size_t directions; /* the exponents' come first */
    size_t width;      /* of a tangent, without the time */
    tt_id *symbols;
    bool *is_seeded; /* as in tt_variation */
    tt_id *flow; /* the rate of each, which is the tangent along the motion; NULL until needed */
    int delays;  /* registers, for each direction: how the time of the last crossing varies */
    int was_counting;
    struct tt_varied_record *records; /* one for each thing that is differentiated */
    int began; /* the time at which the records did, and then its variations */
} tt_tangents;

/* A tangent of zeros, in the formulas' arena. If memory runs out, the graph remembers. */
tt_id *tt_new_tangent(tt_tangents *t);

/* The one in a direction's registers. */
tt_id *tt_stored_tangent(tt_tangents *t, size_t direction);

const tt_id *tt_flow(tt_tangents *t);

/* That of a point whose time varies by `delay`, and which moves with `along`. */
tt_id *tt_delayed_tangent(tt_tangents *t, const tt_id *fixed, const tt_id *along, tt_id delay);

/* The variation of an expression of registers. */
tt_id tt_vary(tt_tangents *t, tt_id id, const tt_id *tangent);

static inline int tt_new_registers(tt_tangents *t, size_t count)
{
    t->formulas->program->register_count += (int)count;
    return t->formulas->program->register_count - (int)count;
}

/* ---- derivatives.c ---- */

/* Lays out the records' registers, and writes what follows them between crossings. */
tt_status tt_vary_records(tt_tangents *t, tt_error *error);

/* The motion is about to act at a crossing, or has just begun or acted. `tangents` has one for each
 * direction, with its delay. The records begin afresh where `fresh` holds. */
void tt_close_varied_records(tt_tangents *t, tt_id *const *tangents);
void tt_open_varied_records(tt_tangents *t, int routine, tt_id *const *tangents, tt_id fresh);

/* Writes TT_DIFFERENTIATE, given the same at the time of a report. */
void tt_write_derivatives(tt_tangents *t, tt_id *const *tangents);

#endif
