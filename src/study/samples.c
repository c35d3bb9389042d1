/* The keys `samples`, `seed` and `sampler`. */
#include "host/isa.h"
#include "study/draft.h"
#include "study/draws/distribution.h"
#include "study/draws/sampler.h"
#include "study/earlier.h"

#include <inttypes.h>
#include <string.h>

static tt_status prepare_sobol(tt_design *design, tt_place place, tt_error *error)
{
    if (design->draw_count > TT_MOST_SOBOL_DRAWS)
        return tt_fail_at(error, place,
                          "sobol can draw at most %d values, and the study draws %zu; use lhs",
                          TT_MOST_SOBOL_DRAWS, design->draw_count);
    const size_t count = 2 * design->draw_count;
    tt_sobol *dimensions = tt_arena_alloc(&design->arena, count + 1, sizeof *dimensions);
    if (!dimensions)
        return tt_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        tt_sobol_prepare(&dimensions[i], i, design->seed);
    design->sobol = dimensions;
    return TT_OK;
}

static tt_status read_sampler(tt_design *design, const tt_node *node, tt_error *error)
{
    TT_TRY(tt_require_text(node, "sampler", "a name", error));
    for (int i = 0; tt_sampler_names[i]; i++) {
        if (strcmp(tt_sampler_names[i], node->text) == 0) {
            design->sampler = (tt_sampler)i;
            return i == TT_SOBOL ? prepare_sobol(design, node->place, error) : TT_OK;
        }
    }
    tt_suggestion suggestion = {.typed = node->text};
    tt_offer_all(&suggestion, tt_sampler_names);
    return tt_fail_at(error, node->place, "unknown sampler '%s'; %s", node->text,
                      tt_suggestion_hint(&suggestion));
}

static tt_status draw_seeds(tt_draft *draft, tt_error *error)
{
    const tt_model *model = draft->design->model;
    for (size_t i = 0; i < model->input_count; i++) {
        tt_value *value = &draft->values[i];
        const char *name = model->inputs[i].label.name;
        if (!model->inputs[i].is_seed)
            continue;
        if (value->source == TT_FROM_DEFAULT) {
            value->source = TT_FROM_DRAW;
            value->draw = (tt_draw){{0, 1}, .family = TT_UNIFORM, .stream = tt_draw_stream(name)};
            tt_distribution_of(&value->draw)->prepare(&value->draw);
        }
        if (draft->linearized && tt_value_varies(value))
            return tt_fail_at(error, (tt_place){.file = draft->study->file},
                              "linearize cannot predict the spread that a noise makes; fix it, as "
                              "with '%s: 1' under values",
                              name);
    }
    return TT_OK;
}

/* In the model's order, which a stored study keeps, since Sobol's dimensions follow it. */
static tt_status list_draws(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    tt_draw *draws = tt_arena_alloc(&design->arena, design->model->input_count + 1, sizeof *draws);
    if (!draws)
        return tt_fail_memory(error);
    design->draws = draws;
    for (size_t i = 0; i < design->model->input_count; i++) {
        if (design->values[i].source == TT_FROM_DRAW) {
            draft->varying[design->varying_count++] = i;
            draws[design->draw_count] = design->values[i].draw;
            draws[design->draw_count++].input = (uint32_t)i;
        }
    }
    return TT_OK;
}

/* The sampler is kept for the sake of the statistics' intervals. */
static tt_status keep_earlier_samples(tt_draft *draft, tt_place place, tt_error *error)
{
    tt_design *design = draft->design;
    if (design->samples != design->earlier_samples || design->draw_count > 0)
        return tt_fail_at(error, place,
                          "start_from has %" PRIu64 " samples already, so the study can neither "
                          "change their number nor draw other values",
                          design->earlier_samples);
    if (draft->earlier)
        design->sampler = draft->earlier->design->sampler;
    return design->sampler == TT_SOBOL ? prepare_sobol(design, place, error) : TT_OK;
}

tt_status tt_draft_samples(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    const tt_node *samples = tt_draft_key(draft, "samples");
    const tt_node *seed = tt_draft_key(draft, "seed");
    const tt_node *sampler = tt_draft_key(draft, "sampler");
    const tt_place place = samples ? samples->place : (tt_place){.file = draft->study->file};
    if (draft->earlier) {
        design->samples = design->earlier_samples;
        design->seed = draft->earlier->design->seed;
    }
    if (samples)
        TT_TRY(tt_read_count(samples, "samples", &design->samples, error));
    TT_TRY(tt_draft_multiply(draft, design->samples, place, error));
    if (seed)
        TT_TRY(tt_read_whole(seed, "seed", &design->seed, error));
    TT_TRY(draw_seeds(draft, error));
    TT_TRY(list_draws(draft, error));
    if (design->start_from && design->earlier_samples > 1)
        TT_TRY(keep_earlier_samples(draft, place, error));
    tt_isa isa = TT_BASELINE; /* a bad choice of it is for the back end to report */
    design->avx2 = tt_isa_choose(&isa, NULL) == TT_OK && isa != TT_BASELINE;
    return sampler ? read_sampler(design, sampler, error) : TT_OK;
}
