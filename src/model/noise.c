/* The spectral representation of M. Shinozuka and C.-M. Jan, "Digital simulation of random
 * processes and its applications", Journal of Sound and Vibration 25 (1972), 111-128.
 *
 * The correlation exp(-|ds|/L) has the spectrum 1/(1 + (kL)^2), in which atan(kL) is uniform. That
 * is cut into bands of equal power, and each has one cosine with a random wavenumber and phase. As
 * an ordinary expression it is smooth, and has derivatives and bounds like any other. */
#include "model/noise.h"

#include "expression/algebra.h"
#include "support/units.h"

#include <math.h>

#define EXAMPLE "'gust: {sd: 1.5, correlation: 200}'"

enum {
    WAVES = 48,
    MOST_NOISES = 16,
    RESOLUTIONS_IN_A_CORRELATION = 10 /* by default */
};

/* ---- Declaring ---- */

static tt_status check_noise(const tt_node *noise, tt_error *error)
{
    static const char *const keys[] = {"sd", "correlation", "resolution", NULL};
    if (noise->kind == TT_NODE_MAPPING)
        TT_TRY(tt_check_keys(noise, "a noise", keys, error));
    if (!tt_node_find(noise, "sd") || !tt_node_find(noise, "correlation"))
        return tt_fail_at(error, noise->key_place,
                          "the noise '%s' needs sd and correlation, as in " EXAMPLE, noise->key);
    TT_EACH_ITEM (entry, noise)
        TT_TRY(tt_require_text(entry, entry->key, "a number or an expression", error));
    return TT_OK;
}

/* Returns the link after the copy. */
static tt_node **append(tt_node **end, tt_node **spare, const tt_node *node)
{
    tt_node *copy = *end = (*spare)++;
    *copy = *node;
    copy->next = NULL;
    return &copy->next;
}

static const char *seed_of(tt_arena *arena, const tt_node *noise)
{
    return tt_arena_print(arena, "%s_seed", noise->key);
}

static tt_status add_seeds(tt_system *s, const tt_node *all, tt_error *error)
{
    const tt_node *given = tt_system_key(s, "parameters");
    const size_t count =
        2 + tt_node_count(s->file) + (given ? tt_node_count(given) : 0) + tt_node_count(all);
    tt_node *file = tt_arena_alloc(&s->scope.arena, count, sizeof *file);
    if (!file)
        return tt_fail_memory(error);
    tt_node *parameters = file + 1, *spare = file + 2, **end = &parameters->next;
    *file = *s->file;
    file->first = parameters;
    *parameters = (tt_node){TT_NODE_MAPPING, all->place, "", "", .key = "parameters"};
    TT_EACH_ITEM (entry, s->file)
        if (entry != given)
            end = append(end, &spare, entry);
    end = &parameters->first;
    TT_EACH_ITEM (entry, given)
        end = append(end, &spare, entry);
    TT_EACH_ITEM (noise, all) {
        const tt_place at = noise->key_place;
        const char *name = seed_of(&s->scope.arena, noise);
        if (!name)
            return tt_fail_memory(error);
        end = append(end, &spare,
                     &(tt_node){TT_NODE_TEXT, at, "0.5", "0.5", at, .key = name, .key_place = at});
    }
    s->file = file;
    return TT_OK;
}

tt_status tt_declare_noise(tt_system *s, tt_error *error)
{
    const tt_node *all = tt_system_key(s, "noise");
    if (!tt_is_given(all))
        return TT_OK;
    if (all->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, all->place, "noise must be lines such as " EXAMPLE);
    if (tt_node_count(all) > MOST_NOISES)
        return tt_fail_at(error, all->place, "this is beyond the limit of %d noises", MOST_NOISES);
    TT_EACH_ITEM (noise, all)
        TT_TRY(check_noise(noise, error));
    return add_seeds(s, all, error);
}

/* ---- As an expression ---- */

/* Where a member's values make it other than positive, it is NaN. */
static tt_status read_length(tt_scope *scope, const tt_node *node, tt_id *id, tt_error *error)
{
    tt_graph *g = scope->graph;
    TT_TRY(tt_read_expression(scope, node, id, error));
    const tt_vertex v = tt_graph_at(g, *id);
    if (tt_varies(g, *id) || (v.kind == TT_NUMBER && !(v.number > 0 && isfinite(v.number))))
        return tt_fail_at(error, node->expression_place,
                          "a noise's %s must be positive, and cannot use the time or the state",
                          node->key);
    *id = tt_if(g, tt_binary(g, TT_GREATER, *id, TT_ZERO), *id, tt_number(g, (double)NAN));
    return TT_OK;
}

static tt_id sum_waves(tt_graph *g, tt_id seed, tt_id correlation, tt_id resolution, tt_id argument)
{
    const tt_id half_turns = tt_divide(g, correlation, resolution);
    const tt_id cutoff = tt_unary(g, TT_ATAN, tt_multiply(g, tt_number(g, TT_PI), half_turns));
    const tt_id band = tt_divide(g, cutoff, tt_number(g, WAVES));
    tt_id sum = TT_ZERO;
    for (int j = 0; j < WAVES; j++) {
        const tt_id within = tt_binary(g, TT_HASH, seed, tt_number(g, 2 * j));
        const tt_id angle = tt_multiply(g, band, tt_add(g, within, tt_number(g, j)));
        const tt_id wavenumber = tt_divide(g, tt_unary(g, TT_TAN, angle), correlation);
        const tt_id turns = tt_binary(g, TT_HASH, seed, tt_number(g, 2 * j + 1));
        const tt_id phase = tt_multiply(g, tt_number(g, 2 * TT_PI), turns);
        sum = tt_add(g, sum,
                     tt_unary(g, TT_COS, tt_add(g, phase, tt_multiply(g, wavenumber, argument))));
    }
    return tt_multiply(g, tt_number(g, sqrt(2.0 / WAVES)), sum);
}

static tt_status call_noise(tt_scope *scope, const void *context, const tt_id *arguments,
                            tt_id *value, tt_error *error)
{
    tt_graph *g = scope->graph;
    const tt_node *noise = context;
    const char *name = seed_of(&scope->arena, noise);
    if (!name)
        return tt_fail_memory(error);
    tt_operand seed;
    tt_id sd = TT_ZERO, correlation = TT_ZERO;
    TT_TRY(tt_scope_find(scope, name, noise->key_place, &seed, error));
    TT_TRY(tt_read_expression(scope, tt_node_find(noise, "sd"), &sd, error));
    if (tt_graph_at(g, sd).number < 0)
        return tt_fail_at(error, tt_node_find(noise, "sd")->place, "sd must not be negative");
    TT_TRY(read_length(scope, tt_node_find(noise, "correlation"), &correlation, error));
    tt_id resolution = tt_divide(g, correlation, tt_number(g, RESOLUTIONS_IN_A_CORRELATION));
    if (tt_node_find(noise, "resolution"))
        TT_TRY(read_length(scope, tt_node_find(noise, "resolution"), &resolution, error));
    *value = tt_multiply(g, sd, sum_waves(g, seed.parts[0], correlation, resolution, arguments[0]));
    return TT_OK;
}

tt_status tt_bind_noise(const tt_system *s, tt_scope *scope, tt_error *error)
{
    const tt_node *all = tt_system_key(s, "noise");
    TT_EACH_ITEM (noise, all)
        TT_TRY(tt_scope_bind_function(scope, noise->key, (tt_own_function){1, call_noise, noise},
                                      error));
    return TT_OK;
}

tt_status tt_read_noise(tt_system *s, tt_error *error)
{
    const tt_node *all = tt_system_key(s, "noise");
    size_t input = all ? tt_node_count(all) : 0;
    if (input == 0)
        return TT_OK;
    input = tt_node_count(tt_system_key(s, "parameters")) - input;
    TT_EACH_ITEM (noise, all) {
        TT_TRY(call_noise(&s->scope, noise, &(tt_id){TT_ZERO}, &(tt_id){TT_ZERO}, error));
        s->inputs[input].label.unit = "1";
        s->inputs[input].label.meaning = "picks the noise; drawn unless it is given";
        s->inputs[input++].is_seed = true;
    }
    return TT_OK;
}
