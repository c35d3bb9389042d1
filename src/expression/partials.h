/* Many partial derivatives of the same roots. tt_derive passes over the whole graph for each; these
 * visit only what the symbol reaches, so a chain's forces take a time that grows as the chain. */
#ifndef TT_EXPRESSION_PARTIALS_H
#define TT_EXPRESSION_PARTIALS_H

#include "expression/graph.h"

/* The tables are over the graph as it was at the beginning. */
typedef struct tt_partials {
    tt_graph *graph;
    size_t size;          /* of the tables; 0 if memory has run out */
    uint32_t *first_user; /* where a vertex's users begin; they end where the next one's do */
    tt_id *users;
    tt_id *tangents;
    unsigned char *marks;
    tt_id *reached; /* by the latest symbol, in order, beginning with itself */
    size_t reached_count;
} tt_partials;

tt_partials tt_partials_begin(tt_graph *g, const tt_id *roots, size_t count);

/* Of one of the roots. It is the very vertex that tt_derive would give. */
tt_id tt_partial(tt_partials *p, tt_id root, tt_id symbol);

void tt_partials_end(tt_partials *p);

#endif
