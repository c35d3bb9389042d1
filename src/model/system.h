/* A model file, parsed: its expressions in one graph, its names in one scope, and the formulation
 * that makes equations of motion from them. model/file.h reads one. */
#ifndef TT_MODEL_SYSTEM_H
#define TT_MODEL_SYSTEM_H

#include "expression/rewrite.h"
#include "expression/scope.h"
#include "host/kernel.h"
#include "model/model.h"
#include "model/switches.h"
#include "support/yaml.h"
#include "support/yaml_node.h"

enum {
    TT_MOST_STATES = 256, /* under that key */
    /* Of start values, and so of variables in the state. */
    TT_MOST_STARTS = 2 * TT_MOST_COORDINATES + TT_MOST_STATES
};

/* The tangent vectors that a study's kernels carry, as kernels/tangents.h describes them. */
typedef struct tt_variation {
    size_t directions, exponents;
    const tt_id *symbols; /* of what is VARIED */
    size_t count;
    const bool *is_seeded; /* for each input, whether its variation can be other than 0 */
} tt_variation;

/* It points into its file's tree, and lasts only while a study is resolved. The model outlasts it.
 * The order in which vertices are made decides which products are fused, and so a result's bits. */
typedef struct tt_system {
    const tt_node *file; /* with an entry for each name that a range stands for */
    const struct tt_formulation *formulation;
    void *dynamics; /* the formulation's own data */
    tt_graph graph;
    tt_scope scope;
    const tt_node *written; /* the file as it was */

    /* Indexes by name: of the variables, and of the file's units in `units`. */
    tt_names variable_names, unit_names, definition_names;
    const tt_node **units;

    tt_id *variable_ids;    /* a symbol for each part of the state; then the outputs' expressions */
    tt_id *requirement_ids; /* truth values of the start */
    const tt_id *forces;    /* every component of force or torque that the methods apply */
    size_t force_count;
    tt_id generator;                        /* the Lagrangian or the potential */
    tt_id power;                            /* the rate at which the energy changes */
    tt_id state_rates[TT_MOST_COORDINATES]; /* of those `states` that have one */
    size_t rate_count;
    tt_id start_ids[TT_MOST_STARTS]; /* the state, from the inputs */
    bool has_jump;       /* the equations of motion may have a jump or a kink that is no switch */
    bool moves_smoothly; /* they are known to be smooth between crossings */

    /* For each of the model's own inputs: its default's expression, or else its own symbol. */
    tt_id *default_ids;
    tt_place *default_places;

    /* A study fills these. They are in terms of the symbols of its independent inputs. */
    tt_id *input_ids; /* an independent input is its own symbol */
    tt_id start_time, duration, discard;
    tt_id direction; /* 1, or -1 where the duration is negative */
    tt_id counting;  /* 1, or a discrete variable that turns from 0 to 1 when the discard ends */

    int *curve_codes;  /* of each of the file's, as in kernels/curve_layout.h */
    size_t curve_size; /* of the graph's `curves` */

    tt_discretes *discretes;
    tt_variation variation;      /* none, until its study's program has been assembled */
    const tt_node *study_events; /* which the model's own expressions may use; or NULL */
    const tt_node *event_nodes[TT_MOST_EVENTS];

    tt_arena *arena; /* holds the model, and all that it points to */
    tt_model *model;
    tt_input *inputs; /* the model's, while they may change */
    tt_variable *variables;
    tt_event *events;
} tt_system;

/* What a formulation makes of a member's switches flipping. */
typedef struct tt_crossing {
    tt_substitution sides; /* from the old to the new */
    const tt_id *crossed;  /* for each switch, whether the motion has just crossed it */
    tt_id epsilon;
    tt_id *state;      /* the part that moves: as it was, and then as it is to be */
    tt_id turned_back; /* whether the switches keep their sides after all */
    tt_id impassable;
} tt_crossing;

/* A way of stating dynamics, and the methods that integrate it. file.c lists them. */
typedef struct tt_formulation {
    const char *const *keys;   /* its own in a file, ending in NULL; the first selects it */
    const char *misplaced_key; /* completes "'KEY' is a key of", in any other model */
    const char *implied_names; /* ends the message about a name that is taken */

    /* Reads the whole file, with the steps of model/read.h. */
    tt_status (*read)(tt_system *s, tt_error *error);
    /* Its part of tt_system_check. With inputs, `values` has each vertex's value at the start. */
    tt_status (*check)(tt_system *s, const double *inputs, const tt_place *places, double *values,
                       tt_error *error);
    /* Adds the text that comes before a method's in a kernel. */
    tt_status (*emit)(tt_system *s, tt_text *source, tt_error *error);
    /* Gives the model its methods, with tt_system_set_methods. */
    tt_status (*methods)(tt_system *s, const char *source, tt_error *error);
    /* Binds any names of its own in another scope, where the state is `state`. May be NULL. */
    tt_status (*bind)(tt_system *s, tt_scope *scope, const tt_id *state, tt_error *error);
    /* Gives the rate of each part of the state that is its own. */
    void (*rates)(tt_system *s, tt_id *rates);
    /* Clears those of the `crossed` switches that must wait for a crossing of their own. May be
     * NULL. */
    void (*defer)(tt_system *s, tt_id epsilon, tt_id *crossed);
    void (*cross)(tt_system *s, tt_crossing *crossing);
    /* Replaces any symbols of its own with expressions of the state. May be NULL. */
    void (*in_state)(tt_system *s, tt_id *roots, size_t count);
    /* Writes its own keys, apart from those in file.c's table of sections. */
    void (*write)(const tt_node *file, tt_text *yaml);
} tt_formulation;

/* Accepts {0}. */
void tt_system_free(tt_system *s);

static inline const tt_node *tt_system_key(const tt_system *s, const char *key)
{
    return tt_node_find(s->file, key);
}

static inline tt_status tt_read_expression(tt_scope *scope, const tt_node *node, tt_id *id,
                                           tt_error *error)
{
    return tt_scope_read(scope, node->expression, node->expression_place, id, error);
}

/* Text in the model's arena. If memory runs out it is empty, and tt_graph_check fails. */
#define tt_system_print(s, ...) tt_system_keep(s, tt_arena_print((s)->arena, __VA_ARGS__))

static inline const char *tt_system_keep(tt_system *s, const char *copy)
{
    s->graph.out_of_memory |= !copy;
    return copy ? copy : "";
}

/* Of each moving part of the state. */
void tt_state_rates(tt_system *s, tt_id *rates);

/* Negated for a member that runs backward. */
tt_id tt_with_direction(tt_system *s, tt_id id);

/* Freezes the switches of the generator, of these forces and of the states' rates. */
void tt_system_freeze(tt_system *s, tt_id *forces, size_t count);

/* tt_graph_check, and the same for the discrete variables. */
tt_status tt_system_check_size(const tt_system *s, tt_place place, tt_error *error);

/* Refuses inputs under which no member could run, such as those that fail a requirement. An input
 * that varies among the members is NaN, and with `inputs` NULL all do. `places` may be NULL; it has
 * where the study gives each fixed input, and no file for the others. */
tt_status tt_system_check(tt_system *s, const double *inputs, const tt_place *places,
                          tt_error *error);

/* Where the study gives the first input that a condition uses, if it gives any. */
tt_place tt_place_to_blame(tt_system *s, tt_id condition, const tt_place *places,
                           tt_place otherwise);

/* Whether a state has a rate, a mass changes, or a force depends on velocity, given inputs as
 * above: damping that is fixed at 0 does not.
 */
bool tt_system_depends_on_velocity(tt_system *s, const double *inputs);

/* Whether nothing changes the energy, given the same. */
bool tt_system_is_conservative(tt_system *s, const double *inputs);

/* Whether a variable is known to have no jump or kink in time. */
bool tt_system_is_smooth(tt_system *s, size_t variable);

/* The start of a tt_method. The build finds a formulation's methods by looking for this macro. */
#define TT_METHOD(called, accuracy, words) \
    .name = (called), .order = (accuracy), .meaning = "order " #accuracy "; " words

/* Where a method's kernel is not the usual one. */
typedef struct tt_kernel_form {
    const char *name; /* or NULL */
    tt_block_layout block;
} tt_kernel_form;

/* Copies the methods. A kernel is the model's `source`, and then FOLDER/NAME.h, where NAME is the
 * method's unless `forms`, which may be NULL, has another at its index. */
tt_status tt_system_set_methods(tt_system *s, const tt_method *methods, size_t count,
                                const char *source, const char *folder, const tt_kernel_form *forms,
                                tt_error *error);

#endif
