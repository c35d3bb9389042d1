/* Discrete variables, and the switches that set some of them.
 *
 * A discrete variable is constant between crossings. Freezing an expression puts one in place of
 * each comparison that can change as a member moves, and of the choice in each min, max and abs.
 * What is left is smooth, so a step may pass a switch and keep its order, and the monitor then
 * finds where that was. */
#ifndef TT_MODEL_SWITCHES_H
#define TT_MODEL_SWITCHES_H

#include "expression/graph.h"

enum {
    TT_MOST_SWITCHES = 512,
    TT_MOST_DISCRETES = 2048
};

typedef struct tt_switch {
    tt_id gap;     /* frozen itself, by earlier switches */
    tt_id side;    /* the discrete variable, which is 1 where the gap is above 0 */
    tt_id matters; /* whether it is in a branch that is taken */
    bool jumps;    /* it can make a Lagrangian or a potential jump */
} tt_switch;

/* Start from {0}. Past a limit nothing more is added, so callers check once, at the end. */
typedef struct tt_discretes {
    size_t count;
    tt_id starts[TT_MOST_DISCRETES]; /* expressions of the inputs; a switch's is found later */
    size_t switch_count;
    tt_switch switches[TT_MOST_SWITCHES];
    bool too_many;
} tt_discretes;

/* Returns its symbol. */
tt_id tt_add_discrete(tt_graph *g, tt_discretes *d, tt_id start);

/* Replaces each root. `is_energy` is for a Lagrangian or a potential. */
void tt_freeze(tt_graph *g, tt_discretes *d, tt_id *roots, size_t count, bool is_energy);

/* A step that has passed a switch is still on its old branch, where a root or a logarithm may have
 * no value, as (-x)^1.5 has none for x > 0. This continues them as even functions there, and only
 * there. It comes after all the freezing. */
void tt_continue_branches(tt_graph *g, const tt_discretes *d, tt_id *roots, size_t count);

#endif
