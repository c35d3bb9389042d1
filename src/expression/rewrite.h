/* Making expressions anew from their leaves up. Each function replaces its roots. */
#ifndef TT_EXPRESSION_REWRITE_H
#define TT_EXPRESSION_REWRITE_H

#include "expression/graph.h"

/* What a vertex becomes, given what its operands have. */
typedef tt_id tt_rule(tt_graph *g, tt_id id, const tt_id *operands, void *context);

/* The rule that changes nothing but the operands. */
tt_id tt_rebuild(tt_graph *g, tt_id id, const tt_id *operands);

void tt_rewrite(tt_graph *g, tt_id *roots, size_t count, tt_rule *rule, void *context);

typedef struct tt_substitution {
    const tt_id *symbols; /* or any other vertices */
    const tt_id *values;  /* NULL for zeros */
    size_t count;
} tt_substitution;

/* All at once, so a value may use the symbols that are being replaced. */
void tt_substitute(tt_graph *g, tt_id *roots, size_t count, tt_substitution with);

/* Whether the roots depend on any of these symbols; and whether one does on any of a kind. */
bool tt_reads(tt_graph *g, const tt_id *roots, size_t count, const tt_id *symbols,
              size_t symbol_count);
bool tt_reads_kind(tt_graph *g, tt_id root, tt_vertex_kind kind);

/* What each root would be if none of its terms cancelled, and so the scale of its rounding. */
void tt_size_terms(tt_graph *g, tt_id *roots, size_t count);

static inline tt_id tt_size_of_terms(tt_graph *g, tt_id root)
{
    tt_size_terms(g, &root, 1);
    return root;
}

/* Whether a root can jump as the symbols in `uses` change, which its derivative would not show. */
bool tt_can_jump(tt_graph *g, const tt_id *roots, size_t count, uint64_t uses);

/* Whether a root has a comparison, min, max, abs, floor, mod or curve that can change sides as a
 * member moves. */
bool tt_has_switch(tt_graph *g, const tt_id *roots, size_t count);

/* The same for only floor and mod, whose jumps are never located. */
bool tt_has_floor(tt_graph *g, const tt_id *roots, size_t count);

/* Whether a member can move to where a root, a logarithm or an inverse sine has no value. */
bool tt_can_leave_domain(tt_graph *g, const tt_id *roots, size_t count);

/* Whether the roots are known to have no jump or kink as a member moves. */
bool tt_is_smooth(tt_graph *g, const tt_id *roots, size_t count);

#endif
