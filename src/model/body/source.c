/* A body as the text that kernels/body/model.h describes: in an inertial frame, with its switching
 * times found. */
#include "model/body/system.h"

#include "model/expression/algebra.h"
#include "model/expression/derive.h"
#include "model/expression/lift.h"
#include "model/expression/lower.h"
#include "model/expression/rewrite.h"

#include <string.h>

enum {
    MOST_SWITCHES = 64
};

typedef struct beginning {
    tt_id values[BEGIN_SWITCHES + MOST_SWITCHES];
    size_t switches;
    bool too_many;
} beginning;

static void note_switch(beginning *begin, tt_id time)
{
    for (size_t i = 0; i < begin->switches; i++)
        if (begin->values[BEGIN_SWITCHES + i] == time)
            return;
    begin->too_many |= begin->switches == MOST_SWITCHES;
    if (!begin->too_many)
        begin->values[BEGIN_SWITCHES + begin->switches++] = time;
}

/* A comparison, min, max or abs of what is linear in time switches at a time known from the start.
 * It is made to choose its side by the phase, and to go on using the true time for its value. */
static tt_id switch_by_phase(tt_graph *g, tt_id id, const tt_id *operands, void *context)
{
    const tt_vertex v = tt_graph_at(g, id);
    const bool compares = v.operation >= TT_LESS && v.operation <= TT_AT_LEAST;
    const bool chooses = v.operation == TT_MIN || v.operation == TT_MAX || v.operation == TT_ABS;
    if ((v.uses & ~TT_USES_INPUTS) != TT_USES_TIME || v.kind != TT_OPERATION ||
        !(compares || chooses))
        return tt_rebuild(g, id, operands);

    const tt_id time = tt_symbol(g, TT_TIME, 0);
    tt_id gap = tt_subtract(g, operands[0], operands[1]);
    tt_id slope = TT_ZERO;
    tt_derive(g, &gap, 1, time, &slope);
    tt_substitute(g, &gap, 1, (tt_substitution){&time, NULL, 1});
    if (tt_varies(g, slope) || tt_varies(g, gap) || slope == TT_ZERO)
        return tt_rebuild(g, id, operands);
    note_switch(context, tt_divide(g, tt_negate(g, gap), slope));

    const tt_id at_phase =
        tt_add(g, gap, tt_multiply(g, slope, tt_symbol(g, TT_TIME, AT_PHASE - AT_TIME)));
    if (compares)
        return tt_apply(g, v.operation, at_phase, TT_ZERO, TT_ZERO);
    const tt_id first_wins =
        tt_apply(g, v.operation == TT_MIN ? TT_LESS : TT_GREATER, at_phase, TT_ZERO, TT_ZERO);
    return tt_apply(g, TT_IF, first_wins, operands[0],
                    v.operation == TT_ABS ? tt_negate(g, operands[0]) : operands[1]);
}

/* The world, which at t = 0 is the inertial frame, has turned by this much. */
static void turn_of_world(tt_graph *g, const tt_id *rate, tt_id *turn)
{
    const tt_id size = tt_apply(g, TT_SQRT, tt_dot(g, rate, rate), TT_ZERO, TT_ZERO);
    tt_id axis[3];
    for (size_t i = 0; i < 3; i++)
        axis[i] = tt_apply(g, TT_IF, size, tt_divide(g, rate[i], size), TT_ZERO);
    tt_turn_about(g, axis, tt_multiply(g, size, tt_symbol(g, TT_TIME, 0)), turn);
}

/* Euler's transformation of rates: adds `sign` times what being carried by the world gives. */
static void carry(tt_graph *g, const tt_id *rate, const tt_id *rotation, double sign, tt_id *state)
{
    tt_id omega[3];
    tt_id velocity[3];
    tt_transform(g, rotation, true, rate, omega);
    tt_cross(g, rate, state + TT_WHERE, velocity);
    const tt_id factor = tt_number(g, sign);
    for (size_t i = 0; i < 3; i++) {
        state[TT_OMEGA + i] = tt_add(g, state[TT_OMEGA + i], tt_multiply(g, factor, omega[i]));
        state[TT_SPEED + i] = tt_add(g, state[TT_SPEED + i], tt_multiply(g, factor, velocity[i]));
    }
}

/* The symbols have meant the state in the world. From here on they mean the inertial one. */
static void leave_the_world(tt_graph *g, const tt_body_system *b, tt_id *results, size_t count)
{
    tt_id turn[4];
    tt_id matrix[9];
    turn_of_world(g, b->turn_rate, turn);
    tt_rotation_of(g, turn, matrix);

    tt_id world[TT_COUNT(b->symbols)];
    memcpy(world, b->symbols, sizeof world);
    carry(g, b->turn_rate, b->rotation, -1, world);
    tt_transform(g, matrix, true, world + TT_WHERE, world + TT_WHERE);
    tt_transform(g, matrix, true, world + TT_SPEED, world + TT_SPEED);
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
    const tt_body_system *b = s->body;
    values[BEGIN_ALLOWED] = TT_ONE;
    for (size_t i = 0; i < TT_BODY_CONDITIONS + s->text->requirements.count; i++) {
        const tt_id condition =
            i < TT_BODY_CONDITIONS ? b->conditions[i] : s->requirements[i - TT_BODY_CONDITIONS];
        values[BEGIN_ALLOWED] = tt_apply(g, TT_AND, values[BEGIN_ALLOWED], condition, TT_ZERO);
    }
    values[BEGIN_MASS] = s->text->body->free ? b->mass : TT_ONE;
    memcpy(values + BEGIN_INERTIA, s->scope.frames->inertia, sizeof s->scope.frames->inertia);

    tt_id start[TT_FREE_STATES];
    tt_id rotation[9];
    memcpy(start, b->start, sizeof start);
    tt_rotation_of(g, start, rotation);
    carry(g, b->turn_rate, rotation, 1, start);
    memcpy(values + BEGIN_QUATERNION, start, 4 * sizeof(tt_id));
    memcpy(values + BEGIN_OMEGA, start + TT_OMEGA, 3 * sizeof(tt_id));
    memcpy(values + BEGIN_POSITION, start + TT_WHERE, 3 * sizeof(tt_id));
    memcpy(values + BEGIN_VELOCITY, start + TT_SPEED, 3 * sizeof(tt_id));
}

tt_status tt_body_write(tt_system *s, tt_text *source, tt_error *error)
{
    tt_graph *g = &s->graph;
    const tt_body_system *b = s->body;
    const size_t states = tt_state_count(s->text);
    const size_t quantities = states + 1 + s->text->observables.count;
    tt_id *results = tt_arena_alloc(&s->scope.arena, TT_LOAD_RESULTS + quantities, sizeof *results);
    if (!results)
        return tt_fail_memory(error);
    memcpy(results, b->loads, sizeof b->loads);
    memcpy(results + TT_LOAD_RESULTS, b->state, states * sizeof(tt_id));
    memcpy(results + TT_LOAD_RESULTS + states, s->outputs, (quantities - states) * sizeof(tt_id));

    beginning begin = {.switches = 0};
    describe_start(s, begin.values);
    tt_rewrite(g, results, TT_LOAD_RESULTS, switch_by_phase, &begin);
    if (begin.too_many)
        return tt_fail_at(error, s->text->place,
                          "the loads are beyond the limit of %d switching times", MOST_SWITCHES);
    leave_the_world(g, b, results, TT_LOAD_RESULTS + quantities);
    tt_lower(g, results, TT_LOAD_RESULTS + quantities);

    tt_text_add(source, "#include \"kernels/body/model.h\"\n\n");
    tt_text_add(source, "enum { INPUTS = %zu, QUANTITIES = %zu, ENERGY = %zu, SWITCHES = %zu };\n",
                s->text->parameters.count + tt_start_count(s->text), quantities, states,
                begin.switches);
    tt_text_add(
        source, "enum { IS_FREE = %d, FEELS_VELOCITY = %d, HAS_POWER = %d, JUMPS_IN_TIME = %d };\n",
        s->text->body->free, tt_body_feels_velocity(s, NULL), results[TT_POWER_OF_LOADS] != TT_ZERO,
        tt_can_jump(g, &b->potential, 1, TT_USES_TIME));
    const tt_routine routines[] = {
        {"model_begin", TT_FROM_INPUTS, begin.values, BEGIN_SWITCHES + begin.switches, false},
        {"model_loads", TT_IN_A_STEP, results, TT_POWER_OF_LOADS, false},
        {"model_power", TT_IN_A_STEP, results + TT_POWER_OF_LOADS, 1, false},
        {"model_observe", TT_ASIDE, results + TT_LOAD_RESULTS, quantities, false},
    };
    tt_emit_model(g, (tt_point_layout){AT_TIME, AT_PLACED - AT_TIME}, routines, TT_COUNT(routines),
                  source);
    return TT_OK;
}
