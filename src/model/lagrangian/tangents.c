/* The tangent equations of a Lagrangian, as kernels/methods/lagrangian/tangents/tangent.h has them.
 */
#include "model/lagrangian/lagrangian.h"

#include "codegen/lower.h"
#include "expression/algebra.h"
#include "expression/partials.h"
#include "expression/rewrite.h"

#include <string.h>

/* The parts of the results, each with one for every coordinate and state. The last two are the
 * equations themselves, so that lowering finds the sines which those have. */
enum {
    MOMENTA,
    FORCES,
    ACCELERATIONS,
    VELOCITIES,
    PLAIN_MOMENTA,
    PLAIN_FORCES,
    PARTS
};

static void state_equations(tt_system *s, size_t n, tt_id *rates, tt_id *results)
{
    const tt_lagrangian *l = s->dynamics;
    tt_id *momenta = results + MOMENTA * n, *forces = results + FORCES * n;
    tt_lagrangian_rates(s, rates);
    tt_partials of = tt_partials_begin(&s->graph, &l->lagrangian, 1);
    for (size_t i = 0; i < l->n; i++) {
        momenta[i] = l->momenta[i];
        forces[i] = tt_partial(&of, l->lagrangian, l->positions[i]);
        forces[i] = tt_add(&s->graph, forces[i], l->applied[i]);
        results[ACCELERATIONS * n + i] = rates[l->n + i];
    }
    tt_partials_end(&of);
    for (size_t j = l->n; j < n; j++) {
        momenta[j] = l->velocities[j];
        forces[j] = results[ACCELERATIONS * n + j] = s->state_rates[j - l->n];
    }
    memcpy(results + PLAIN_MOMENTA * n, momenta, 2 * n * sizeof *results);
}

/* The momenta vary with all else as they would at fixed velocities, and M dv is the rest. */
static void vary_velocities(tt_system *s, size_t n, const tt_id *symbols, tt_id *variations,
                            size_t count, tt_id *velocities)
{
    tt_graph *g = &s->graph;
    const tt_lagrangian *l = s->dynamics;
    for (size_t i = 0; i < l->n; i++)
        variations[l->n + i] = TT_ZERO;
    tt_vary_along(g, l->momenta, l->n, symbols, variations, count, velocities);
    for (size_t j = 0; j < n; j++)
        velocities[j] =
            tt_subtract(g, tt_symbol(g, TT_ARGUMENT, l->n + j), j < l->n ? velocities[j] : TT_ZERO);
    tt_solve_symmetric(g, l->mass, l->n, false, velocities);
}

tt_status tt_lagrangian_vary(tt_system *s, tt_model_function *functions, tt_text *source,
                             tt_error *error)
{
    static const char *const names[TT_TANGENT_FUNCTIONS] = {
        "model_vary_momenta", "model_vary_forces", "model_vary_accelerations",
        "model_vary_velocities"};
    tt_graph *g = &s->graph;
    const tt_lagrangian *l = s->dynamics;
    const size_t n = l->n + s->rate_count;
    const size_t moving = s->model->moving_count;
    const size_t count = moving + s->variation.count;
    tt_id *results = tt_arena_alloc(&s->scope.arena, PARTS * n, sizeof *results);
    tt_id *symbols = tt_arena_alloc(&s->scope.arena, count, sizeof *symbols);
    tt_id *variations = tt_arena_alloc(&s->scope.arena, count, sizeof *variations);
    if (!results || !symbols || !variations)
        return tt_fail_memory(error);

    state_equations(s, n, variations, results);
    for (size_t j = 0; j < count; j++) {
        symbols[j] = j < moving ? s->variable_ids[j] : s->variation.symbols[j - moving];
        variations[j] = tt_symbol(g, TT_ARGUMENT, j);
    }
    tt_vary_along(g, results, VELOCITIES * n, symbols, variations, count, results);
    vary_velocities(s, n, symbols, variations, count, results + VELOCITIES * n);
    tt_lower(g, results, PARTS * n);
    tt_reduce_strength(g, results, TT_TANGENT_FUNCTIONS * n);

    const uint64_t motion = TT_USES_POSITIONS | TT_USES_VELOCITIES | TT_USES_TIME;
    tt_text_add(source, "enum { VARIED_MASS = %d };\n",
                (tt_uses(g, results + VELOCITIES * n, n) & motion) != 0);
    for (size_t k = 0; k < TT_TANGENT_FUNCTIONS; k++)
        functions[k] = (tt_model_function){names[k], results + k * n, n, TT_IN_A_STEP, true};
    return TT_OK;
}
