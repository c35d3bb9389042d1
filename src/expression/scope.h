/* What names mean, and so the way from an expression's text into a graph. */
#ifndef TT_EXPRESSION_SCOPE_H
#define TT_EXPRESSION_SCOPE_H

#include "expression/vector.h"
#include "support/arena.h"
#include "support/error.h"

/* Start from {.graph = graph}. pi, deg, rpm and the functions are there unless a name hides them.
 */
typedef struct tt_scope {
    tt_graph *graph;
    tt_frames *frames; /* or NULL, where there is no body and so no vector */
    void *tree;        /* of bindings, by name */
    struct tt_binding *newest;
    struct tt_binding *reading; /* the innermost definition being read */
    int depth;                  /* of the definitions being read */
    tt_arena arena;
} tt_scope;

void tt_scope_free(tt_scope *scope);

bool tt_scope_has(const tt_scope *scope, const char *name);

/* These leave a name that is already there as it is. Names and texts must outlive the scope. A
 * definition is read when it is first used, so it may come before the names that it needs. */
tt_status tt_scope_bind(tt_scope *scope, const char *name, tt_id id, tt_error *error);
tt_status tt_scope_bind_vector(tt_scope *scope, const char *name, tt_axes axes, const tt_id *parts,
                               tt_error *error);
tt_status tt_scope_define(tt_scope *scope, const char *name, const char *text, tt_place place,
                          tt_error *error);

/* The meaning of one name. */
tt_status tt_scope_find(tt_scope *scope, const char *name, tt_place place, tt_operand *value,
                        tt_error *error);

/* `place` is that of the text's first character. */
tt_status tt_scope_read(tt_scope *scope, const char *text, tt_place place, tt_id *id,
                        tt_error *error);

/* The same for a vector, giving its three parts in these axes. */
tt_status tt_scope_read_vector(tt_scope *scope, const char *text, tt_place place, tt_axes axes,
                               tt_id *parts, tt_error *error);

/* Expressions, as studies and models write them. */

/* The value of an expression with no variables, which must be finite. `place` is that of the
 * text's first character: messages add the fault's offset to its column, unless that is 0. */
tt_status tt_expression_constant(const char *text, tt_place place, double *value, tt_error *error);

#endif
