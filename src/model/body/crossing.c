/* What a monitor needs of a body: the rates of its state, and the check at a switch. */
#include "model/body/body.h"

#include "expression/algebra.h"
#include "expression/linear.h"
#include "expression/rewrite.h"
#include "model/body/quaternion.h"

#include <string.h>

/* A change in the potential of so many times the energy's rounding is a jump. */
#define LEAST_JUMP 4096

/* Euler's equations hold for the rate that includes the world's own. */
static void find_angular_acceleration(tt_system *s, tt_id *acceleration)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    const tt_id *omega = b->state + TT_BODY_OMEGA;
    tt_id carried[3], whole[3], momentum[3], gyroscopic[3];
    tt_matrix inertia = {0};
    tt_transform(g, b->rotation, true, b->frame_rate, carried);
    for (size_t i = 0; i < 3; i++) {
        whole[i] = tt_add(g, omega[i], carried[i]);
        memcpy(inertia.at[i], b->current.inertia + 3 * i, 3 * sizeof(tt_id));
    }
    tt_transform(g, b->current.inertia, false, whole, momentum);
    tt_cross_product(g, momentum, whole, gyroscopic);
    for (size_t i = 0; i < 3; i++)
        acceleration[i] = tt_add(g, b->loads[TT_TORQUE + i], gyroscopic[i]);
    tt_solve_symmetric(g, inertia, 3, false, acceleration);
    tt_cross_product(g, omega, carried, carried);
    for (size_t i = 0; i < 3; i++)
        acceleration[i] = tt_add(g, acceleration[i], carried[i]);
}

void tt_body_acceleration(tt_graph *g, const tt_body *b, const tt_id *force, tt_id mass,
                          tt_id *acceleration)
{
    const tt_id *velocity = b->state + TT_BODY_VELOCITY;
    tt_id apparent[3];
    tt_cross_product(g, b->frame_rate, b->state + TT_BODY_POSITION, apparent);
    for (size_t i = 0; i < 3; i++)
        apparent[i] = tt_add(g, apparent[i], tt_add(g, velocity[i], velocity[i]));
    tt_cross_product(g, apparent, b->frame_rate, apparent);
    for (size_t i = 0; i < 3; i++)
        acceleration[i] = tt_add(g, tt_divide(g, force[i], mass), apparent[i]);
}

void tt_body_rates(tt_system *s, tt_id *rates)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    tt_id spin[4] = {TT_ZERO};
    for (size_t i = 0; i < 3; i++)
        spin[1 + i] = tt_multiply(g, tt_number(g, 0.5), b->state[TT_BODY_OMEGA + i]);
    tt_quaternion_product(g, b->state, spin, rates);
    find_angular_acceleration(s, rates + TT_BODY_OMEGA);
    if (!b->free)
        return;
    memcpy(rates + TT_BODY_POSITION, b->state + TT_BODY_VELOCITY, 3 * sizeof(tt_id));
    tt_body_acceleration(g, b, b->loads + TT_FORCE, b->current.mass, rates + TT_BODY_VELOCITY);
}

void tt_body_in_state(tt_system *s, tt_id *roots, size_t count)
{
    const tt_body *b = s->dynamics;
    tt_id rotation[9];
    tt_rotation_of(&s->graph, b->state, rotation);
    tt_substitute(&s->graph, roots, count, (tt_substitution){b->rotation, rotation, 9});
}

/* A body has no jump condition, so it cannot pass a step in its potential. */
void tt_body_cross(tt_system *s, tt_crossing *c)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    tt_id crossed = TT_ZERO;
    for (size_t k = 0; k < s->discretes->switch_count; k++) {
        const tt_switch at = s->discretes->switches[k];
        if (at.jumps && (tt_uses(g, &at.gap, 1) & TT_USES_POSITIONS))
            crossed = tt_binary(g, TT_OR, c->crossed[k], crossed);
    }
    if (crossed == TT_ZERO)
        return;
    tt_id after = b->potential;
    tt_substitute(g, &after, 1, c->sides);
    const tt_id size = tt_size_of_terms(g, s->variable_ids[s->model->state_count]);
    const tt_id least = tt_multiply(g, tt_multiply(g, tt_number(g, LEAST_JUMP), c->epsilon), size);
    const tt_id jump = tt_unary(g, TT_ABS, tt_subtract(g, after, b->potential));
    c->impassable = tt_binary(g, TT_AND, crossed, tt_binary(g, TT_GREATER, jump, least));
}
