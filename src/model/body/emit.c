/* A body as the text that kernels/methods/body/model.h describes: in an inertial frame. */
#include "model/body/body.h"

#include "codegen/lift.h"
#include "codegen/lower.h"
#include "expression/algebra.h"
#include "expression/linear.h"
#include "expression/rewrite.h"
#include "kernels/methods/body/layout.h"
#include "model/body/quaternion.h"

#include <string.h>

enum {
    PLAIN_FUNCTIONS = 6
};

/* Among the results, the loads are followed by the states' rates. */
enum {
    STATE_RATES = TT_POWER_OF_LOADS,
    POWER = STATE_RATES + TT_MOST_COORDINATES,
    OBSERVED
};

/* The world, which at t = 0 is the inertial frame, has turned by this much. Only the `smooth` form
 * has the right derivative by a rate of 0. */
static void frame_attitude(tt_graph *g, const tt_id *rate, bool smooth, tt_id *turn)
{
    const tt_id size = tt_apply(g, TT_SQRT, tt_dot_product(g, rate, rate), TT_ZERO, TT_ZERO);
    tt_id axis[3];
    for (size_t i = 0; i < 3; i++)
        axis[i] = tt_apply(g, TT_IF, size, tt_divide(g, rate[i], size), TT_ZERO);
    tt_axis_angle(g, axis, tt_multiply(g, size, tt_symbol(g, TT_TIME, 0)), turn);
    for (size_t i = 0; smooth && i < 4; i++) {
        const tt_id half_time = tt_multiply(g, tt_number(g, 0.5), tt_symbol(g, TT_TIME, 0));
        turn[i] = tt_if(g, size, turn[i], i == 0 ? TT_ONE : tt_multiply(g, rate[i - 1], half_time));
    }
}

/* Euler's transformation of rates: adds `sign` times what being carried by the world gives. */
static void transport(tt_graph *g, const tt_id *rate, const tt_id *rotation, double sign,
                      tt_id *state)
{
    tt_id omega[3];
    tt_id velocity[3];
    tt_transform(g, rotation, true, rate, omega);
    tt_cross_product(g, rate, state + TT_BODY_POSITION, velocity);
    const tt_id factor = tt_number(g, sign);
    for (size_t i = 0; i < 3; i++) {
        state[TT_BODY_OMEGA + i] =
            tt_add(g, state[TT_BODY_OMEGA + i], tt_multiply(g, factor, omega[i]));
        state[TT_BODY_VELOCITY + i] =
            tt_add(g, state[TT_BODY_VELOCITY + i], tt_multiply(g, factor, velocity[i]));
    }
}

void tt_body_to_inertial_frame(tt_system *s, bool smooth, tt_id *results, size_t count)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    tt_id turn[4];
    tt_id matrix[9];
    frame_attitude(g, b->frame_rate, smooth, turn);
    tt_rotation_of(g, turn, matrix);

    tt_id world[TT_COUNT(b->symbols)];
    memcpy(world, b->symbols, sizeof world);
    transport(g, b->frame_rate, b->rotation, -1, world);
    tt_transform(g, matrix, true, world + TT_BODY_POSITION, world + TT_BODY_POSITION);
    tt_transform(g, matrix, true, world + TT_BODY_VELOCITY, world + TT_BODY_VELOCITY);
    for (size_t j = 0; j < 3; j++) {
        tt_id column[] = {b->rotation[j], b->rotation[3 + j], b->rotation[6 + j]};
        tt_transform(g, matrix, true, column, column);
        for (size_t i = 0; i < 3; i++)
            world[TT_FREE_STATES + 3 * i + j] = column[i];
        turn[1 + j] = tt_negate(g, turn[1 + j]);
    }
    tt_quaternion_product(g, turn, b->state, world);

    tt_substitute(g, results, count, (tt_substitution){b->symbols, world, TT_COUNT(world)});
    tt_transform(g, matrix, false, results + TT_FORCE, results + TT_FORCE);
    if (s->model->changes_mass)
        tt_body_to_reference(s, results);
}

/* `state` is in the inertial frame's axes, but its rates are still relative to the world. */
static void describe_state(tt_system *s, tt_id *state, const tt_id *states, tt_id *values)
{
    const tt_body *b = s->dynamics;
    tt_id rotation[9];
    tt_rotation_of(&s->graph, state, rotation);
    transport(&s->graph, b->frame_rate, rotation, 1, state);
    memcpy(values + BEGIN_QUATERNION, state, 4 * sizeof(tt_id));
    memcpy(values + BEGIN_OMEGA, state + TT_BODY_OMEGA, 3 * sizeof(tt_id));
    memcpy(values + BEGIN_POSITION, state + TT_BODY_POSITION, 3 * sizeof(tt_id));
    memcpy(values + BEGIN_VELOCITY, state + TT_BODY_VELOCITY, 3 * sizeof(tt_id));
    memcpy(values + BEGIN_STATES, states, s->rate_count * sizeof(tt_id));
}

/* An event may have set the quaternion. */
void tt_body_describe_resumption(tt_system *s, bool smooth, tt_id *values)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    const size_t own = s->model->moving_count - s->rate_count;
    tt_id state[TT_FREE_STATES] = {TT_ZERO}, states[TT_MOST_COORDINATES], turn[4], matrix[9];
    for (size_t i = 0; i < s->model->moving_count; i++)
        *(i < own ? &state[i] : &states[i - own]) = tt_symbol(g, TT_ARGUMENT, i);
    const tt_id length = tt_unary(g, TT_SQRT, tt_inner_product(g, state, state, 4));
    for (size_t i = 0; i < 4; i++)
        state[i] = tt_divide(g, state[i], length);

    const tt_id time = tt_symbol(g, TT_TIME, 0);
    const tt_id now = tt_symbol(g, TT_ARGUMENT, s->model->state_count);
    frame_attitude(g, b->frame_rate, smooth, turn);
    tt_substitute(g, turn, 4, (tt_substitution){&time, &now, 1});
    tt_rotation_of(g, turn, matrix);
    tt_quaternion_product(g, turn, state, state);
    tt_transform(g, matrix, false, state + TT_BODY_POSITION, state + TT_BODY_POSITION);
    tt_transform(g, matrix, false, state + TT_BODY_VELOCITY, state + TT_BODY_VELOCITY);
    describe_state(s, state, states, values);
}

static void describe_start(tt_system *s, tt_id *values)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    values[BEGIN_ALLOWED] = b->may_start;
    for (size_t i = s->model->changes_mass ? TT_ATTITUDE_IS_POSSIBLE : 0;
         i < TT_BODY_CONDITIONS + s->model->requirement_count; i++) {
        const tt_id condition =
            i < TT_BODY_CONDITIONS ? b->conditions[i] : s->requirement_ids[i - TT_BODY_CONDITIONS];
        values[BEGIN_ALLOWED] = tt_apply(g, TT_AND, values[BEGIN_ALLOWED], condition, TT_ZERO);
    }
    values[BEGIN_MASS] = b->free ? b->reference.mass : TT_ONE;
    memcpy(values + BEGIN_INERTIA, b->reference.inertia, sizeof b->reference.inertia);

    tt_id start[TT_FREE_STATES];
    memcpy(start, b->start, sizeof start);
    describe_state(s, start, s->start_ids + s->model->moving_count - s->rate_count, values);
}

/* Loads that do not feel velocity have a power that is linear in it. So a power of a higher degree,
 * like that of damping, is 0 wherever a split method may be used. */
static bool has_linear_power(tt_graph *g, const tt_body *b, tt_id power)
{
    tt_id rates[6];
    memcpy(rates, b->symbols + TT_BODY_OMEGA, 3 * sizeof(tt_id));
    memcpy(rates + 3, b->symbols + TT_BODY_VELOCITY, 3 * sizeof(tt_id));
    tt_id terms[1 + TT_COUNT(rates)] = {power};
    for (size_t i = 0; i < TT_COUNT(rates); i++)
        tt_derive(g, &power, 1, rates[i], &terms[1 + i]);
    tt_substitute(g, terms, TT_COUNT(terms), (tt_substitution){rates, NULL, TT_COUNT(rates)});
    for (size_t i = 0; i < TT_COUNT(terms); i++)
        if (terms[i] != TT_ZERO)
            return true;
    return false;
}

/* Whether the torque at rest is the upward direction crossed with a constant `lever`. */
static bool find_lever(tt_graph *g, const tt_body *b, const tt_id *torque, tt_id *lever)
{
    const tt_id *up = b->rotation + 6;
    tt_id at_rest[3];
    tt_id without_up[3];
    tt_id jacobian[3][3];
    memcpy(at_rest, torque, sizeof at_rest);
    tt_substitute(g, at_rest, 3, (tt_substitution){b->state + TT_BODY_OMEGA, NULL, 3});
    memcpy(without_up, at_rest, sizeof at_rest);
    tt_substitute(g, without_up, 3, (tt_substitution){up, NULL, 3});
    for (size_t j = 0; j < 3; j++)
        tt_derive(g, at_rest, 3, up[j], jacobian[j]);

    bool found = !tt_can_jump(g, at_rest, 3, TT_USES_POSITIONS);
    for (size_t k = 0; k < 3; k++) {
        const size_t next = (k + 1) % 3;
        const size_t last = (k + 2) % 3;
        lever[k] = jacobian[last][next];
        found &= without_up[k] == TT_ZERO && jacobian[k][k] == TT_ZERO && !tt_varies(g, lever[k]) &&
                 jacobian[next][last] == tt_negate(g, lever[k]);
    }
    for (size_t k = 0; k < 3 && !found; k++)
        lever[k] = TT_ZERO;
    return found;
}

static void write_facts(tt_system *s, const tt_id *results, bool linear_power, bool only_weight,
                        tt_text *source)
{
    const tt_body *b = s->dynamics;
    tt_text_add(source, "#include \"kernels/methods/body/model.h\"\n\n");
    tt_text_add(source, "enum { INPUTS = %zu, QUANTITIES = %zu, ENERGY = %zu };\n",
                tt_kernel_input_count(s->model), s->model->variable_count, s->model->state_count);
    tt_text_add(source, "enum { STATES = %zu };\n", s->rate_count);
    tt_text_add(source, "enum { IS_FREE = %d, FEELS_VELOCITY = %d, HAS_POWER = %d };\n", b->free,
                tt_system_depends_on_velocity(s, NULL), results[POWER] != TT_ZERO);
    tt_text_add(source, "enum { HAS_LINEAR_POWER = %d, ONLY_WEIGHT = %d, LOADS_READ = %u };\n",
                linear_power, only_weight,
                (unsigned)(tt_uses(&s->graph, results, OBSERVED) & TT_USES_POSITIONS));
}

tt_status tt_body_emit(tt_system *s, tt_text *source, tt_error *error)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    const size_t quantities = s->model->variable_count;
    tt_id *results = tt_arena_alloc(&s->scope.arena, OBSERVED + quantities, sizeof *results);
    if (!results)
        return tt_fail_memory(error);
    memcpy(results, b->loads, TT_POWER_OF_LOADS * sizeof(tt_id));
    memcpy(results + STATE_RATES, s->state_rates, sizeof s->state_rates);
    results[POWER] = b->loads[TT_POWER_OF_LOADS];
    memcpy(results + OBSERVED, s->variable_ids, quantities * sizeof(tt_id));

    tt_id begin[BEGIN_STATES + TT_MOST_COORDINATES], resume[TT_COUNT(begin)] = {TT_ZERO};
    describe_start(s, begin);
    tt_body_to_inertial_frame(s, false, results, OBSERVED + quantities);
    if (s->model->changes_mass) { /* the start is judged by its energy */
        tt_id *energy = results + OBSERVED + s->model->state_count;
        *energy = tt_add(g, *energy, tt_body_guard(s));
    }
    const bool linear_power = has_linear_power(g, b, results[POWER]);
    const bool only_weight =
        find_lever(g, b, results + TT_TORQUE, begin + BEGIN_LEVER) && !b->free && !linear_power;
    tt_lower(g, results, OBSERVED + quantities);
    tt_reduce_strength(g, results, OBSERVED);
    tt_body_describe_resumption(s, false, resume);
    memcpy(resume + BEGIN_LEVER, begin + BEGIN_LEVER, 3 * sizeof(tt_id));

    write_facts(s, results, linear_power, only_weight, source);
    tt_model_function functions[PLAIN_FUNCTIONS + TT_BODY_TANGENT_FUNCTIONS] = {
        {"model_begin", begin, BEGIN_STATES + s->rate_count, TT_FROM_INPUTS, false},
        {"model_resume", resume, BEGIN_STATES + s->rate_count, TT_FROM_INPUTS, true},
        {"model_loads", results, STATE_RATES + s->rate_count, TT_IN_A_STEP, false},
        {"model_power", results + POWER, 1, TT_IN_A_STEP, false},
        {"model_energy", results + OBSERVED + s->model->state_count, 1, TT_OUTSIDE_A_STEP, false},
        {"model_observe", results + OBSERVED, quantities, TT_OUTSIDE_A_STEP, false},
    };
    if (s->variation.directions > 0)
        TT_TRY(tt_body_vary(s, begin + BEGIN_LEVER, functions + PLAIN_FUNCTIONS, source, error));
    tt_emit_model(
        g, (tt_point_layout){AT_TIME, tt_kernel_input_count(s->model), s->discretes->count},
        functions, s->variation.directions > 0 ? TT_COUNT(functions) : PLAIN_FUNCTIONS, source);
    return TT_OK;
}
