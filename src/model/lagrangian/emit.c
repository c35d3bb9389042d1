/* The equations of motion of a Lagrangian, derived and written as kernel source. */
#include "model/lagrangian/lagrangian.h"

#include "codegen/lift.h"
#include "codegen/lower.h"
#include "expression/algebra.h"
#include "expression/partials.h"
#include "expression/rewrite.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST = TT_MOST_COORDINATES,
    PLAIN_FUNCTIONS = 7,
    MOST_KEPT = 12288,
    MOST_KEPT_WITH_TANGENTS = 4096
};

/* Everything that a step computes, in one array so that it is lowered together. */
typedef union motion {
    struct {
        tt_id momenta[MOST], forces[MOST];
        tt_id momenta_at_rest[MOST];
        tt_id drifts[MOST]; /* the rates of the momenta at constant velocities */
        tt_matrix mass;
        /* Each row has the derivatives by one symbol. */
        tt_matrix momenta_by_position, forces_by_position, forces_by_velocity;
        tt_id power;
    };
    tt_id all[4 * MOST + 4 * TT_MATRIX_ENTRIES + 1];
} motion;

/* The results of each function that a kernel calls. */
typedef struct equations {
    tt_id forces[MOST];
    tt_id velocities[MOST], accelerations[MOST];
    tt_id linearized[2 * MOST + 2 * TT_MATRIX_ENTRIES];
    size_t linearized_count;
    tt_id power;
    tt_id beginning[2 + MOST];

    bool quadratic; /* in the velocities, so that the mass matrix does not depend on them */
    bool explicit_leapfrog;
    bool point_masses;
    bool steady[MOST]; /* whether a coordinate's force does not depend on the state */
    bool cyclic[MOST]; /* whether nothing depends on it */
} equations;

/* A state with a rate is stepped as the velocity of a coordinate that nothing reads. Its momentum
 * is itself, and its force is its rate. */
static void add_states(tt_system *s, motion *m)
{
    const tt_lagrangian *l = s->dynamics;
    for (size_t j = l->n; j < l->n + s->rate_count; j++) {
        tt_id column[MOST];
        m->momenta[j] = l->velocities[j];
        m->forces[j] = s->state_rates[j - l->n];
        TT_DIAGONAL(m->mass, j) = TT_ONE;
        if (l->diagonal)
            continue;
        tt_derive(&s->graph, m->momenta, j + 1, l->velocities[j], column);
        for (size_t i = 0; i <= j; i++)
            m->mass.at[i][j] = column[i];
    }
}

static void derive_full_jacobians(tt_graph *g, const tt_lagrangian *l, size_t n, motion *m)
{
    for (size_t j = 0; j < n; j++) {
        if (j < l->n) {
            tt_derive(g, m->momenta, n, l->positions[j], m->momenta_by_position.at[j]);
            tt_derive(g, m->forces, n, l->positions[j], m->forces_by_position.at[j]);
        }
        tt_derive(g, m->forces, n, l->velocities[j], m->forces_by_velocity.at[j]);
    }
}

static void derive_diagonal(tt_graph *g, const tt_id *roots, const tt_id *symbols, size_t count,
                            tt_matrix *jacobian)
{
    tt_partials of = tt_partials_begin(g, roots, count);
    for (size_t j = 0; j < count; j++)
        TT_DIAGONAL(*jacobian, j) = tt_partial(&of, roots[j], symbols[j]);
    tt_partials_end(&of);
}

static void derive_motion(tt_system *s, motion *m)
{
    tt_graph *g = &s->graph;
    const tt_lagrangian *l = s->dynamics;
    const size_t n = l->n + s->rate_count;
    memcpy(m->momenta, l->momenta, sizeof m->momenta);
    m->mass = l->mass;
    memcpy(m->momenta_at_rest, l->momenta, sizeof m->momenta);
    tt_substitute(g, m->momenta_at_rest, l->n, (tt_substitution){l->velocities, NULL, l->n});
    add_states(s, m);
    tt_lagrangian_drift(s, l->momenta, l->n, l->velocities, m->drifts);

    tt_lagrangian_drift(s, &l->lagrangian, 1, NULL, &m->power);
    m->power = tt_negate(g, m->power);
    tt_partials of = tt_partials_begin(g, &l->lagrangian, 1);
    for (size_t i = 0; i < l->n; i++) {
        m->forces[i] = tt_add(g, tt_partial(&of, l->lagrangian, l->positions[i]), l->applied[i]);
        m->power = tt_add(g, m->power, tt_multiply(g, l->applied[i], l->velocities[i]));
    }
    tt_partials_end(&of);
    if (!l->diagonal) {
        derive_full_jacobians(g, l, n, m);
        return;
    }
    derive_diagonal(g, m->momenta, l->positions, l->n, &m->momenta_by_position);
    derive_diagonal(g, m->forces, l->positions, l->n, &m->forces_by_position);
    derive_diagonal(g, m->forces, l->velocities, n, &m->forces_by_velocity);
}

static tt_id entry_of(const tt_matrix *matrix, size_t i, size_t j)
{
    return i == j ? TT_DIAGONAL(*matrix, i) : matrix->at[i][j];
}

/* Returns how many results there are. */
static size_t linearize(tt_graph *g, const motion *m, size_t n, bool diagonal, tt_id *out)
{
    const tt_id dq_dv = tt_symbol(g, TT_ARGUMENT, 0);
    const size_t entries = diagonal ? n : n * n;
    tt_id *of_momenta = out + 2 * n, *of_forces = of_momenta + entries;
    memcpy(out, m->momenta, n * sizeof *out);
    memcpy(out + n, m->forces, n * sizeof *out);
    for (size_t k = 0; k < entries; k++) {
        const size_t i = diagonal ? k : k / n, j = k % n;
        of_momenta[k] = tt_add(g, entry_of(&m->mass, i, j),
                               tt_multiply(g, dq_dv, entry_of(&m->momenta_by_position, j, i)));
        of_forces[k] = tt_add(g, entry_of(&m->forces_by_velocity, j, i),
                              tt_multiply(g, dq_dv, entry_of(&m->forces_by_position, j, i)));
    }
    return 2 * (n + entries);
}

/* One Newton iteration toward the velocities that have the given momenta. If the mass matrix does
 * not depend on them, an iteration from rest is exact and cheaper. */
static void invert_momenta(tt_graph *g, const tt_lagrangian *l, size_t states, const motion *m,
                           equations *e)
{
    for (size_t i = 0; i < l->n; i++)
        e->velocities[i] = tt_subtract(g, tt_symbol(g, TT_ARGUMENT, i),
                                       e->quadratic ? m->momenta_at_rest[i] : m->momenta[i]);
    tt_solve_symmetric(g, m->mass, l->n, true, e->velocities);
    for (size_t i = 0; i < l->n && !e->quadratic; i++)
        e->velocities[i] = tt_add(g, l->velocities[i], e->velocities[i]);
    for (size_t j = l->n; j < l->n + states; j++)
        e->velocities[j] = tt_symbol(g, TT_ARGUMENT, j);
    if (states > 0)
        tt_substitute(g, e->velocities, l->n,
                      (tt_substitution){l->velocities + l->n, e->velocities + l->n, states});
}

static void find_accelerations(tt_graph *g, const motion *m, size_t positioned, size_t n,
                               tt_id *out)
{
    for (size_t i = 0; i < n; i++)
        out[i] = tt_subtract(g, m->forces[i], m->drifts[i]);
    tt_solve_symmetric(g, m->mass, positioned, false, out);
}

static void classify(tt_graph *g, const tt_lagrangian *l, const motion *m, size_t n, equations *e)
{
    bool constant_in_velocities = true;
    for (size_t i = 0; i < l->n && !l->diagonal; i++)
        constant_in_velocities &= !tt_reads(g, m->mass.at[i], l->n, l->velocities, l->n);
    const uint64_t of_momenta = tt_uses(g, m->momenta, n);
    const uint64_t of_forces = tt_uses(g, m->forces, n);
    e->quadratic =
        constant_in_velocities && !tt_can_jump(g, m->momenta, n, tt_uses(g, l->velocities, l->n));
    e->explicit_leapfrog = e->quadratic && n == l->n &&
                           !(of_momenta & (TT_USES_POSITIONS | TT_USES_TIME)) &&
                           !(of_forces & TT_USES_VELOCITIES);
    e->point_masses = l->diagonal && e->quadratic;
    for (size_t i = 0; i < l->n; i++)
        e->point_masses &= m->momenta_at_rest[i] == TT_ZERO;
    uint32_t *needed = tt_graph_count_uses(g, m->all, 2 * (size_t)MOST, NULL); /* momenta, forces */
    for (size_t i = 0; needed && i < n; i++) {
        e->steady[i] = !(tt_uses(g, &m->forces[i], 1) & (TT_USES_POSITIONS | TT_USES_VELOCITIES));
        e->cyclic[i] = i >= l->n || !needed[l->positions[i]];
    }
    free(needed);
}

/* `outputs`, which are all that model_observe gives, are lowered in place. */
static void derive_equations(tt_system *s, tt_id *outputs, size_t count, equations *e)
{
    tt_graph *g = &s->graph;
    const tt_lagrangian *l = s->dynamics;
    const size_t n = l->n + s->rate_count;
    motion m = {.all = {TT_ZERO}};
    derive_motion(s, &m);
    s->power = m.power;
    tt_lower(g, m.all, TT_COUNT(m.all));
    tt_lower(g, outputs, count);

    *e = (equations){.power = m.power, .beginning = {TT_ONE}};
    classify(g, l, &m, n, e);
    memcpy(e->forces, m.forces, sizeof e->forces);
    e->linearized_count = linearize(g, &m, n, l->diagonal, e->linearized);
    invert_momenta(g, l, s->rate_count, &m, e);
    find_accelerations(g, &m, l->n, n, e->accelerations);
    for (size_t i = 0; i < s->model->requirement_count; i++)
        e->beginning[0] = tt_binary(g, TT_AND, e->beginning[0], s->requirement_ids[i]);
    memcpy(e->beginning + 1, e->forces, sizeof e->forces);
    e->beginning[1 + n] = outputs[s->model->state_count - s->model->moving_count];
    tt_size_terms(g, e->beginning + 1, n + 1);
    tt_reduce_strength(g, e->forces, n);
    tt_reduce_strength(g, e->velocities, n);
    tt_reduce_strength(g, e->accelerations, n);
    tt_reduce_strength(g, e->linearized, e->linearized_count);
    tt_reduce_strength(g, &e->power, 1);
}

static void write_flags(const char *name, const bool *flags, size_t count, tt_text *source)
{
    tt_text_add(source, "CONSTANT int %s[COORDINATES] = {", name);
    for (size_t i = 0; i < count; i++)
        tt_text_add(source, "%d%s", flags[i], i + 1 < count ? ", " : "};\n");
}

static void write_facts(const tt_system *s, const equations *e, tt_text *source)
{
    const tt_model *model = s->model;
    const tt_lagrangian *l = s->dynamics;
    const size_t n = l->n + s->rate_count;
    tt_text_add(source, "#include \"kernels/methods/lagrangian/model.h\"\n%s\n",
                n > TT_MOST_UNROLLED ? "#include \"kernels/large.h\"\n" : "");
    tt_text_add(source, "#define COORDINATES %zu\n#define DIAGONAL %d\n", n, l->diagonal);
    tt_text_add(source, "#define POINT_MASSES %d\n", e->point_masses);
    write_flags("STEADY", e->steady, n, source);
    write_flags("CYCLIC", e->cyclic, n, source);
    tt_text_add(source, "enum { PARAMETERS = %zu, OBSERVABLES = %zu };\n",
                tt_kernel_input_count(model) - model->state_count,
                model->variable_count - model->state_count - 1);
    tt_text_add(source, "enum { POSITIONED = %zu, HELD = %zu };\n", l->n,
                model->state_count - model->moving_count);
    tt_text_add(source, "enum { QUADRATIC = %d, HAS_POWER = %d };\n", e->quadratic,
                e->power != TT_ZERO);
}

/* A block of members is on a thread's stack. Tangents keep what is placed for every stage. */
static tt_status check_room(const tt_system *s, size_t kept, tt_error *error)
{
    const bool varies = s->variation.directions > 0;
    const size_t most = varies ? MOST_KEPT_WITH_TANGENTS : MOST_KEPT;
    if (kept > most)
        return tt_fail_at(error, s->file->place,
                          "this is beyond the limit of %zu values that a step%s may hold at once; "
                          "the model has %zu constants, costly functions and shared terms",
                          most, varies ? " with tangents" : "", kept);
    return TT_OK;
}

tt_status tt_lagrangian_emit(tt_system *s, tt_text *source, tt_error *error)
{
    tt_lagrangian *l = s->dynamics;
    const size_t n = l->n + s->rate_count;
    const size_t count = s->model->variable_count - s->model->moving_count;
    tt_id *outputs = tt_arena_alloc(&s->scope.arena, count, sizeof *outputs);
    if (!outputs)
        return tt_fail_memory(error);
    memcpy(outputs, s->variable_ids + s->model->moving_count, count * sizeof *outputs);
    equations e;
    derive_equations(s, outputs, count, &e);
    l->explicit_leapfrog = e.explicit_leapfrog;
    l->second_order =
        e.explicit_leapfrog && !(tt_uses(&s->graph, &e.power, 1) & TT_USES_VELOCITIES);

    write_facts(s, &e, source);
    tt_model_function functions[PLAIN_FUNCTIONS + TT_TANGENT_FUNCTIONS] = {
        {"model_forces", e.forces, n, TT_IN_A_STEP, false},
        {"model_velocities", e.velocities, n, TT_IN_A_STEP, true},
        {"model_accelerations", e.accelerations, n, TT_IN_A_STEP, false},
        {"model_linearize", e.linearized, e.linearized_count, TT_IN_A_STEP, true},
        {"model_power", &e.power, 1, TT_IN_A_STEP, false},
        {"model_observe", outputs, count, TT_OUTSIDE_A_STEP, false},
        {"model_begin", e.beginning, 2 + n, TT_OUTSIDE_A_STEP, false},
    };
    if (s->variation.directions > 0)
        TT_TRY(tt_lagrangian_vary(s, functions + PLAIN_FUNCTIONS, source, error));
    const size_t kept = tt_emit_model(
        &s->graph, (tt_point_layout){n, tt_kernel_input_count(s->model), s->discretes->count},
        functions, s->variation.directions > 0 ? TT_COUNT(functions) : PLAIN_FUNCTIONS, source);
    return n > TT_MOST_UNROLLED ? check_room(s, kept, error) : TT_OK;
}
