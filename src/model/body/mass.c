/* Mass and inertia that change. The equations stay m v' = F and I w' + w x I w = M.
 *
 * The steppers know only a constant body. They are given a reference, m0 and I0, and the loads
 * under which that has the same accelerations:
 *
 *     F0 = (m0 / m) F        M0 = I0 I^-1 (M - w x I w) + w x I0 w
 *
 * Those are loads like any others, so each method keeps its order, and its tangents. Any reference
 * would do; the nearer it is to the body, the less there is for the loads to make up. */
#include "model/body/body.h"

#include "expression/algebra.h"
#include "expression/linear.h"
#include "expression/rewrite.h"

#include <math.h>
#include <string.h>

/* ---- Reading ---- */

static bool changes(tt_graph *g, tt_id id)
{
    return tt_varies(g, id) || tt_reads_kind(g, id, TT_DISCRETE);
}

static bool uses_motion(tt_graph *g, const tt_body *b, tt_id id)
{
    return (tt_uses(g, &id, 1) & TT_USES_POSITIONS) ||
           tt_reads(g, &id, 1, b->state + TT_BODY_OMEGA, 3) ||
           (b->free && tt_reads(g, &id, 1, b->state + TT_BODY_VELOCITY, 3));
}

tt_status tt_body_check_properties(tt_system *s, tt_error *error)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    for (size_t i = 0; i < TT_COUNT(b->current.all); i++) {
        const tt_node *text = i == 0 ? b->mass_text : b->inertia_texts[i - 1];
        const tt_id id = b->current.all[i];
        if (!changes(g, id))
            continue;
        s->model->changes_mass = true;
        if (uses_motion(g, b, id))
            return tt_fail_at(error, text->expression_place,
                              "the %s may use t, states and events, but not the body's own motion",
                              i == 0 ? "mass" : "inertia");
        if (i > 0 && id != b->current.inertia[(i - 1) % 3 * 3 + (i - 1) / 3])
            return tt_fail_at(error, text->expression_place,
                              "the inertia must stay symmetric, so write this entry just as the "
                              "one across the diagonal");
    }
    return TT_OK;
}

tt_id *tt_body_gather(tt_body *b)
{
    memcpy(b->gathered, b->loads, TT_POWER_OF_LOADS * sizeof(tt_id));
    memcpy(b->gathered + TT_POWER_OF_LOADS, b->current.all, sizeof b->current.all);
    return b->gathered;
}

void tt_body_freeze(tt_system *s)
{
    tt_body *b = s->dynamics;
    s->generator = b->potential;
    tt_system_freeze(s, tt_body_gather(b),
                     s->model->changes_mass ? TT_COUNT(b->gathered) : TT_POWER_OF_LOADS);
    b->potential = s->generator;
    memcpy(b->loads, b->gathered, TT_POWER_OF_LOADS * sizeof(tt_id));
    memcpy(b->current.all, b->gathered + TT_POWER_OF_LOADS, sizeof b->current.all);
}

tt_id tt_body_power_of_change(tt_system *s, tt_id kinetic_energy)
{
    tt_id symbols[1 + TT_MOST_COORDINATES] = {tt_symbol(&s->graph, TT_TIME, 0)};
    tt_id rates[1 + TT_MOST_COORDINATES] = {TT_ONE}, power = TT_ZERO;
    memcpy(symbols + 1, s->variable_ids + s->model->moving_count - s->rate_count,
           s->rate_count * sizeof(tt_id));
    memcpy(rates + 1, s->state_rates, s->rate_count * sizeof(tt_id));
    tt_derive_along(&s->graph, &kinetic_energy, 1, symbols, rates, 1 + s->rate_count, &power);
    return power;
}

/* ---- The reference ---- */

/* It is the body at t = 0. A member that starts at another time may have none then, and takes unit
 * properties. */
void tt_body_choose_reference(tt_system *s)
{
    tt_graph *g = &s->graph;
    tt_body *b = s->dynamics;
    tt_mass_properties *at = &b->reference;
    *at = b->written.properties;
    b->may_start = TT_ONE;
    if (!s->model->changes_mass)
        return;
    tt_body_at_start(s, at->all, TT_COUNT(at->all));
    for (size_t k = 0; k < s->discretes->count; k++) {
        const tt_id symbol = tt_symbol(g, TT_DISCRETE, k);
        if (tt_reads(g, at->all, TT_COUNT(at->all), &symbol, 1))
            tt_substitute(g, at->all, TT_COUNT(at->all),
                          (tt_substitution){&symbol, s->discretes->starts + k, 1});
    }
    const tt_id definite = tt_is_definite(g, at->inertia);
    b->may_start = tt_if(g, definite, tt_is_inertia(g, at->inertia), TT_ONE);
    if (at->mass != b->current.mass)
        at->mass = tt_if(g, tt_binary(g, TT_GREATER, at->mass, TT_ZERO), at->mass, TT_ONE);
    if (memcmp(at->inertia, b->current.inertia, sizeof at->inertia) == 0)
        return;
    for (size_t i = 0; i < TT_COUNT(at->inertia); i++)
        at->inertia[i] = tt_if(g, definite, at->inertia[i], i % 4 == 0 ? TT_ONE : TT_ZERO);
}

tt_id tt_body_guard(tt_system *s)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    const tt_id has_mass =
        tt_binary(g, b->free ? TT_GREATER : TT_AT_LEAST, b->current.mass, TT_ZERO);
    const tt_id possible = tt_binary(g, TT_AND, has_mass, tt_is_definite(g, b->current.inertia));
    return tt_if(g, possible, TT_ZERO, tt_number(g, NAN));
}

static void torque_on_reference(tt_graph *g, const tt_body *b, tt_id *torque)
{
    const tt_id *omega = b->state + TT_BODY_OMEGA;
    tt_id gyroscopic[3];
    tt_matrix inertia = {0};
    tt_transform(g, b->current.inertia, false, omega, gyroscopic);
    tt_cross_product(g, omega, gyroscopic, gyroscopic);
    for (size_t i = 0; i < 3; i++) {
        torque[i] = tt_subtract(g, torque[i], gyroscopic[i]);
        memcpy(inertia.at[i], b->current.inertia + 3 * i, 3 * sizeof(tt_id));
    }
    tt_solve_symmetric(g, inertia, 3, false, torque);
    tt_transform(g, b->reference.inertia, false, torque, torque);
    tt_transform(g, b->reference.inertia, false, omega, gyroscopic);
    tt_cross_product(g, omega, gyroscopic, gyroscopic);
    for (size_t i = 0; i < 3; i++)
        torque[i] = tt_add(g, torque[i], gyroscopic[i]);
}

void tt_body_to_reference(tt_system *s, tt_id *loads)
{
    tt_graph *g = &s->graph;
    const tt_body *b = s->dynamics;
    if (memcmp(b->reference.inertia, b->current.inertia, sizeof b->current.inertia) != 0)
        torque_on_reference(g, b, loads + TT_TORQUE);
    const tt_id ratio = tt_divide(g, b->reference.mass, b->current.mass);
    for (size_t i = 0; b->reference.mass != b->current.mass && i < 3; i++)
        loads[TT_FORCE + i] = tt_multiply(g, ratio, loads[TT_FORCE + i]);
    loads[TT_TORQUE] = tt_add(g, loads[TT_TORQUE], tt_body_guard(s));
}
