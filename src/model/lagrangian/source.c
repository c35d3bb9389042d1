/* A system in coordinates as the text that kernels/lagrangian/model.h describes. */
#include "model/expression/lift.h"
#include "model/lagrangian/equations.h"

void tt_coordinates_write(tt_system *s, tt_text *source, bool *explicit_leapfrog)
{
    const size_t n = s->n;
    const size_t observables = s->text->observables.count;
    tt_equations e;
    tt_equations_derive(s, &e);
    *explicit_leapfrog = e.explicit_leapfrog;

    tt_text_add(source, "#include \"kernels/lagrangian/model.h\"\n\n#define COORDINATES %zu\n\n",
                n);
    tt_text_add(source, "enum { PARAMETERS = %zu, OBSERVABLES = %zu, STEADY = %u, CYCLIC = %u };\n",
                s->text->parameters.count, observables, e.steady, e.cyclic);
    tt_text_add(source, "enum { QUADRATIC = %d, HAS_POWER = %d, JUMPS_IN_TIME = %d };\n",
                e.quadratic, e.power != TT_ZERO, e.jumps_in_time);
    const tt_routine routines[] = {
        {"model_forces", TT_IN_A_STEP, e.forces, n, false},
        {"model_velocities", TT_IN_A_STEP, e.velocities, n, true},
        {"model_linearize", TT_IN_A_STEP, e.linearized, 2 * n * (1 + n), true},
        {"model_power", TT_IN_A_STEP, &e.power, 1, false},
        {"model_observe", TT_ASIDE, s->outputs, 1 + observables, false},
        {"model_begin", TT_ASIDE, e.beginning, 2 + n, false},
    };
    tt_emit_model(&s->graph, (tt_point_layout){n, 1}, routines, TT_COUNT(routines), source);
}
