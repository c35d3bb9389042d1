/* From a body's text to its loads and energy. */
#include "model/body/system.h"

#include "expression/algebra.h"
#include "expression/derive.h"
#include "expression/rewrite.h"

#include <string.h>

tt_label tt_body_label(const tt_body *body, size_t index)
{
    static const tt_label labels[TT_FREE_STATES + TT_START_ANGLES] = {
        {"qw", "1", "attitude quaternion, scalar part"},
        {"qx", "1", "attitude quaternion, x part"},
        {"qy", "1", "attitude quaternion, y part"},
        {"qz", "1", "attitude quaternion, z part"},
        {"omega_x", "rad/s", "rate about the body's x axis"},
        {"omega_y", "rad/s", "rate about the body's y axis"},
        {"omega_z", "rad/s", "rate about the body's z axis"},
        {"x", "m", "position along x"},
        {"y", "m", "position along y"},
        {"z", "m", "height"},
        {"vx", "m/s", "velocity along x"},
        {"vy", "m/s", "velocity along y"},
        {"vz", "m/s", "velocity upward"},
        {"phi", "rad", "first z-x-z Euler angle"},
        {"theta", "rad", "second z-x-z Euler angle"},
        {"psi", "rad", "third z-x-z Euler angle"},
        {"yaw", "rad", "turn about z"},
        {"pitch", "rad", "then turn about y"},
        {"roll", "rad", "then turn about x"},
    };
    return labels[body->free || index < TT_PIVOT_STATES ? index
                                                        : index + TT_FREE_STATES - TT_PIVOT_STATES];
}

tt_status tt_body_bind_vectors(tt_scope *scope, const tt_body *body, const tt_id *state,
                               const tt_id *rotation, tt_error *error)
{
    scope->frames = tt_arena_alloc(&scope->arena, 1, sizeof *scope->frames);
    if (!scope->frames)
        return tt_fail_memory(error);
    memcpy(scope->frames->rotation, rotation, sizeof scope->frames->rotation);
    if (body->free) {
        TT_TRY(tt_scope_bind_vector(scope, "position", TT_WORLD_AXES, state + TT_WHERE, error));
        TT_TRY(tt_scope_bind_vector(scope, "velocity", TT_WORLD_AXES, state + TT_SPEED, error));
    }
    return tt_scope_bind_vector(scope, "omega", TT_BODY_AXES, state + TT_OMEGA, error);
}

tt_status tt_body_begin(tt_system *s, tt_error *error)
{
    tt_graph *g = &s->graph;
    tt_body_system *b = s->body = tt_arena_alloc(&s->scope.arena, 1, sizeof *b);
    if (!b)
        return tt_fail_memory(error);
    for (size_t i = 0; i < 9; i++)
        b->rotation[i] = tt_symbol(g, TT_POSITION, AT_ROTATION + i);
    for (size_t i = 0; i < 4; i++)
        b->state[i] = tt_symbol(g, TT_POSITION, AT_QUATERNION + i);
    for (size_t i = 0; i < 3; i++) {
        b->state[TT_OMEGA + i] = tt_symbol(g, TT_VELOCITY, i);
        if (s->text->body->free) {
            b->state[TT_WHERE + i] = tt_symbol(g, TT_POSITION, AT_POSITION + i);
            b->state[TT_SPEED + i] = tt_symbol(g, TT_VELOCITY, 3 + i);
        }
    }
    return tt_body_bind_vectors(&s->scope, s->text->body, b->state, b->rotation, error);
}

static tt_status read_fixed(tt_scope *scope, const tt_phrase *phrase, const char *what, tt_id *id,
                            tt_error *error)
{
    TT_TRY(tt_scope_read(scope, phrase->text, phrase->place, id, error));
    if (tt_varies(scope->graph, *id))
        return tt_fail_at(error, phrase->place,
                          "%s must be constant, but this depends on the time or the state", what);
    return TT_OK;
}

tt_status tt_body_read_inertia(tt_scope *scope, const tt_body *body, tt_error *error)
{
    const size_t spacing = body->inertia.count == 3 ? 4 : 1; /* moments go down the diagonal */
    for (size_t i = 0; i < body->inertia.count; i++)
        TT_TRY(read_fixed(scope, &body->inertia.items[i], "the inertia",
                          &scope->frames->inertia[i * spacing], error));
    scope->frames->has_inertia = true;
    return TT_OK;
}

static void add_to(tt_graph *g, tt_id *sum, const tt_id *terms)
{
    for (size_t i = 0; i < 3; i++)
        sum[i] = tt_add(g, sum[i], terms[i]);
}

static tt_status read_load(tt_system *s, const tt_load *load, tt_error *error)
{
    tt_graph *g = &s->graph;
    tt_id *loads = s->body->loads;
    tt_id vector[3];
    if (load->torque.text) {
        TT_TRY(tt_scope_read_vector(&s->scope, &load->torque, TT_BODY_AXES, vector, error));
        add_to(g, loads + TT_TORQUE, vector);
    }
    if (!load->force.text)
        return TT_OK;
    if (s->text->body->free) {
        TT_TRY(tt_scope_read_vector(&s->scope, &load->force, TT_WORLD_AXES, vector, error));
        add_to(g, loads + TT_FORCE, vector);
    } else if (!load->at.text) {
        return tt_fail_at(error, load->force.place,
                          "a force at the pivot does nothing; say where it acts, with 'at'");
    }
    if (load->at.text) {
        tt_id arm[3];
        TT_TRY(tt_scope_read_vector(&s->scope, &load->at, TT_BODY_AXES, arm, error));
        TT_TRY(tt_scope_read_vector(&s->scope, &load->force, TT_BODY_AXES, vector, error));
        tt_cross(g, arm, vector, vector);
        add_to(g, loads + TT_TORQUE, vector);
    }
    return TT_OK;
}

/* Takes from `load` the potential's rate of change as a symbol changes at this rate. */
static void pull(tt_graph *g, tt_id potential, tt_id symbol, tt_id rate, tt_id *load)
{
    tt_id slope = TT_ZERO;
    tt_derive(g, &potential, 1, symbol, &slope);
    *load = tt_subtract(g, *load, tt_multiply(g, slope, rate));
}

/* Turning about body axis k moves column j of the rotation toward column l, and l away from j. */
static void add_potential(tt_graph *g, tt_body_system *b)
{
    for (size_t k = 0; k < 3; k++) {
        tt_id *torque = &b->loads[TT_TORQUE + k];
        for (size_t row = 0; row < 9; row += 3) {
            const tt_id j = b->rotation[row + (k + 1) % 3];
            const tt_id l = b->rotation[row + (k + 2) % 3];
            pull(g, b->potential, j, l, torque);
            pull(g, b->potential, l, tt_negate(g, j), torque);
        }
        tt_id turning[4] = {TT_ZERO};
        turning[1 + k] = tt_number(g, 0.5);
        tt_quaternion_product(g, b->state, turning, turning);
        for (size_t i = 0; i < 4; i++)
            pull(g, b->potential, b->state[i], turning[i], torque);
        pull(g, b->potential, b->state[TT_WHERE + k], TT_ONE, &b->loads[TT_FORCE + k]);
    }
    pull(g, b->potential, tt_symbol(g, TT_TIME, 0), tt_number(g, -1), &b->loads[TT_POWER_OF_LOADS]);
}

static tt_id kinetic_energy(tt_system *s, const tt_id *omega, const tt_id *velocity)
{
    tt_graph *g = &s->graph;
    tt_id momentum[3];
    tt_transform(g, s->scope.frames->inertia, false, omega, momentum);
    const tt_id turning = tt_dot(g, omega, momentum);
    const tt_id twice =
        tt_add(g, turning, tt_multiply(g, s->body->mass, tt_dot(g, velocity, velocity)));
    return tt_multiply(g, tt_number(g, 0.5), twice);
}

/* Jacobi's integral: in a turning world, the energy of merely being carried round is taken off. */
static tt_id energy(tt_system *s)
{
    tt_graph *g = &s->graph;
    const tt_body_system *b = s->body;
    tt_id omega[3];
    tt_id velocity[3];
    tt_transform(g, b->rotation, true, b->turn_rate, omega);
    tt_cross(g, b->turn_rate, b->state + TT_WHERE, velocity);
    const tt_id own =
        tt_add(g, kinetic_energy(s, b->state + TT_OMEGA, b->state + TT_SPEED), b->potential);
    return tt_subtract(g, own, kinetic_energy(s, omega, velocity));
}

tt_status tt_body_read(tt_system *s, tt_error *error)
{
    tt_graph *g = &s->graph;
    const tt_body *text = s->text->body;
    tt_body_system *b = s->body;
    b->mass = TT_ONE;
    if (text->mass.text)
        TT_TRY(read_fixed(&s->scope, &text->mass, "the mass", &b->mass, error));
    for (size_t i = 0; i < text->rotation.count; i++)
        TT_TRY(read_fixed(&s->scope, &text->rotation.items[i], "the world's rotation",
                          &b->turn_rate[i], error));
    if (text->potential.text)
        TT_TRY(tt_scope_read(&s->scope, text->potential.text, text->potential.place, &b->potential,
                             error));
    if (tt_graph_at(g, b->potential).uses & TT_USES_VELOCITIES)
        return tt_fail_at(error, text->potential.place,
                          "a potential cannot depend on velocity; make this a load");
    for (size_t i = 0; i < text->load_count; i++)
        TT_TRY(read_load(s, &text->loads[i], error));

    const tt_id turning = tt_dot(g, b->loads + TT_TORQUE, b->state + TT_OMEGA);
    b->loads[TT_POWER_OF_LOADS] =
        tt_add(g, turning, tt_dot(g, b->loads + TT_FORCE, b->state + TT_SPEED));
    add_potential(g, b);
    s->outputs[0] = energy(s);
    tt_body_derive_start(s);
    return TT_OK;
}

static tt_id drop_zero_inputs(tt_graph *g, tt_id id, const tt_id *operands, void *context)
{
    const double *const *inputs = context;
    const tt_vertex v = tt_graph_at(g, id);
    return v.kind == TT_INPUT && *inputs && (*inputs)[v.index] == 0 ? TT_ZERO
                                                                    : tt_rebuild(g, id, operands);
}

bool tt_body_feels_velocity(tt_system *s, const double *inputs)
{
    tt_id loads[TT_POWER_OF_LOADS];
    memcpy(loads, s->body->loads, sizeof loads);
    tt_rewrite(&s->graph, loads, TT_COUNT(loads), drop_zero_inputs, (void *)&inputs);
    bool feels = false;
    for (size_t i = 0; i < TT_COUNT(loads); i++)
        feels |= (tt_graph_at(&s->graph, loads[i]).uses & TT_USES_VELOCITIES) != 0;
    return feels;
}
