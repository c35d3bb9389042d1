/* A body as the text that kernels/methods/body/model.h describes: in an inertial frame, with its
 * switching times found. */
#include "model/body/body.h"

#include "codegen/lift.h"
#include "codegen/lower.h"
#include "expression/algebra.h"
#include "expression/rewrite.h"
#include "kernels/methods/body/layout.h"
#include "model/body/quaternion.h"
#include "model/body/switches.h"

#include <string.h>

/* What follows the loads among the results. */
enum {
    ENERGY_IN_PHASE = TT_LOAD_RESULTS,
    OBSERVED
};

/* The world, which at t = 0 is the inertial frame, has turned by this much. */
static void frame_attitude(tt_graph *g, const tt_id *rate, tt_id *turn)
{
    const tt_id size = tt_apply(g, TT_SQRT, tt_dot_product(g, rate, rate), TT_ZERO, TT_ZERO);
    tt_id axis[3];
    for (size_t i = 0; i < 3; i++)
        axis[i] = tt_apply(g, TT_IF, size, tt_divide(g, rate[i], size), TT_ZERO);
    tt_axis_angle(g, axis, tt_multiply(g, size, tt_symbol(g, TT_TIME, 0)), turn);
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

/* The symbols have meant the state in the world. From here on they mean the inertial one. */
static void to_inertial_frame(tt_graph *g, const tt_body *b, tt_id *results, size_t count)
{
    tt_id turn[4];
    tt_id matrix[9];
    frame_attitude(g, b->frame_rate, turn);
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
}

static void describe_start(tt_system *s, tt_id *values)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    values[BEGIN_ALLOWED] = TT_ONE;
    for (size_t i = 0; i < TT_BODY_CONDITIONS + s->model->requirement_count; i++) {
        const tt_id condition =
            i < TT_BODY_CONDITIONS ? b->conditions[i] : s->requirement_ids[i - TT_BODY_CONDITIONS];
        values[BEGIN_ALLOWED] = tt_apply(g, TT_AND, values[BEGIN_ALLOWED], condition, TT_ZERO);
    }
    values[BEGIN_MASS] = b->free ? b->mass : TT_ONE;
    memcpy(values + BEGIN_INERTIA, s->scope.frames->inertia, sizeof s->scope.frames->inertia);

    tt_id start[TT_FREE_STATES];
    tt_id rotation[9];
    memcpy(start, b->start, sizeof start);
    tt_rotation_of(g, start, rotation);
    transport(g, b->frame_rate, rotation, 1, start);
    memcpy(values + BEGIN_QUATERNION, start, 4 * sizeof(tt_id));
    memcpy(values + BEGIN_OMEGA, start + TT_BODY_OMEGA, 3 * sizeof(tt_id));
    memcpy(values + BEGIN_POSITION, start + TT_BODY_POSITION, 3 * sizeof(tt_id));
    memcpy(values + BEGIN_VELOCITY, start + TT_BODY_VELOCITY, 3 * sizeof(tt_id));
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

tt_status tt_body_emit(tt_system *s, tt_text *source, tt_error *error)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    const size_t energy = s->model->state_count;
    const size_t quantities = s->model->variable_count;
    tt_id *results = tt_arena_alloc(&s->scope.arena, OBSERVED + quantities, sizeof *results);
    if (!results)
        return tt_fail_memory(error);
    memcpy(results, b->loads, sizeof b->loads);
    results[ENERGY_IN_PHASE] = s->variable_ids[energy];
    memcpy(results + OBSERVED, s->variable_ids, quantities * sizeof(tt_id));

    tt_id begin[BEGIN_SWITCHES + TT_MOST_SWITCHES];
    tt_switches switches = {.count = 0};
    describe_start(s, begin);
    tt_locate_switches(g, results, TT_LOAD_RESULTS, &switches);
    const bool located = tt_locate_switches(g, results + ENERGY_IN_PHASE, 1, &switches);
    if (switches.too_many)
        return tt_fail_at(error, s->file->place,
                          "the loads are beyond the limit of %d switching times", TT_MOST_SWITCHES);
    memcpy(begin + BEGIN_SWITCHES, switches.times, sizeof switches.times);
    to_inertial_frame(g, b, results, OBSERVED + quantities);
    const bool linear_power = has_linear_power(g, b, results[TT_POWER_OF_LOADS]);
    const bool only_weight =
        find_lever(g, b, results + TT_TORQUE, begin + BEGIN_LEVER) && !b->free && !linear_power;
    tt_lower(g, results, OBSERVED + quantities);

    tt_text_add(source, "#include \"kernels/methods/body/model.h\"\n\n");
    tt_text_add(source, "enum { INPUTS = %zu, QUANTITIES = %zu, ENERGY = %zu, SWITCHES = %zu };\n",
                s->model->input_count, quantities, energy, switches.count);
    tt_text_add(source, "enum { IS_FREE = %d, FEELS_VELOCITY = %d, HAS_POWER = %d };\n", b->free,
                tt_system_depends_on_velocity(s, NULL), results[TT_POWER_OF_LOADS] != TT_ZERO);
    tt_text_add(source, "enum { HAS_LINEAR_POWER = %d, JUMPS_IN_TIME = %d, JUMPS_UNSEEN = %d };\n",
                linear_power, tt_can_jump(g, &b->potential, 1, TT_USES_TIME), !located);
    tt_text_add(source, "enum { ONLY_WEIGHT = %d, LOADS_READ = %u };\n", only_weight,
                (unsigned)(tt_uses(g, results, TT_LOAD_RESULTS) & TT_USES_POSITIONS));
    const tt_model_function functions[] = {
        {"model_begin", begin, BEGIN_SWITCHES + switches.count, TT_FROM_INPUTS, false},
        {"model_loads", results, TT_POWER_OF_LOADS, TT_IN_A_STEP, false},
        {"model_power", results + TT_POWER_OF_LOADS, 1, TT_IN_A_STEP, false},
        {"model_energy", results + ENERGY_IN_PHASE, 1, TT_OUTSIDE_A_STEP, false},
        {"model_observe", results + OBSERVED, quantities, TT_OUTSIDE_A_STEP, false},
    };
    tt_emit_model(g, (tt_point_layout){AT_TIME, AT_PLACED - AT_TIME}, functions,
                  TT_COUNT(functions), source);
    return TT_OK;
}
