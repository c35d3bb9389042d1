/* What a body's expressions may use without defining it. */
#include "model/body/body.h"

#include "expression/algebra.h"

#include <string.h>

enum {
    YAW,
    PITCH,
    ROLL,
    ACCELERATION
};

typedef struct context {
    tt_system *system;
    const tt_id *state; /* as the scope has it, or NULL */
} context;

static tt_id angle_of(tt_graph *g, const tt_id *rotation, size_t angle)
{
    const tt_id *up = rotation + 6;
    if (angle == YAW)
        return tt_binary(g, TT_ATAN2, rotation[3], rotation[0]);
    if (angle == ROLL)
        return tt_binary(g, TT_ATAN2, up[1], up[2]);
    const tt_id level[3] = {TT_ZERO, up[1], up[2]};
    const tt_id cosine = tt_unary(g, TT_SQRT, tt_dot_product(g, level, level));
    return tt_binary(g, TT_ATAN2, tt_negate(g, up[0]), cosine);
}

/* From the loads as they are written, so that it is just what a user could have typed. */
static void find_acceleration(const context *c, tt_id *parts)
{
    tt_system *s = c->system;
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    tt_id force[3];
    for (size_t k = 0; k < 3; k++) {
        tt_derive(g, &b->written.potential, 1, b->state[TT_BODY_POSITION + k], &force[k]);
        force[k] = tt_subtract(g, b->written.force[k], force[k]);
    }
    tt_body_acceleration(g, b, force, b->written.properties.mass, parts);
    if (!c->state)
        return;
    tt_body_in_state(s, parts, 3);
    tt_substitute(g, parts, 3,
                  (tt_substitution){s->variable_ids, c->state, s->model->moving_count});
}

static tt_status find(tt_scope *scope, size_t name, tt_place place, tt_operand *value,
                      tt_error *error)
{
    const context *c = scope->implied.context;
    if (name != ACCELERATION) {
        *value = (tt_operand){TT_SCALAR, {angle_of(scope->graph, scope->frames->rotation, name)}};
        return TT_OK;
    }
    TT_TRY(tt_body_read_loads(c->system, place, error));
    value->axes = TT_WORLD_AXES;
    find_acceleration(c, value->parts);
    return TT_OK;
}

tt_status tt_body_imply_names(tt_system *s, tt_scope *scope, const tt_id *state, tt_error *error)
{
    static const char *const of_pivot[] = {"yaw", "pitch", "roll", NULL};
    static const char *const of_free[] = {"yaw", "pitch", "roll", "acceleration", NULL};
    const tt_body *b = s->dynamics;
    const size_t count = state ? s->model->moving_count : 0;
    context *c = tt_arena_alloc(&scope->arena, 1, sizeof *c);
    tt_id *kept = tt_arena_alloc(&scope->arena, count, sizeof *kept);
    if (!c || !kept)
        return tt_fail_memory(error);
    *c = (context){s, state ? memcpy(kept, state, count * sizeof *kept) : NULL};
    scope->implied =
        (tt_implied){b->free ? of_free : of_pivot, find, c, s->scope.implied.in_definitions};
    return TT_OK;
}
