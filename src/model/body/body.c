/* From a file to a body's state, loads and energy. */
#include "model/body/body.h"

#include "expression/algebra.h"
#include "expression/rewrite.h"
#include "kernels/methods/body/layout.h"
#include "model/body/quaternion.h"
#include "model/read.h"
#include "model/states.h"

#include <string.h>

#define POSSIBLE_BODY                                                                           \
    "a quaternion of unit length, and principal moments of inertia that are positive and none " \
    "above the sum of the other two"

/* ---- The state ---- */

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

static void make_symbols(tt_graph *g, tt_body *b)
{
    for (size_t i = 0; i < 9; i++)
        b->rotation[i] = tt_symbol(g, TT_POSITION, AT_ROTATION + i);
    for (size_t i = 0; i < 4; i++)
        b->state[i] = tt_symbol(g, TT_POSITION, AT_QUATERNION + i);
    for (size_t i = 0; i < 3; i++) {
        b->state[TT_BODY_OMEGA + i] = tt_symbol(g, TT_VELOCITY, i);
        if (b->free) {
            b->state[TT_BODY_POSITION + i] = tt_symbol(g, TT_POSITION, AT_POSITION + i);
            b->state[TT_BODY_VELOCITY + i] = tt_symbol(g, TT_VELOCITY, 3 + i);
        }
    }
}

static tt_status bind_vectors(tt_scope *scope, const tt_body *b, const tt_id *state,
                              const tt_id *rotation, tt_error *error)
{
    scope->frames = tt_arena_alloc(&scope->arena, 1, sizeof *scope->frames);
    if (!scope->frames)
        return tt_fail_memory(error);
    memcpy(scope->frames->rotation, rotation, sizeof scope->frames->rotation);
    if (b->free) {
        TT_TRY(tt_scope_bind_vector(scope, "position", TT_WORLD_AXES, state + TT_BODY_POSITION,
                                    error));
        TT_TRY(tt_scope_bind_vector(scope, "velocity", TT_WORLD_AXES, state + TT_BODY_VELOCITY,
                                    error));
    }
    return tt_scope_bind_vector(scope, "omega", TT_BODY_AXES, state + TT_BODY_OMEGA, error);
}

static tt_input start_of(tt_system *s, tt_label label, tt_attitude attitude)
{
    return (tt_input){.label.meaning = tt_system_print(s, "%s, at the start", label.meaning),
                      .default_value = strcmp(label.name, "qw") == 0,
                      .attitude = attitude};
}

static tt_status add_state(tt_system *s, const tt_body *b, tt_error *error)
{
    for (size_t i = 0; i < (b->free ? TT_FREE_STATES : TT_PIVOT_STATES); i++) {
        const tt_input start =
            start_of(s, labels[i], i < TT_BODY_OMEGA ? TT_QUATERNION : TT_NO_ATTITUDE);
        TT_TRY(tt_add_state(s, (tt_variable){labels[i], .role = TT_ROLE_STATE}, b->state[i], start,
                            s->file->place, error));
    }
    for (size_t i = 0; i < TT_START_ANGLES; i++) {
        const tt_label angle = labels[TT_FREE_STATES + i];
        const tt_input start = start_of(s, angle, i < 3 ? TT_EULER_ANGLES : TT_YAW_PITCH_ROLL);
        TT_TRY(tt_add_start(s, angle, start, s->file->place, error));
    }
    return tt_add_states(s, TT_BODY_VELOCITIES, error);
}

/* ---- Inertia and loads ---- */

static tt_status read_constant(tt_scope *scope, const tt_node *node, const char *what, tt_id *id,
                               tt_error *error)
{
    TT_TRY(tt_read_expression(scope, node, id, error));
    if (tt_varies(scope->graph, *id) || tt_reads_kind(scope->graph, *id, TT_DISCRETE))
        return tt_fail_at(error, node->expression_place,
                          "%s must be constant, but this depends on the time or the state", what);
    return TT_OK;
}

static tt_status read_inertia(tt_scope *scope, const tt_body *b, tt_error *error)
{
    for (size_t i = 0; i < TT_COUNT(b->inertia_texts); i++)
        if (b->inertia_texts[i])
            TT_TRY(
                tt_read_expression(scope, b->inertia_texts[i], &scope->frames->inertia[i], error));
    scope->frames->has_inertia = true;
    return TT_OK;
}

static tt_status read_vector(tt_system *s, const tt_node *node, tt_axes axes, tt_id *parts,
                             tt_error *error)
{
    return tt_scope_read_vector(&s->scope, node->expression, node->expression_place, axes, parts,
                                error);
}

static void add_to(tt_graph *g, tt_id *sum, const tt_id *terms)
{
    for (size_t i = 0; i < 3; i++)
        sum[i] = tt_add(g, sum[i], terms[i]);
}

static tt_status read_load(tt_system *s, tt_body *b, const tt_node *load, tt_error *error)
{
    tt_graph *g = &s->graph;
    const tt_node *torque = tt_node_find(load, "torque");
    const tt_node *force = tt_node_find(load, "force");
    const tt_node *at = tt_node_find(load, "at");
    tt_id vector[3];
    if (torque) {
        TT_TRY(read_vector(s, torque, TT_BODY_AXES, vector, error));
        add_to(g, b->loads + TT_TORQUE, vector);
    }
    if (force && b->free) {
        TT_TRY(read_vector(s, force, TT_WORLD_AXES, vector, error));
        add_to(g, b->loads + TT_FORCE, vector);
    } else if (force && !at) {
        return tt_fail_at(error, force->expression_place,
                          "a force at the pivot does nothing; say where it acts, with 'at'");
    }
    if (force && at) {
        tt_id arm[3];
        TT_TRY(read_vector(s, at, TT_BODY_AXES, arm, error));
        TT_TRY(read_vector(s, force, TT_BODY_AXES, vector, error));
        tt_cross_product(g, arm, vector, vector);
        add_to(g, b->loads + TT_TORQUE, vector);
    }
    return TT_OK;
}

/* Takes from `load` the potential's rate of change as a symbol changes at this rate. */
static void subtract_derivative(tt_graph *g, tt_id potential, tt_id symbol, tt_id rate, tt_id *load)
{
    tt_id derivative = TT_ZERO;
    tt_derive(g, &potential, 1, symbol, &derivative);
    *load = tt_subtract(g, *load, tt_multiply(g, derivative, rate));
}

/* Turning about body axis k moves column j of the rotation toward column l, and l away from j. */
static void add_potential(tt_graph *g, tt_body *b)
{
    for (size_t k = 0; k < 3; k++) {
        tt_id *torque = &b->loads[TT_TORQUE + k];
        for (size_t row = 0; row < 9; row += 3) {
            const tt_id j = b->rotation[row + (k + 1) % 3];
            const tt_id l = b->rotation[row + (k + 2) % 3];
            subtract_derivative(g, b->potential, j, l, torque);
            subtract_derivative(g, b->potential, l, tt_negate(g, j), torque);
        }
        tt_id turning[4] = {TT_ZERO};
        turning[1 + k] = tt_number(g, 0.5);
        tt_quaternion_product(g, b->state, turning, turning);
        for (size_t i = 0; i < 4; i++)
            subtract_derivative(g, b->potential, b->state[i], turning[i], torque);
        subtract_derivative(g, b->potential, b->state[TT_BODY_POSITION + k], TT_ONE,
                            &b->loads[TT_FORCE + k]);
    }
    subtract_derivative(g, b->potential, tt_symbol(g, TT_TIME, 0), tt_number(g, -1),
                        &b->loads[TT_POWER_OF_LOADS]);
}

static tt_id kinetic_energy(tt_system *s, const tt_id *omega, const tt_id *velocity)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    tt_id momentum[3];
    tt_transform(g, b->current.inertia, false, omega, momentum);
    const tt_id turning = tt_dot_product(g, omega, momentum);
    const tt_id twice =
        tt_add(g, turning, tt_multiply(g, b->current.mass, tt_dot_product(g, velocity, velocity)));
    return tt_multiply(g, tt_number(g, 0.5), twice);
}

/* The energy. In a turning world, the energy of merely being carried round is taken off. */
static tt_id jacobi_integral(tt_system *s, tt_id potential)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    tt_id omega[3];
    tt_id velocity[3];
    tt_transform(g, b->rotation, true, b->frame_rate, omega);
    tt_cross_product(g, b->frame_rate, b->state + TT_BODY_POSITION, velocity);
    const tt_id own = tt_add(
        g, kinetic_energy(s, b->state + TT_BODY_OMEGA, b->state + TT_BODY_VELOCITY), potential);
    return tt_subtract(g, own, kinetic_energy(s, omega, velocity));
}

static tt_status read_loads(tt_system *s, tt_body *b, tt_error *error)
{
    tt_graph *g = &s->graph;
    const tt_node *rotation = tt_node_find(tt_system_key(s, "frame"), "rotation");
    const tt_node *potential = tt_system_key(s, "potential");
    const tt_node *loads = tt_system_key(s, "loads");
    b->current.mass = TT_ONE;
    if (b->mass_text)
        TT_TRY(tt_read_expression(&s->scope, b->mass_text, &b->current.mass, error));
    memcpy(b->current.inertia, s->scope.frames->inertia, sizeof b->current.inertia);
    TT_TRY(tt_body_check_properties(s, error));
    tt_id *rate = b->frame_rate;
    TT_EACH_ITEM (item, rotation)
        TT_TRY(read_constant(&s->scope, item, "the world's rotation", rate++, error));
    if (potential)
        TT_TRY(tt_read_expression(&s->scope, potential, &b->potential, error));
    if (potential && (tt_uses(g, &b->potential, 1) & TT_USES_VELOCITIES))
        return tt_fail_at(error, potential->expression_place,
                          "a potential cannot depend on velocity, or on a state that has a rate; "
                          "make this a load");
    TT_EACH_ITEM (load, loads)
        TT_TRY(read_load(s, b, load, error));
    return TT_OK;
}

tt_status tt_body_read_loads(tt_system *s, tt_place wanted_at, tt_error *error)
{
    tt_body *b = s->dynamics;
    if (b->written.is_read)
        return TT_OK;
    if (b->written.is_being_read || !s->scope.frames->has_inertia)
        return tt_fail_at(error, wanted_at,
                          "the acceleration follows from the body and its loads, so they cannot "
                          "use it");
    const tt_index *indices = s->scope.indices;
    s->scope.indices = NULL;
    b->written.is_being_read = true;
    const tt_status status = read_loads(s, b, error);
    s->scope.indices = indices;
    b->written.is_read = status == TT_OK;
    b->written.properties = b->current;
    b->written.potential = b->potential;
    memcpy(b->written.force, b->loads + TT_FORCE, sizeof b->written.force);
    return status;
}

static tt_status read_dynamics(tt_system *s, tt_body *b, tt_error *error)
{
    tt_graph *g = &s->graph;
    TT_TRY(tt_body_read_loads(s, s->file->place, error));
    TT_TRY(tt_read_rates(s, error));
    tt_body_freeze(s);

    const tt_id turning = tt_dot_product(g, b->loads + TT_TORQUE, b->state + TT_BODY_OMEGA);
    b->loads[TT_POWER_OF_LOADS] =
        tt_add(g, turning, tt_dot_product(g, b->loads + TT_FORCE, b->state + TT_BODY_VELOCITY));
    add_potential(g, b);
    if (s->model->changes_mass)
        b->loads[TT_POWER_OF_LOADS] =
            tt_add(g, b->loads[TT_POWER_OF_LOADS],
                   tt_body_power_of_change(s, jacobi_integral(s, TT_ZERO)));
    s->power = b->loads[TT_POWER_OF_LOADS];
    s->forces = b->loads;
    s->force_count = TT_POWER_OF_LOADS;
    if (s->model->changes_mass) {
        s->forces = tt_body_gather(b);
        s->force_count = TT_COUNT(b->gathered);
    }
    for (size_t k = 0; b->free && k < 3; k++)
        s->variables[TT_BODY_POSITION + k].rate = TT_BODY_VELOCITY + k;
    return TT_OK;
}

/* ---- The formulation ---- */

static void describe(tt_model *model, const tt_body *b)
{
    model->meaning = b->free ? "a free rigid body" : "a rigid body on a pivot";
    model->conventions = "the quaternion is scalar first and takes body axes to world axes; z is "
                         "up; omega is in body axes; all is relative to the world";
    model->implied_requirements = b->free ? "a positive mass, " POSSIBLE_BODY : POSSIBLE_BODY;
    model->attitude = model->start_attitude = TT_QUATERNION;
}

static tt_status read_body(tt_system *s, tt_error *error)
{
    tt_body *b = s->dynamics = tt_arena_alloc(&s->scope.arena, 1, sizeof *b);
    if (!b)
        return tt_fail_memory(error);
    TT_TRY(tt_body_read_keys(s->file, b, error));
    describe(s->model, b);
    make_symbols(&s->graph, b);
    TT_TRY(bind_vectors(&s->scope, b, b->state, b->rotation, error));
    TT_TRY(tt_body_imply_names(s, &s->scope, NULL, error));
    TT_TRY(add_state(s, b, error));
    TT_TRY(tt_read_inputs(s, error));
    TT_TRY(read_inertia(&s->scope, b, error));
    TT_TRY(tt_read_definitions(s, error));
    TT_TRY(read_dynamics(s, b, error));
    const tt_id energy = jacobi_integral(s, b->potential);
    tt_body_derive_start(s);
    TT_TRY(tt_read_outputs(s, energy, error));
    tt_body_at_start(s, s->requirement_ids, s->model->requirement_count);
    return TT_OK;
}

static tt_status bind_body(tt_system *s, tt_scope *scope, const tt_id *state, tt_error *error)
{
    tt_id rotation[9];
    tt_rotation_of(scope->graph, state, rotation);
    TT_TRY(bind_vectors(scope, s->dynamics, state, rotation, error));
    TT_TRY(tt_body_imply_names(s, scope, state, error));
    return read_inertia(scope, s->dynamics, error);
}

const tt_formulation tt_body_formulation = {
    .keys = (const char *const[]){"body", "frame", "potential", "loads", NULL},
    .misplaced_key = "a rigid body, but the model has no 'body'",
    .implied_names = "",
    .read = read_body,
    .check = tt_body_check,
    .emit = tt_body_emit,
    .methods = tt_body_methods,
    .bind = bind_body,
    .rates = tt_body_rates,
    .cross = tt_body_cross,
    .in_state = tt_body_in_state,
    .write = tt_body_write_keys,
};
