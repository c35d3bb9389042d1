/* The times, known from a member's start, at which a body's loads jump or kink. */
#ifndef TT_MODEL_BODY_SWITCHES_H
#define TT_MODEL_BODY_SWITCHES_H

#include "expression/graph.h"

enum {
    TT_MOST_SWITCHES = 64
};

typedef struct tt_switches {
    tt_id times[TT_MOST_SWITCHES];
    size_t count;
    bool too_many;
} tt_switches;

/* Adds the roots' switches, and makes each choose its side by the phase of
 * kernels/methods/body/layout.h. Returns whether that leaves no jump in time that is not located.
 */
bool tt_locate_switches(tt_graph *g, tt_id *roots, size_t count, tt_switches *switches);

#endif
