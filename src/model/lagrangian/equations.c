#include "model/lagrangian/equations.h"

#include "codegen/lower.h"
#include "expression/algebra.h"
#include "expression/derive.h"
#include "expression/rewrite.h"

#include <string.h>

enum {
    MOST = TT_MOST_COORDINATES
};

/* Everything that a step computes, in one array so that it is lowered together. */
typedef union motion {
    struct {
        tt_id momenta[MOST], forces[MOST];
        tt_id momenta_at_rest[MOST];
        tt_id mass[MOST][MOST];
        tt_id by_position[MOST][2 * MOST]; /* of the momenta and the forces */
        tt_id by_velocity[MOST][MOST];     /* of the forces */
        tt_id power;
    };
    tt_id all[3 * MOST + 4 * MOST * MOST + 1];
} motion;

static uint64_t uses_of(const tt_graph *g, const tt_id *ids, size_t count)
{
    uint64_t uses = 0;
    for (size_t i = 0; i < count; i++)
        uses |= tt_graph_at(g, ids[i]).uses;
    return uses;
}

static void derive_motion(tt_system *s, motion *m)
{
    tt_graph *g = &s->graph;
    memcpy(m->momenta, s->momenta, sizeof m->momenta);
    memcpy(m->mass, s->mass, sizeof m->mass);
    memcpy(m->momenta_at_rest, s->momenta, sizeof m->momenta);
    tt_substitute(g, m->momenta_at_rest, s->n, (tt_substitution){s->velocities, NULL, s->n});

    tt_derive(g, &s->lagrangian, 1, tt_symbol(g, TT_TIME, 0), &m->power);
    m->power = tt_negate(g, m->power);
    for (size_t i = 0; i < s->n; i++) {
        tt_derive(g, &s->lagrangian, 1, s->positions[i], &m->forces[i]);
        m->forces[i] = tt_add(g, m->forces[i], s->applied[i]);
        m->power = tt_add(g, m->power, tt_multiply(g, s->applied[i], s->velocities[i]));
    }
    for (size_t j = 0; j < s->n; j++) {
        tt_derive(g, m->momenta, s->n, s->positions[j], m->by_position[j]);
        tt_derive(g, m->forces, s->n, s->positions[j], m->by_position[j] + MOST);
        tt_derive(g, m->forces, s->n, s->velocities[j], m->by_velocity[j]);
    }
}

static void linearize(tt_graph *g, const motion *m, size_t n, tt_id *out)
{
    const tt_id reach = tt_symbol(g, TT_ARGUMENT, 0);
    for (size_t i = 0; i < n; i++) {
        out[i] = m->momenta[i];
        out[n + i] = m->forces[i];
        for (size_t j = 0; j < n; j++) {
            tt_id *entry = &out[2 * n + i * n + j];
            entry[0] = tt_add(g, m->mass[i][j], tt_multiply(g, reach, m->by_position[j][i]));
            entry[n * n] =
                tt_add(g, m->by_velocity[j][i], tt_multiply(g, reach, m->by_position[j][MOST + i]));
        }
    }
}

static tt_id less_product(tt_graph *g, tt_id from, tt_id a, tt_id b)
{
    return tt_subtract(g, from, tt_multiply(g, a, b));
}

/* Solves mass x = b, in place, by L D L^T. Doing so in the graph skips every zero, and lifts a
 * constant matrix's factors out of the step. With no pivoting it is stable only for a positive
 * definite matrix, so any other is made to divide by 0. */
static void solve_symmetric(tt_graph *g, tt_id (*mass)[MOST], size_t n, tt_id *b)
{
    tt_id inverse[MOST];
    for (size_t k = 0; k < n; k++) {
        inverse[k] = tt_divide(g, TT_ONE, tt_apply(g, TT_MAX, TT_ZERO, mass[k][k], TT_ZERO));
        for (size_t i = k + 1; i < n; i++) {
            mass[i][k] = tt_multiply(g, mass[k][i], inverse[k]);
            for (size_t j = i; j < n; j++)
                mass[i][j] = less_product(g, mass[i][j], mass[i][k], mass[k][j]);
            b[i] = less_product(g, b[i], mass[i][k], b[k]);
        }
    }
    for (size_t k = n; k-- > 0;) {
        b[k] = tt_multiply(g, b[k], inverse[k]);
        for (size_t i = k + 1; i < n; i++)
            b[k] = less_product(g, b[k], mass[i][k], b[i]);
    }
}

/* One Newton iteration toward the velocities that have the given momenta. If the mass matrix does
 * not depend on them, an iteration from rest is exact and cheaper. */
static void invert_momenta(tt_system *s, motion *m, tt_equations *e)
{
    tt_graph *g = &s->graph;
    for (size_t i = 0; i < s->n; i++)
        e->velocities[i] = tt_subtract(g, tt_symbol(g, TT_ARGUMENT, i),
                                       e->quadratic ? m->momenta_at_rest[i] : m->momenta[i]);
    solve_symmetric(g, m->mass, s->n, e->velocities);
    for (size_t i = 0; i < s->n && !e->quadratic; i++)
        e->velocities[i] = tt_add(g, s->velocities[i], e->velocities[i]);
}

static void classify(tt_graph *g, const motion *m, size_t n, tt_equations *e)
{
    uint64_t of_mass = 0;
    for (size_t i = 0; i < n; i++)
        of_mass |= uses_of(g, m->mass[i], n);
    const uint64_t of_momenta = uses_of(g, m->momenta, n);
    const uint64_t of_forces = uses_of(g, m->forces, n);
    e->quadratic =
        !(of_mass & TT_USES_VELOCITIES) && !tt_can_jump(g, m->momenta, n, TT_USES_VELOCITIES);
    e->explicit_leapfrog = e->quadratic && !(of_momenta & (TT_USES_POSITIONS | TT_USES_TIME)) &&
                           !(of_forces & TT_USES_VELOCITIES);
    for (size_t i = 0; i < n; i++)
        e->steady |=
            uses_of(g, &m->forces[i], 1) & (TT_USES_POSITIONS | TT_USES_VELOCITIES) ? 0 : 1U << i;
    e->cyclic = (unsigned)(~(of_momenta | of_forces) & ((1U << n) - 1));
}

/* What a vertex would be if none of its terms cancelled, and so the scale of its rounding. */
static tt_id size_of_terms(tt_graph *g, tt_id id, const tt_id *sizes, void *context)
{
    (void)context;
    if (tt_is(g, id, TT_NEGATE))
        return sizes[0];
    if (tt_varies(g, id) && (tt_is(g, id, TT_ADD) || tt_is(g, id, TT_MULTIPLY)))
        return tt_rebuild(g, id, sizes);
    return tt_apply(g, TT_ABS, id, TT_ZERO, TT_ZERO);
}

void tt_equations_derive(tt_system *s, tt_equations *e)
{
    tt_graph *g = &s->graph;
    motion m = {.all = {TT_ZERO}};
    derive_motion(s, &m);
    tt_lower(g, m.all, TT_COUNT(m.all));
    tt_lower(g, s->outputs, 1 + s->text->observables.count);

    *e = (tt_equations){.power = m.power, .beginning = {TT_ONE}};
    classify(g, &m, s->n, e);
    memcpy(e->forces, m.forces, sizeof e->forces);
    linearize(g, &m, s->n, e->linearized);
    invert_momenta(s, &m, e);
    for (size_t i = 0; i < s->text->requirements.count; i++)
        e->beginning[0] = tt_apply(g, TT_AND, e->beginning[0], s->requirements[i], TT_ZERO);
    memcpy(e->beginning + 1, e->forces, sizeof e->forces);
    e->beginning[1 + s->n] = s->outputs[0];
    tt_rewrite(g, e->beginning + 1, s->n + 1, size_of_terms, NULL);
    e->jumps_in_time = tt_can_jump(g, &s->lagrangian, 1, TT_USES_TIME);
}
