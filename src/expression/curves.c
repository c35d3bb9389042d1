#include "expression/curves.h"

#include "expression/algebra.h"

#include <stdlib.h>

tt_id tt_curve(tt_graph *g, int code, tt_id a, tt_id b)
{
    return code == TT_CURVE_VANISHES ? TT_ZERO
                                     : tt_graph_add(g, TT_CURVE, a, b, tt_number(g, code));
}

int tt_curve_derived(int code, int argument)
{
    const int degree = code & TT_CURVE_IS_CUBIC ? 3 : 1;
    if (code & TT_CURVE_ASKED || TT_CURVE_ORDER(code, argument) == degree ||
        (argument == 1 && !(code & TT_CURVE_IS_GRID)))
        return TT_CURVE_VANISHES;
    return code + (TT_CURVE_DERIVATIVE << 2 * argument);
}

tt_id tt_curve_slope(tt_graph *g, tt_vertex v, int argument)
{
    return tt_curve(g, tt_curve_derived(tt_curve_code(g, v), argument), v.operands[0],
                    v.operands[1]);
}

bool tt_has_linear_curve(tt_graph *g, tt_id root)
{
    uint32_t *needed = tt_graph_count_uses(g, &root, 1, NULL);
    bool found = false;
    for (tt_id id = 0; needed && id <= root; id++)
        found |= needed[id] && tt_is(g, id, TT_CURVE) &&
                 (tt_graph_at(g, id).uses & (TT_USES_POSITIONS | TT_USES_VELOCITIES)) &&
                 !(tt_curve_code(g, tt_graph_at(g, id)) & TT_CURVE_IS_CUBIC);
    free(needed);
    return found;
}
