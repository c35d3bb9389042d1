/* What a monitor needs of a Lagrangian: its accelerations, and the jump condition at a switch. */
#include "model/lagrangian/lagrangian.h"

#include "expression/algebra.h"
#include "expression/partials.h"
#include "expression/rewrite.h"

#include <string.h>

enum {
    MOST = TT_MOST_COORDINATES,
    /* Where the energy is not quadratic in the velocities. Each squares the error. */
    NEWTON_ITERATIONS = 7,
    PARALLEL = 16 /* roundings, in the square of the cosine between two normals */
};

void tt_lagrangian_drift(tt_system *s, const tt_id *roots, size_t count, const tt_id *velocities,
                         tt_id *rates)
{
    const tt_lagrangian *l = s->dynamics;
    tt_id symbols[MOST + 1] = {tt_symbol(&s->graph, TT_TIME, 0)};
    tt_id along[MOST + 1] = {TT_ONE};
    for (size_t i = 0; i < l->n + s->rate_count; i++) {
        symbols[1 + i] = i < l->n ? l->positions[i] : l->velocities[i];
        along[1 + i] = i >= l->n ? s->state_rates[i - l->n] : velocities ? velocities[i] : TT_ZERO;
    }
    tt_derive_along(&s->graph, roots, count, symbols, along, 1 + l->n + s->rate_count, rates);
}

void tt_lagrangian_rates(tt_system *s, tt_id *rates)
{
    tt_graph *g = &s->graph;
    const tt_lagrangian *l = s->dynamics;
    tt_id *accelerations = rates + l->n;
    memcpy(rates, l->velocities, l->n * sizeof *rates);
    tt_lagrangian_drift(s, l->momenta, l->n, l->velocities, accelerations);
    tt_partials of = tt_partials_begin(g, &l->lagrangian, 1);
    for (size_t i = 0; i < l->n; i++) {
        const tt_id force = tt_partial(&of, l->lagrangian, l->positions[i]);
        accelerations[i] = tt_subtract(g, tt_add(g, force, l->applied[i]), accelerations[i]);
    }
    tt_partials_end(&of);
    tt_solve_symmetric(g, l->mass, l->n, false, accelerations);
}

/* ---- The jump condition ----
 *
 * With g the function of the surface, and lambda a multiplier, Hamilton's principle gives
 *
 *   p+ = p- + lambda dg/dq,   E+ = E- - lambda dg/dt
 *
 * which is a quadratic in lambda if E is one in p. Its root that goes on through the surface is a
 * refraction. If it has none, the root on the old side that turns back is a reflection. */

/* The surface, with its sign such that g rises with the true time. It has no normal if it is one of
 * time alone, or of velocity, and then the momenta carry over. */
typedef union surface {
    struct {
        tt_id normal[MOST], drift;
    };
    tt_id all[MOST + 1];
} surface;

typedef union legendre {
    struct {
        tt_id momenta[MOST], energy;
        tt_matrix mass;
    };
    tt_id all[MOST + 1 + TT_MATRIX_ENTRIES];
} legendre;

static surface surface_of(tt_system *s, tt_switch at)
{
    tt_graph *g = &s->graph;
    const tt_lagrangian *l = s->dynamics;
    surface own = {.all = {TT_ZERO}};
    if (tt_reads(g, &at.gap, 1, l->velocities, l->n) ||
        !(tt_uses(g, &at.gap, 1) & TT_USES_POSITIONS))
        return own;
    tt_partials of = tt_partials_begin(g, &at.gap, 1);
    for (size_t i = 0; i < l->n; i++)
        own.normal[i] = tt_partial(&of, at.gap, l->positions[i]);
    tt_partials_end(&of);
    tt_lagrangian_drift(s, &at.gap, 1, NULL, &own.drift);
    for (size_t i = 0; i < TT_COUNT(own.all); i++)
        own.all[i] = tt_with_direction(s, tt_if(g, at.side, tt_negate(g, own.all[i]), own.all[i]));
    return own;
}

static tt_id product_of(tt_graph *g, const surface *a, const surface *b)
{
    return tt_inner_product(g, a->all, b->all, TT_COUNT(a->all));
}

/* Returns whether any switch that can make L jump has been crossed, and finds the first surface. */
static tt_id find_surface(tt_system *s, const tt_id *crossed, surface *found)
{
    tt_graph *g = &s->graph;
    tt_id any = TT_ZERO;
    for (size_t k = s->discretes->switch_count; k-- > 0;) {
        if (!s->discretes->switches[k].jumps)
            continue;
        any = tt_binary(g, TT_OR, crossed[k], any);
        const surface own = surface_of(s, s->discretes->switches[k]);
        const bool has_normal = product_of(g, &own, &own) != TT_ZERO;
        for (size_t i = 0; i < TT_COUNT(own.all) && has_normal; i++)
            found->all[i] = tt_if(g, crossed[k], own.all[i], found->all[i]);
    }
    return any;
}

/* The condition is for one surface. At a corner, those that are not parallel to the first wait. */
void tt_lagrangian_defer(tt_system *s, tt_id epsilon, tt_id *crossed)
{
    tt_graph *g = &s->graph;
    surface first = {.all = {TT_ZERO}};
    find_surface(s, crossed, &first);
    const tt_id size = product_of(g, &first, &first);
    const tt_id nearly_one =
        tt_subtract(g, TT_ONE, tt_multiply(g, tt_number(g, PARALLEL), epsilon));
    for (size_t k = 0; k < s->discretes->switch_count && size != TT_ZERO; k++) {
        if (!s->discretes->switches[k].jumps)
            continue;
        const surface own = surface_of(s, s->discretes->switches[k]);
        const tt_id along = product_of(g, &own, &first);
        const tt_id most = tt_multiply(g, size, product_of(g, &own, &own));
        const tt_id parallel = tt_binary(g, TT_GREATER, tt_multiply(g, along, along),
                                         tt_multiply(g, nearly_one, most));
        crossed[k] = tt_if(g, size, tt_binary(g, TT_AND, crossed[k], parallel), crossed[k]);
    }
}

/* Where L has a kink in a velocity, no velocity has the momenta between those of its two sides. */
static tt_id momenta_jump(tt_system *s, const tt_crossing *c)
{
    tt_graph *g = &s->graph;
    const tt_lagrangian *l = s->dynamics;
    tt_id crossed = TT_ZERO, jumps = TT_ZERO, overshoot = TT_ZERO, after[MOST];
    for (size_t k = 0; k < s->discretes->switch_count; k++) {
        const tt_switch at = s->discretes->switches[k];
        if (!tt_reads(g, &at.gap, 1, l->velocities, l->n) ||
            !tt_reads(g, l->momenta, l->n, &at.side, 1))
            continue;
        crossed = tt_binary(g, TT_OR, c->crossed[k], crossed);
        overshoot = tt_if(g, c->crossed[k], tt_unary(g, TT_ABS, at.gap), overshoot);
    }
    if (crossed == TT_ZERO)
        return TT_ZERO;
    memcpy(after, l->momenta, sizeof after);
    tt_substitute(g, after, l->n, c->sides);
    for (size_t i = 0; i < l->n; i++) {
        /* Far above both rounding, and what a mere change of mass would make of the overshoot. */
        const tt_id root = tt_unary(g, TT_SQRT, c->epsilon);
        const tt_id carried =
            tt_multiply(g, tt_unary(g, TT_ABS, TT_DIAGONAL(l->mass, i)), overshoot);
        const tt_id least = tt_add(g, tt_multiply(g, root, tt_size_of_terms(g, l->momenta[i])),
                                   tt_divide(g, carried, root));
        const tt_id change = tt_unary(g, TT_ABS, tt_subtract(g, after[i], l->momenta[i]));
        jumps = tt_binary(g, TT_OR, tt_binary(g, TT_GREATER, change, least), jumps);
    }
    return tt_binary(g, TT_AND, crossed, jumps);
}

/* Improves the velocities `v` at which `after` has been taken. Returns the discriminant. */
static tt_id solve_jump(tt_graph *g, size_t n, const legendre *before, const legendre *after,
                        const surface *at, double way, tt_id *v)
{
    tt_id shortfall[MOST], correction[MOST], direction[MOST];
    for (size_t i = 0; i < n; i++) {
        correction[i] = shortfall[i] = tt_subtract(g, before->momenta[i], after->momenta[i]);
        direction[i] = at->normal[i];
    }
    tt_solve_symmetric(g, after->mass, n, false, correction);
    tt_solve_symmetric(g, after->mass, n, false, direction);
    tt_id gain = tt_subtract(g, after->energy, before->energy);
    gain = tt_add(g, gain, tt_inner_product(g, v, shortfall, n));
    gain = tt_add(g, tt_add(g, gain, gain), tt_inner_product(g, shortfall, correction, n));
    for (size_t i = 0; i < n; i++)
        v[i] = tt_add(g, v[i], correction[i]);

    const tt_id softness = tt_inner_product(g, at->normal, direction, n);
    const tt_id speed = tt_add(g, tt_inner_product(g, at->normal, v, n), at->drift);
    const tt_id square = tt_multiply(g, speed, speed);
    const tt_id discriminant = tt_subtract(g, square, tt_multiply(g, softness, gain));
    const tt_id root = tt_unary(g, TT_SQRT, tt_binary(g, TT_MAX, discriminant, TT_ZERO));
    const tt_id change = tt_subtract(g, tt_multiply(g, tt_number(g, way), root), speed);
    const tt_id lambda = tt_if(g, softness, tt_divide(g, change, softness), TT_ZERO);
    for (size_t i = 0; i < n; i++)
        v[i] = tt_add(g, v[i], tt_multiply(g, lambda, direction[i]));
    return discriminant;
}

static tt_id leave_surface(tt_system *s, const legendre *before, const legendre *side,
                           const surface *at, double way, tt_id *v)
{
    const tt_lagrangian *l = s->dynamics;
    bool quadratic = true;
    for (size_t i = 0; i < l->n && !l->diagonal; i++)
        quadratic &= !tt_reads(&s->graph, l->mass.at[i], l->n, l->velocities, l->n);
    memcpy(v, l->velocities, l->n * sizeof *v);
    tt_id discriminant = TT_ZERO;
    for (int n = 0; n < (quadratic ? 1 : NEWTON_ITERATIONS); n++) {
        legendre after = *side;
        if (n > 0)
            tt_substitute(&s->graph, after.all, TT_COUNT(after.all),
                          (tt_substitution){l->velocities, v, l->n});
        discriminant = solve_jump(&s->graph, l->n, before, &after, at, way, v);
    }
    return discriminant;
}

void tt_lagrangian_cross(tt_system *s, tt_crossing *c)
{
    tt_graph *g = &s->graph;
    const tt_lagrangian *l = s->dynamics;
    surface at = {.all = {TT_ZERO}};
    const tt_id jumps = find_surface(s, c->crossed, &at);
    c->impassable = momenta_jump(s, c);
    if (jumps == TT_ZERO)
        return;
    legendre before = {.energy = s->variable_ids[s->model->state_count], .mass = l->mass};
    memcpy(before.momenta, l->momenta, l->n * sizeof(tt_id));
    legendre after = before;
    tt_substitute(g, after.all, TT_COUNT(after.all), c->sides);

    tt_id through[MOST] = {TT_ZERO}, back[MOST] = {TT_ZERO};
    const tt_id discriminant = leave_surface(s, &before, &after, &at, 1, through);
    leave_surface(s, &before, &before, &at, -1, back);
    c->turned_back = tt_binary(g, TT_AND, jumps, tt_binary(g, TT_LESS, discriminant, TT_ZERO));
    for (size_t i = 0; i < l->n; i++)
        c->state[l->n + i] =
            tt_if(g, jumps, tt_if(g, c->turned_back, back[i], through[i]), l->velocities[i]);
}
