/* The equations of motion of a Lagrangian, derived and written as kernel source. */
#include "model/lagrangian/lagrangian.h"

#include "codegen/lift.h"
#include "codegen/lower.h"
#include "expression/algebra.h"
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

/* The results of each function that a kernel calls. */
typedef struct equations {
    tt_id forces[MOST];
    tt_id velocities[MOST];
    tt_id linearized[2 * MOST + 2 * MOST * MOST];
    tt_id power;
    tt_id beginning[2 + MOST];

    bool quadratic; /* in the velocities, so that the mass matrix does not depend on them */
    bool explicit_leapfrog;
    bool jumps_in_time;
    unsigned steady; /* a bit for each coordinate whose force does not depend on the state */
    unsigned cyclic; /* a bit for each coordinate on which nothing depends */
} equations;

static void derive_motion(tt_graph *g, const tt_lagrangian *l, motion *m)
{
    memcpy(m->momenta, l->momenta, sizeof m->momenta);
    memcpy(m->mass, l->mass, sizeof m->mass);
    memcpy(m->momenta_at_rest, l->momenta, sizeof m->momenta);
    tt_substitute(g, m->momenta_at_rest, l->n, (tt_substitution){l->velocities, NULL, l->n});

    tt_derive(g, &l->lagrangian, 1, tt_symbol(g, TT_TIME, 0), &m->power);
    m->power = tt_negate(g, m->power);
    for (size_t i = 0; i < l->n; i++) {
        tt_derive(g, &l->lagrangian, 1, l->positions[i], &m->forces[i]);
        m->forces[i] = tt_add(g, m->forces[i], l->applied[i]);
        m->power = tt_add(g, m->power, tt_multiply(g, l->applied[i], l->velocities[i]));
    }
    for (size_t j = 0; j < l->n; j++) {
        tt_derive(g, m->momenta, l->n, l->positions[j], m->by_position[j]);
        tt_derive(g, m->forces, l->n, l->positions[j], m->by_position[j] + MOST);
        tt_derive(g, m->forces, l->n, l->velocities[j], m->by_velocity[j]);
    }
}

static void linearize(tt_graph *g, const motion *m, size_t n, tt_id *out)
{
    const tt_id dq_dv = tt_symbol(g, TT_ARGUMENT, 0);
    for (size_t i = 0; i < n; i++) {
        out[i] = m->momenta[i];
        out[n + i] = m->forces[i];
        for (size_t j = 0; j < n; j++) {
            tt_id *entry = &out[2 * n + i * n + j];
            entry[0] = tt_add(g, m->mass[i][j], tt_multiply(g, dq_dv, m->by_position[j][i]));
            entry[n * n] =
                tt_add(g, m->by_velocity[j][i], tt_multiply(g, dq_dv, m->by_position[j][MOST + i]));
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
static void invert_momenta(tt_graph *g, const tt_lagrangian *l, motion *m, equations *e)
{
    for (size_t i = 0; i < l->n; i++)
        e->velocities[i] = tt_subtract(g, tt_symbol(g, TT_ARGUMENT, i),
                                       e->quadratic ? m->momenta_at_rest[i] : m->momenta[i]);
    solve_symmetric(g, m->mass, l->n, e->velocities);
    for (size_t i = 0; i < l->n && !e->quadratic; i++)
        e->velocities[i] = tt_add(g, l->velocities[i], e->velocities[i]);
}

static void classify(tt_graph *g, const motion *m, size_t n, equations *e)
{
    uint64_t of_mass = 0;
    for (size_t i = 0; i < n; i++)
        of_mass |= tt_uses(g, m->mass[i], n);
    const uint64_t of_momenta = tt_uses(g, m->momenta, n);
    const uint64_t of_forces = tt_uses(g, m->forces, n);
    e->quadratic =
        !(of_mass & TT_USES_VELOCITIES) && !tt_can_jump(g, m->momenta, n, TT_USES_VELOCITIES);
    e->explicit_leapfrog = e->quadratic && !(of_momenta & (TT_USES_POSITIONS | TT_USES_TIME)) &&
                           !(of_forces & TT_USES_VELOCITIES);
    for (size_t i = 0; i < n; i++)
        e->steady |=
            tt_uses(g, &m->forces[i], 1) & (TT_USES_POSITIONS | TT_USES_VELOCITIES) ? 0 : 1U << i;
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

/* `outputs`, which are the energy and the observables, are lowered in place. */
static void derive_equations(tt_system *s, tt_id *outputs, size_t count, equations *e)
{
    tt_graph *g = &s->graph;
    const tt_lagrangian *l = s->dynamics;
    motion m = {.all = {TT_ZERO}};
    derive_motion(g, l, &m);
    s->power = m.power;
    tt_lower(g, m.all, TT_COUNT(m.all));
    tt_lower(g, outputs, count);

    *e = (equations){.power = m.power, .beginning = {TT_ONE}};
    classify(g, &m, l->n, e);
    memcpy(e->forces, m.forces, sizeof e->forces);
    linearize(g, &m, l->n, e->linearized);
    invert_momenta(g, l, &m, e);
    for (size_t i = 0; i < s->model->requirement_count; i++)
        e->beginning[0] = tt_apply(g, TT_AND, e->beginning[0], s->requirement_ids[i], TT_ZERO);
    memcpy(e->beginning + 1, e->forces, sizeof e->forces);
    e->beginning[1 + l->n] = outputs[0];
    tt_rewrite(g, e->beginning + 1, l->n + 1, size_of_terms, NULL);
    e->jumps_in_time = tt_can_jump(g, &l->lagrangian, 1, TT_USES_TIME);
    tt_fuse_inverse_roots(g, e->forces, l->n);
    tt_fuse_inverse_roots(g, e->velocities, l->n);
    tt_fuse_inverse_roots(g, e->linearized, 2 * l->n * (1 + l->n));
    tt_fuse_inverse_roots(g, &e->power, 1);
}

tt_status tt_lagrangian_emit(tt_system *s, tt_text *source, tt_error *error)
{
    tt_lagrangian *l = s->dynamics;
    const size_t n = l->n;
    const size_t count = s->model->variable_count - s->model->state_count;
    tt_id *outputs = tt_arena_alloc(&s->scope.arena, count, sizeof *outputs);
    if (!outputs)
        return tt_fail_memory(error);
    memcpy(outputs, s->variable_ids + s->model->state_count, count * sizeof *outputs);
    equations e;
    derive_equations(s, outputs, count, &e);
    l->explicit_leapfrog = e.explicit_leapfrog;
    l->second_order =
        e.explicit_leapfrog && !(tt_uses(&s->graph, &e.power, 1) & TT_USES_VELOCITIES);

    tt_text_add(source,
                "#include \"kernels/methods/lagrangian/model.h\"\n\n#define COORDINATES %zu\n\n",
                n);
    tt_text_add(source, "enum { PARAMETERS = %zu, OBSERVABLES = %zu, STEADY = %u, CYCLIC = %u };\n",
                s->model->input_count - s->model->state_count, count - 1, e.steady, e.cyclic);
    tt_text_add(source, "enum { QUADRATIC = %d, HAS_POWER = %d, JUMPS_IN_TIME = %d };\n",
                e.quadratic, e.power != TT_ZERO, e.jumps_in_time);
    const tt_model_function functions[] = {
        {"model_forces", e.forces, n, TT_IN_A_STEP, false},
        {"model_velocities", e.velocities, n, TT_IN_A_STEP, true},
        {"model_linearize", e.linearized, 2 * n * (1 + n), TT_IN_A_STEP, true},
        {"model_power", &e.power, 1, TT_IN_A_STEP, false},
        {"model_observe", outputs, count, TT_OUTSIDE_A_STEP, false},
        {"model_begin", e.beginning, 2 + n, TT_OUTSIDE_A_STEP, false},
    };
    tt_emit_model(&s->graph, (tt_point_layout){n, 1}, functions, TT_COUNT(functions), source);
    return TT_OK;
}
