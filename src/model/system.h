/* A typed model, understood: its expressions in a graph, and its names in a scope. */
#ifndef TT_MODEL_SYSTEM_H
#define TT_MODEL_SYSTEM_H

#include "expression/scope.h"
#include "model/lagrangian/lagrangian.h"

typedef struct tt_system {
    const tt_lagrangian *text;
    tt_graph graph;
    tt_scope scope;
    size_t n;                    /* coordinates */
    struct tt_body_system *body; /* or NULL; a body has no coordinates */

    tt_id positions[TT_MOST_COORDINATES], velocities[TT_MOST_COORDINATES];
    tt_id lagrangian;
    tt_id applied[TT_MOST_COORDINATES]; /* the forces that the Lagrangian leaves out */
    tt_id momenta[TT_MOST_COORDINATES]; /* dL/dv */
    tt_id mass[TT_MOST_COORDINATES][TT_MOST_COORDINATES]; /* d momenta/dv */
    tt_id *outputs;                                       /* energy, then the observables */
    tt_id *requirements;
} tt_system;

#endif
