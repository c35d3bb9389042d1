/* A comparison, min, max or abs switches where the gap between its operands is 0. If that gap is
 * linear in time, or is so on each side of other switches, the time is known from the start. */
#include "model/body/switches.h"

#include "expression/algebra.h"
#include "expression/rewrite.h"
#include "kernels/methods/body/layout.h"

#include <stdlib.h>

/* Each switch within a gap may double the number of its pieces. */
enum {
    MOST_WITHIN = 4
};

/* A stand-in, because a vertex's uses would not tell the real phase from the time. */
static tt_id phase_symbol(tt_graph *g)
{
    return tt_symbol(g, TT_ARGUMENT, 0);
}

static void note_switch(tt_switches *switches, tt_id time)
{
    for (size_t i = 0; i < switches->count; i++)
        if (switches->times[i] == time)
            return;
    switches->too_many |= switches->count == TT_MOST_SWITCHES;
    if (!switches->too_many)
        switches->times[switches->count++] = time;
}

/* The outermost truth that the phase decides, or TT_ZERO if there is none. */
static tt_id switch_within(tt_graph *g, tt_id gap)
{
    uint32_t *needed = tt_graph_count_uses(g, &gap, 1, NULL);
    tt_id found = TT_ZERO;
    for (tt_id id = 0; needed && id <= gap; id++) {
        const tt_vertex v = tt_graph_at(g, id);
        if (needed[id] && v.kind == TT_OPERATION && tt_gives_truth(v.operation) &&
            (v.uses & ~TT_USES_INPUTS) == TT_USES_ARGUMENTS)
            found = id;
    }
    free(needed);
    return found;
}

static bool note_root_of_line(tt_graph *g, tt_id gap, tt_switches *switches)
{
    const tt_id time = tt_symbol(g, TT_TIME, 0);
    tt_id derivative = TT_ZERO;
    tt_derive(g, &gap, 1, time, &derivative);
    if (tt_varies(g, derivative) || tt_can_jump(g, &gap, 1, TT_USES_TIME))
        return false;
    tt_substitute(g, &gap, 1, (tt_substitution){&time, NULL, 1});
    if (derivative != TT_ZERO)
        note_switch(switches, tt_divide(g, tt_negate(g, gap), derivative));
    return true;
}

/* Returns whether every piece is a line. A root outside its own piece only splits a step for
 * nothing. */
static bool note_roots(tt_graph *g, tt_id gap, int depth, tt_switches *switches)
{
    const tt_id inner = switch_within(g, gap);
    if (inner == TT_ZERO)
        return note_root_of_line(g, gap, switches);
    bool linear = depth < MOST_WITHIN;
    for (tt_id truth = TT_ZERO; linear && truth <= TT_ONE; truth++) {
        tt_id piece = gap;
        tt_substitute(g, &piece, 1, (tt_substitution){&inner, &truth, 1});
        linear = note_roots(g, piece, depth + 1, switches);
    }
    return linear;
}

/* The side is chosen by the phase, but the value goes on using the true time. */
static tt_id switch_by_phase(tt_graph *g, tt_id id, const tt_id *operands, void *context)
{
    const tt_vertex v = tt_graph_at(g, id);
    const bool compares = v.operation >= TT_LESS && v.operation <= TT_AT_LEAST;
    const bool chooses = v.operation == TT_MIN || v.operation == TT_MAX || v.operation == TT_ABS;
    if ((v.uses & ~TT_USES_INPUTS) != TT_USES_TIME || v.kind != TT_OPERATION ||
        !(compares || chooses))
        return tt_rebuild(g, id, operands);

    tt_switches *switches = context;
    tt_switches more = *switches;
    tt_id gap = tt_subtract(g, operands[0], operands[1]);
    if (!note_roots(g, gap, 0, &more))
        return tt_rebuild(g, id, operands);
    *switches = more;

    const tt_id time = tt_symbol(g, TT_TIME, 0);
    const tt_id phase = phase_symbol(g);
    tt_substitute(g, &gap, 1, (tt_substitution){&time, &phase, 1});
    if (compares)
        return tt_apply(g, v.operation, gap, TT_ZERO, TT_ZERO);
    const tt_id first_wins =
        tt_apply(g, v.operation == TT_MIN ? TT_LESS : TT_GREATER, gap, TT_ZERO, TT_ZERO);
    return tt_apply(g, TT_IF, first_wins, operands[0],
                    v.operation == TT_ABS ? tt_negate(g, operands[0]) : operands[1]);
}

bool tt_locate_switches(tt_graph *g, tt_id *roots, size_t count, tt_switches *switches)
{
    tt_rewrite(g, roots, count, switch_by_phase, switches);
    const bool all_located = !tt_can_jump(g, roots, count, TT_USES_TIME);
    const tt_id stand_in = phase_symbol(g);
    const tt_id phase = tt_symbol(g, TT_TIME, AT_PHASE - AT_TIME);
    tt_substitute(g, roots, count, (tt_substitution){&stand_in, &phase, 1});
    return all_located;
}
