#include "model/expression/rewrite.h"

#include "model/expression/algebra.h"

#include <stdlib.h>

tt_id tt_rebuild(tt_graph *g, tt_id id, const tt_id *operands)
{
    const tt_vertex v = tt_graph_at(g, id);
    return v.kind == TT_OPERATION ? tt_apply(g, v.operation, operands[0], operands[1], operands[2])
                                  : id;
}

void tt_rewrite(tt_graph *g, tt_id *roots, size_t count, tt_rule *rule, void *context)
{
    uint32_t *needed = tt_graph_count_uses(g, roots, count, NULL);
    tt_id *images = tt_graph_table(g, sizeof *images);
    const size_t end = needed && images ? g->count : 0;
    for (tt_id id = 0; id < end; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        const tt_id operands[] = {images[v.operands[0]], images[v.operands[1]],
                                  images[v.operands[2]]};
        if (needed[id])
            images[id] = rule(g, id, operands, context);
    }
    for (size_t i = 0; i < count && end > 0; i++)
        roots[i] = images[roots[i]];
    free(needed);
    free(images);
}

static tt_id replace(tt_graph *g, tt_id id, const tt_id *operands, void *context)
{
    const tt_substitution *with = context;
    for (size_t i = 0; tt_graph_at(g, id).kind != TT_OPERATION && i < with->count; i++)
        if (with->symbols[i] == id)
            return with->values ? with->values[i] : TT_ZERO;
    return tt_rebuild(g, id, operands);
}

void tt_substitute(tt_graph *g, tt_id *roots, size_t count, tt_substitution with)
{
    tt_rewrite(g, roots, count, replace, &with);
}

bool tt_can_jump(tt_graph *g, const tt_id *roots, size_t count, uint64_t uses)
{
    uint32_t *needed = tt_graph_count_uses(g, roots, count, NULL);
    bool found = false;
    for (tt_id id = 0; needed && id < g->count; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        found |=
            needed[id] && v.kind == TT_OPERATION && tt_gives_truth(v.operation) && (v.uses & uses);
    }
    free(needed);
    return found;
}
