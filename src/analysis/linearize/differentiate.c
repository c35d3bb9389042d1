/* One batch holds the nominal member, in lane 0, and every nudge of every cause. It runs at the
 * plan's step and again at half of it, since a step that suits the motion need not suit its
 * perturbations: a steady spin is exact at any step. */
#include "analysis/linearize/linearization.h"

#include <math.h>

enum {
    SMALL_RUNG = 5 /* a nudge of under a thousandth */
};

/* Of an input's scale: a change of ending this near makes the nominal member a borderline case. */
#define NEAR 1e-4
/* Of an output's size, for a change in an input as large as its scale or as 1. */
#define NEGLIGIBLE 1e-7

/* The nudge upward; the next lane has that downward. */
static size_t lane_of(size_t cause, int rung)
{
    return 1 + 2 * (cause * TT_NUDGES + (size_t)rung);
}

static void lay_out(const tt_linearization *l, double *const *inputs)
{
    for (size_t i = 0; i < l->design->model->input_count; i++)
        for (size_t lane = 0; lane < lane_of(l->cause_count, 0); lane++)
            inputs[i][lane] = l->inputs[i];
    for (size_t c = 0; c < l->cause_count; c++) {
        const tt_cause *cause = &l->causes[c];
        for (int k = 0; k < TT_NUDGES && !isnan(cause->nudges[k]); k++) {
            inputs[cause->input][lane_of(c, k)] += cause->nudges[k];
            inputs[cause->input][lane_of(c, k) + 1] -= cause->nudges[k];
        }
    }
}

static double reading(const tt_chunk *look, size_t output, size_t lane)
{
    return look->status[lane] == look->status[0] ? look->outputs[output][lane] : (double)NAN;
}

static tt_slope slope_of(const tt_linearization *l, const tt_chunk *look, size_t c, size_t output,
                         double nominal_size)
{
    const tt_cause *cause = &l->causes[c];
    tt_differences d = {.nudges = cause->nudges,
                        .nominal = look->outputs[output][0],
                        .steps = (double)l->design->plan.steps,
                        .negligible = NEGLIGIBLE * l->sizes[output] / fmax(cause->scale, 1)};
    for (int k = 0; k < TT_NUDGES; k++) {
        d.above[k] = reading(look, output, lane_of(c, k));
        d.below[k] = reading(look, output, lane_of(c, k) + 1);
    }
    d.size = fmax(nominal_size, fabs(d.above[SMALL_RUNG]));
    return tt_slope_find(&d);
}

/* Whether a tiny nudge changes how the member ends, or moves its stop out of all proportion. */
static bool is_on_edge(const tt_linearization *l, const tt_chunk *end, size_t c)
{
    const tt_cause *cause = &l->causes[c];
    const double *times = end->outputs[0];
    const double rate = tt_slopes_at(l, cause, l->look_count)[0].value;
    for (int k = 0; k < TT_NUDGES; k++) {
        const double nudge = cause->nudges[k];
        for (size_t side = 0; side < 2 && nudge <= NEAR * cause->scale; side++) {
            const size_t lane = lane_of(c, k) + side;
            const double expected = (side ? -nudge : nudge) * rate;
            const double miss = fabs(times[lane] - times[0] - expected);
            if (end->status[lane] != end->status[0] ||
                miss > 0.1 * fabs(expected) + 1e-6 * times[0])
                return true;
        }
    }
    return false;
}

static void set_beside(tt_slope *slope, tt_slope halved, double negligible)
{
    slope->halved = halved.value;
    const double allowed = TT_STEP_CHANGE * fabs(slope->value) + 4 * (slope->error + halved.error);
    const bool holds = fabs(halved.value - slope->value) <= fmax(allowed, negligible);
    if (slope->trust < TT_SLOPE_STEP && (!holds || halved.trust > TT_SLOPE_STEP))
        slope->trust = TT_SLOPE_STEP;
}

static void read_look(tt_linearization *l, const tt_chunk *chunk, size_t look, bool halved,
                      double *nominal_sizes)
{
    for (size_t o = 0; o < l->design->output_count; o++) {
        nominal_sizes[o] = fmax(nominal_sizes[o], fabs(chunk->outputs[o][0]));
        l->sizes[o] = fmax(l->sizes[o], nominal_sizes[o]);
        for (size_t c = 0; c < l->cause_count; c++)
            l->sizes[o] = fmax(l->sizes[o], fabs(reading(chunk, o, lane_of(c, SMALL_RUNG))));
        for (size_t c = 0; c < l->cause_count; c++) {
            tt_slope *slope = &tt_slopes_at(l, &l->causes[c], look)[o];
            const tt_slope found = slope_of(l, chunk, c, o, nominal_sizes[o]);
            if (halved)
                set_beside(slope, found, NEGLIGIBLE * l->sizes[o] / fmax(l->causes[c].scale, 1));
            else
                *slope = found;
        }
    }
}

static tt_status follow(tt_linearization *l, tt_group *group, bool halved, tt_error *error)
{
    const tt_plan *plan = &group->design->plan;
    const size_t outputs = l->design->output_count;
    const size_t count = lane_of(l->cause_count, 0);
    double *nominal_sizes = tt_arena_alloc(&l->arena, outputs, sizeof *nominal_sizes);
    l->sizes = tt_arena_alloc(&l->arena, outputs, sizeof *l->sizes);
    if (!nominal_sizes || !l->sizes)
        return tt_fail_memory(error);
    const tt_poll poll = tt_job_next(l->job, 1, plan->steps);
    lay_out(l, group->chunk.inputs);
    TT_TRY(tt_group_start(group, 0, count, error));
    for (size_t look = 0; look <= l->look_count; look++) {
        const uint64_t step = look < l->look_count ? l->looks[look] << halved : plan->steps;
        TT_TRY(tt_group_look(group, (tt_moment){tt_step_time(plan, step), step, 0}, poll, error));
        read_look(l, &group->chunk, look, halved, nominal_sizes);
    }
    for (size_t c = 0; !halved && c < l->cause_count; c++)
        if (is_on_edge(l, &group->chunk, c))
            for (size_t o = 0; o < outputs; o++)
                tt_slopes_at(l, &l->causes[c], l->look_count)[o].trust = TT_SLOPE_EDGE;
    return TT_OK;
}

static tt_status run(tt_linearization *l, bool halved, tt_error *error)
{
    tt_design varied = *l->design; /* which owns nothing */
    if (halved)
        tt_design_adopt(&varied, varied.method, 2 * varied.plan.steps);
    tt_group group;
    tt_status status =
        tt_group_open(&group, &varied, l->integrator, lane_of(l->cause_count, 0), error);
    if (status == TT_OK)
        status = follow(l, &group, halved, error);
    tt_group_close(&group);
    return status;
}

tt_status tt_linearization_differentiate(tt_linearization *l, tt_error *error)
{
    const size_t count = (l->look_count + 1) * l->design->output_count;
    for (size_t c = 0; c < l->cause_count; c++) {
        l->causes[c].slopes = tt_arena_alloc(&l->arena, count, sizeof(tt_slope));
        if (!l->causes[c].slopes)
            return tt_fail_memory(error);
    }
    TT_TRY(run(l, false, error));
    return run(l, true, error);
}
