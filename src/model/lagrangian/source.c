/* A system in coordinates as the text that kernels/methods/lagrangian/model.h describes. */
#include "codegen/lift.h"
#include "model/lagrangian/equations.h"

void tt_coordinates_write(tt_system *s, tt_text *source, bool *explicit_leapfrog)
{
    const size_t n = s->n;
    const size_t observables = s->text->observables.count;
    tt_equations e;
    tt_equations_derive(s, &e);
    *explicit_leapfrog = e.explicit_leapfrog;

    tt_text_add(source,
                "#include \"kernels/methods/lagrangian/model.h\"\n\n#define COORDINATES %zu\n\n",
                n);
    tt_text_add(source, "enum { PARAMETERS = %zu, OBSERVABLES = %zu, STEADY = %u, CYCLIC = %u };\n",
                s->text->parameters.count, observables, e.steady, e.cyclic);
    tt_text_add(source, "enum { QUADRATIC = %d, HAS_POWER = %d, JUMPS_IN_TIME = %d };\n",
                e.quadratic, e.power != TT_ZERO, e.jumps_in_time);
    const tt_routine routines[] = {
        {"model_forces", e.forces, n, TT_IN_A_STEP, false},
        {"model_velocities", e.velocities, n, TT_IN_A_STEP, true},
        {"model_linearize", e.linearized, 2 * n * (1 + n), TT_IN_A_STEP, true},
        {"model_power", &e.power, 1, TT_IN_A_STEP, false},
        {"model_observe", s->outputs, 1 + observables, TT_ASIDE, false},
        {"model_begin", e.beginning, 2 + n, TT_ASIDE, false},
    };
    tt_emit_model(&s->graph, (tt_point_layout){n, 1}, routines, TT_COUNT(routines), source);
}
