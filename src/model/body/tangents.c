/* The tangent equations of a body, as kernels/methods/body/tangents/tangent.h has them. */
#include "model/body/body.h"

#include "codegen/lower.h"
#include "expression/algebra.h"
#include "expression/rewrite.h"
#include "kernels/methods/body/layout.h"
#include "model/body/quaternion.h"

#include <string.h>

enum {
    INERTIA_AND_LEVER = 12
};

/* Symbols and their variations. Each function has its own, and then those of what is VARIED. */
typedef struct direction {
    tt_system *system;
    tt_id *symbols, *variations;
    size_t count;
    size_t next; /* the first argument that has no meaning yet */
} direction;

static void add_variation(direction *d, tt_id symbol, tt_id variation)
{
    d->symbols[d->count] = symbol;
    d->variations[d->count++] = variation;
}

static void add_arguments(direction *d, const tt_id *symbols, size_t count)
{
    for (size_t j = 0; j < count; j++)
        add_variation(d, symbols[j], tt_symbol(&d->system->graph, TT_ARGUMENT, d->next++));
}

/* Varies the roots in place, and leaves the direction empty. */
static void vary(direction *d, tt_id *roots, size_t count)
{
    tt_system *s = d->system;
    add_arguments(d, s->variation.symbols, s->variation.count);
    tt_vary_along(&s->graph, roots, count, d->symbols, d->variations, d->count, roots);
    d->count = d->next = 0;
}

static void add_inertial_state(direction *d)
{
    tt_system *s = d->system;
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    tt_id turn[3], quaternion[4] = {TT_ZERO}, row[3];
    for (size_t k = 0; k < 3; k++) {
        turn[k] = tt_symbol(g, TT_ARGUMENT, d->next++);
        quaternion[1 + k] = tt_multiply(g, tt_number(g, 0.5), turn[k]);
    }
    tt_quaternion_product(g, b->state, quaternion, quaternion);
    for (size_t k = 0; k < 4; k++)
        add_variation(d, b->state[k], quaternion[k]);
    for (size_t j = 0; j < 9; j += 3) {
        tt_cross_product(g, b->rotation + j, turn, row);
        for (size_t k = 0; k < 3; k++)
            add_variation(d, b->rotation[j + k], row[k]);
    }
    add_arguments(d, b->state + TT_BODY_POSITION, b->free ? 3 : 0);
    add_arguments(d, b->state + TT_BODY_OMEGA, 3);
    add_arguments(d, b->state + TT_BODY_VELOCITY, b->free ? 3 : 0);
    add_arguments(d, s->variable_ids + s->model->moving_count - s->rate_count, s->rate_count);
}

/* Gives the torque, the acceleration, the states' rates, and then the moving parts of the state. */
static void vary_motion(direction *d, tt_id *results)
{
    tt_system *s = d->system;
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    const size_t loads = TT_POWER_OF_LOADS + s->rate_count;
    memcpy(results, b->loads, TT_POWER_OF_LOADS * sizeof(tt_id));
    memcpy(results + TT_POWER_OF_LOADS, s->state_rates, s->rate_count * sizeof(tt_id));
    memcpy(results + loads, s->variable_ids, s->model->moving_count * sizeof(tt_id));
    tt_body_to_inertial_frame(s, true, results, loads + s->model->moving_count);
    for (size_t k = 0; b->free && k < 3; k++)
        results[TT_FORCE + k] =
            tt_multiply(g, tt_divide(g, TT_ONE, b->reference.mass), results[TT_FORCE + k]);
    add_inertial_state(d);
    vary(d, results, loads + s->model->moving_count);
}

/* `results` has room for all that model_resume gives. */
static void vary_resumption(direction *d, tt_id *results)
{
    tt_system *s = d->system;
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    tt_body_describe_resumption(s, true, results);
    tt_id *quaternion = results + BEGIN_QUATERNION, twice_conjugate[4];
    for (size_t k = 0; k < 4; k++)
        twice_conjugate[k] = tt_multiply(g, tt_number(g, k == 0 ? 2 : -2), quaternion[k]);
    d->next = s->model->state_count + 1;
    for (size_t j = 0; j < s->model->moving_count; j++)
        add_arguments(d, (tt_id[]){tt_symbol(g, TT_ARGUMENT, j)}, 1);
    vary(d, results, BEGIN_STATES + s->rate_count);
    tt_quaternion_product(g, twice_conjugate, quaternion, quaternion);

    const size_t linear = b->free ? 3 : 0;
    const struct {
        size_t first, count;
    } parts[] = {{BEGIN_QUATERNION + 1, 3},
                 {BEGIN_POSITION, linear},
                 {BEGIN_OMEGA, 3},
                 {BEGIN_VELOCITY, linear},
                 {BEGIN_STATES, s->rate_count}};
    for (size_t k = 0, row = 0; k < TT_COUNT(parts); row += parts[k++].count)
        memmove(results + row, results + parts[k].first, parts[k].count * sizeof(tt_id));
}

static bool has_any(const tt_id *variations, size_t count)
{
    for (size_t j = 0; j < count; j++)
        if (variations[j] != TT_ZERO)
            return true;
    return false;
}

/* Nothing is placed for these functions' sake, which could change the motion's bits. */
tt_status tt_body_vary(tt_system *s, const tt_id *lever, tt_model_function *functions,
                       tt_text *source, tt_error *error)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    const size_t moving = s->model->moving_count, loads = TT_POWER_OF_LOADS + s->rate_count;
    const size_t most = TT_FREE_STATES + 9 + s->rate_count + s->variation.count;
    const size_t count = loads + moving + INERTIA_AND_LEVER + BEGIN_STATES + s->rate_count;
    tt_id *results = tt_arena_alloc(&s->scope.arena, count + 2 * most, sizeof *results);
    if (!results)
        return tt_fail_memory(error);
    direction d = {s, results + count, results + count + most, 0, 0};
    tt_id *body = results + loads + moving, *resumed = body + INERTIA_AND_LEVER;

    vary_motion(&d, results);
    memcpy(body, b->reference.inertia, sizeof b->reference.inertia);
    memcpy(body + 9, lever, 3 * sizeof(tt_id));
    vary(&d, body, INERTIA_AND_LEVER);
    vary_resumption(&d, resumed);
    tt_lower(g, results, count);
    tt_reduce_strength(g, results, loads);

    tt_text_add(source,
                "enum { VARIED_INERTIA = %d, VARIED_LEVER = %d, VARIED_LOADS_READ = %u };\n",
                has_any(body, 9), has_any(body + 9, 3),
                (unsigned)(tt_uses(g, results, loads) & TT_USES_POSITIONS));
    const tt_model_function all[TT_BODY_TANGENT_FUNCTIONS] = {
        {"model_vary_loads", results, loads, TT_OUTSIDE_A_STEP, true},
        {"model_vary_state", results + loads, moving, TT_OUTSIDE_A_STEP, true},
        {"model_vary_body", body, INERTIA_AND_LEVER, TT_OUTSIDE_A_STEP, true},
        {"model_vary_resume", resumed, moving - 1, TT_OUTSIDE_A_STEP, true},
    };
    memcpy(functions, all, sizeof all);
    return TT_OK;
}
