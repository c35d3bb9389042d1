/* The keys `duration`, `start_time` and `discard`, and the length under `step`. */
#include "study/timing.h"

#include "expression/algebra.h"
#include "model/values.h"
#include "study/earlier.h"
#include "support/number.h"
#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The longest duration is sought among so many runs of members, and those that are saved. */
    SCANNED_RUNS = 256,
    RUN_LENGTH = 256,
    MOST_SAVED_APART = 1 << 22
};

/* ---- A member's times ---- */

static void evaluate(const tt_timing *timing, double *const *inputs, size_t lane, double *values,
                     double *times)
{
    tt_excerpt_evaluate(&timing->excerpt, inputs, lane, values);
    for (size_t k = 0; k < TT_TIMINGS; k++)
        times[k] = values[timing->excerpt.roots[k]];
}

/* How many steps the study gives a member: 1 if it leaves that to the plan, or 0 if the member's
 * times are impossible. */
static double given_steps(const tt_timing *timing, const double *times)
{
    const double length = fabs(times[TT_DURATION]);
    const bool possible = length > 0 && isfinite(times[TT_START_TIME] + times[TT_DURATION]) &&
                          times[TT_DURATION] * timing->direction >= 0 && times[TT_DISCARD] >= 0 &&
                          times[TT_DISCARD] < length;
    if (!possible || !timing->has_step)
        return possible;
    const double steps = tt_intervals_in(length, times[TT_STEP]);
    return times[TT_STEP] > 0 && isfinite(times[TT_STEP]) && steps <= (double)TT_MOST_STEPS ? steps
                                                                                            : 0;
}

/* However few they are, they change if the plan's have, or a comparison would find no error. */
static double scaled_steps(double given, double factor)
{
    if (fabs(factor - 1) < 1e-9)
        return given;
    const double steps = given * factor;
    const double whole = factor > 1 ? ceil(steps - 1e-6) : floor(steps + 1e-6);
    return whole == 0 || whole == given ? given + 1 : whole;
}

static tt_member_clock clock_of(const tt_design *design, const tt_plan *plan, const double *times)
{
    const tt_timing *timing = &design->timing;
    const double share = plan->duration / design->duration;
    double steps = given_steps(timing, times);
    tt_member_clock clock = {isfinite(times[TT_START_TIME]) ? times[TT_START_TIME] : 0,
                             times[TT_DURATION] < 0 ? -1 : 1, plan->duration, NAN, .steps = 1};
    if (steps == 0)
        return clock;
    clock.duration = fabs(times[TT_DURATION]);
    clock.discard = times[TT_DISCARD];
    if (timing->has_step) {
        const double factor = (double)plan->steps / share / (double)timing->steps;
        const double whole = scaled_steps(steps, factor);
        steps = share < 1 ? fmax(nearbyint(whole * share), 1) : whole;
        clock.duration *= steps / whole;
    } else {
        steps = (double)plan->steps;
        clock.duration *= share;
    }
    clock.steps = (uint64_t)fmin(steps, (double)TT_MOST_STEPS);
    clock.step = clock.duration / (double)clock.steps;
    if (plan->step != plan->duration / (double)plan->steps) /* to see what rounding does */
        clock.step = nextafter(clock.step, 0);
    return clock;
}

/* A kernel checks only its own inputs. */
static bool has_finite_extras(const tt_model *model, double *const *inputs, size_t lane)
{
    for (size_t i = model->input_count - model->extra_count; i < model->input_count; i++)
        if (!isfinite(inputs[i][lane]) && !model->inputs[i].may_be_missing)
            return false;
    return true;
}

tt_status tt_member_clocks(const tt_design *design, const tt_plan *plan, double *const *inputs,
                           size_t count, tt_member_clock *clocks, tt_error *error)
{
    double *values = calloc(design->timing.excerpt.graph.count, sizeof *values);
    if (!values)
        return tt_fail_memory(error);
    for (size_t lane = 0; lane < count; lane++) {
        double times[TT_TIMINGS];
        evaluate(&design->timing, inputs, lane, values, times);
        clocks[lane] = clock_of(design, plan, times);
        if (!has_finite_extras(design->model, inputs, lane))
            clocks[lane].step = NAN;
    }
    free(values);
    return TT_OK;
}

tt_status tt_measure_by_member(tt_design *design, tt_plan *plan, double *const *inputs,
                               tt_error *error)
{
    tt_timing *timing = &design->timing;
    if (!timing->own_clocks)
        return TT_OK;
    double times[TT_TIMINGS];
    double *values = calloc(timing->excerpt.graph.count, sizeof *values);
    if (!values)
        return tt_fail_memory(error);
    evaluate(timing, inputs, 0, values, times);
    free(values);
    const tt_member_clock clock = clock_of(design, plan, times);
    if (isnan(clock.step))
        return TT_OK;

    const tt_plan was = *plan;
    design->duration = plan->duration = clock.duration;
    timing->steps = (uint64_t)given_steps(timing, times);
    for (size_t k = 0; k < TT_TIMINGS; k++)
        timing->of[k].number = times[k];
    *plan = tt_plan_with_steps(plan, clock.steps);
    plan->control = was.control;
    plan->adaptive = was.adaptive;
    if (design->step > 0 && plan->steps == timing->steps)
        plan->asked_step = design->step = times[TT_STEP];
    return TT_OK;
}

/* ---- The longest ---- */

typedef struct scan {
    const tt_design *design;
    double **inputs;
    double *values;
    double duration, steps; /* the most so far */
} scan;

static tt_status scan_run(scan *s, uint64_t first, uint64_t end, tt_error *error)
{
    for (; first < end; first += RUN_LENGTH) {
        const size_t count = tt_least(end - first, RUN_LENGTH);
        TT_TRY(tt_design_inputs(s->design, first, count, s->inputs, error));
        for (size_t lane = 0; lane < count; lane++) {
            double times[TT_TIMINGS];
            evaluate(&s->design->timing, s->inputs, lane, s->values, times);
            const double steps = given_steps(&s->design->timing, times);
            s->steps = fmax(s->steps, steps);
            s->duration = fmax(s->duration, steps > 0 ? fabs(times[TT_DURATION]) : 0);
        }
    }
    return TT_OK;
}

static tt_status scan_members(tt_draft *draft, scan *s, tt_error *error)
{
    const tt_design *design = s->design;
    const tt_save *save = &design->save;
    tt_arena *arena = &draft->system.scope.arena;
    s->inputs = tt_arena_columns(arena, design->model->input_count, RUN_LENGTH);
    s->values = tt_arena_alloc(arena, design->timing.excerpt.graph.count, sizeof(double));
    if (!s->inputs || !s->values)
        return tt_fail_memory(error);
    if (design->members <= (uint64_t)SCANNED_RUNS * RUN_LENGTH)
        return scan_run(s, 0, design->members, error);
    for (uint64_t run = 0; run < SCANNED_RUNS; run++) {
        const uint64_t first = (design->members - RUN_LENGTH) * run / (SCANNED_RUNS - 1);
        TT_TRY(scan_run(s, first, first + RUN_LENGTH, error));
    }
    if (!design->timing.of[TT_DURATION].differs)
        return TT_OK;
    if (save->count > MOST_SAVED_APART)
        return tt_fail_at(error, tt_draft_key(draft, "save")->place,
                          "a study whose members' durations differ can save at most %d of them",
                          MOST_SAVED_APART);
    for (uint64_t i = 0; save->listed && i < save->count; i++)
        TT_TRY(scan_run(s, save->listed[i], save->listed[i] + 1, error));
    return scan_run(s, 0, save->listed ? 0 : save->count, error);
}

/* A result cannot make its members again if they had a table, but it has what was found. */
static tt_status find_longest(tt_draft *draft, tt_error *error)
{
    tt_design *design = draft->design;
    tt_timing *timing = &design->timing;
    scan s = {.design = design};
    if (draft->stored) {
        s.duration = fabs(draft->stored->duration);
        s.steps = (double)draft->stored->steps;
    } else {
        TT_TRY(scan_members(draft, &s, error));
    }
    if (timing->of[TT_DURATION].differs)
        design->duration = s.duration > 0 && isfinite(s.duration) ? s.duration : 1;
    timing->steps = (uint64_t)fmax(s.steps, 1);
    return TT_OK;
}

/* ---- Drafting ---- */

static const char *const names[TT_TIMINGS] = {"duration", "step", "start_time", "discard"};

static tt_status read_time(tt_draft *draft, size_t which, const tt_node *node, tt_id *id,
                           tt_error *error)
{
    tt_system *s = &draft->system;
    tt_time_given *given = &draft->design->timing.of[which];
    if (!node)
        return TT_OK;
    if (!tt_uses_values(s, node)) {
        TT_TRY(tt_read_number(node, which == TT_STEP ? "step" : node->key, &given->number, error));
        *id = tt_number(&s->graph, given->number);
        return TT_OK;
    }
    TT_TRY(tt_read_value(s, node, node->key, id, error));
    tt_in_independent_inputs(s, id, 1);
    given->differs = tt_draft_differs(draft, *id);
    given->expression = tt_draft_one_line(draft, node->text, strlen(node->text));
    return given->expression ? TT_OK : tt_fail_memory(error);
}

/* Finds the number of each that is the same for all members. */
static tt_status fix_numbers(tt_draft *draft, tt_error *error)
{
    tt_timing *timing = &draft->design->timing;
    tt_arena *arena = &draft->system.scope.arena;
    const size_t count = draft->design->model->input_count;
    double **inputs = tt_arena_alloc(arena, count, sizeof *inputs);
    double *values = tt_arena_alloc(arena, timing->excerpt.graph.count, sizeof *values);
    if (!inputs || !values)
        return tt_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        inputs[i] = &draft->values[i].constant;
    double times[TT_TIMINGS];
    evaluate(timing, inputs, 0, values, times);
    for (size_t k = 0; k < TT_TIMINGS; k++)
        timing->of[k].number = timing->of[k].differs ? (double)NAN : times[k];
    return TT_OK;
}

static tt_status check_numbers(const tt_timing *timing, const tt_node *const *nodes,
                               tt_error *error)
{
    static const char *const rules[TT_TIMINGS] = {"positive, or negative to run backward",
                                                  "positive", "finite", "0 or more"};
    const double length = fabs(timing->of[TT_DURATION].number);
    const double step = timing->of[TT_STEP].number, discard = timing->of[TT_DISCARD].number;
    const bool holds[TT_TIMINGS] = {length > 0, step > 0, true, discard >= 0};
    for (size_t k = 0; k < TT_TIMINGS; k++)
        if (nodes[k] && !timing->of[k].differs && !(holds[k] && isfinite(timing->of[k].number)))
            return tt_fail_at(error, nodes[k]->place, "%s must be %s, but is %s", names[k],
                              rules[k], tt_number_text(timing->of[k].number).text);
    if (discard >= length)
        return tt_fail_at(error, nodes[TT_DISCARD]->place,
                          "a discard of %g leaves nothing of a run that lasts %g; the duration "
                          "includes what is discarded",
                          discard, length);
    if (nodes[TT_STEP] && tt_intervals_in(length, step) > (double)TT_MOST_STEPS)
        return tt_fail_at(error, nodes[TT_STEP]->place,
                          "a step of %g over a duration of %g is beyond the limit of 2^40 steps",
                          step, length);
    return TT_OK;
}

static void tell_system(tt_draft *draft, const tt_id *ids)
{
    tt_system *s = &draft->system;
    tt_graph *g = &s->graph;
    const int direction = draft->design->timing.direction;
    s->start_time = ids[TT_START_TIME];
    s->duration = ids[TT_DURATION];
    s->discard = ids[TT_DISCARD];
    s->direction = direction != 0 ? tt_number(g, direction)
                                  : tt_if(g, tt_binary(g, TT_LESS, s->duration, TT_ZERO),
                                          tt_number(g, -1), TT_ONE);
    if (s->discard != TT_ZERO)
        s->counting =
            tt_add_discrete(g, s->discretes, tt_binary(g, TT_AT_MOST, s->discard, TT_ZERO));
}

static tt_status read_times(tt_draft *draft, const tt_node *const *nodes, tt_id *ids,
                            tt_error *error)
{
    static const size_t order[] = {TT_START_TIME, TT_DURATION, TT_STEP, TT_DISCARD};
    for (size_t k = 0; k < TT_TIMINGS; k++) {
        TT_TRY(read_time(draft, order[k], nodes[order[k]], &ids[order[k]], error));
        if (order[k] == TT_START_TIME || order[k] == TT_DURATION)
            TT_TRY(tt_scope_bind(&draft->system.scope, names[order[k]], ids[order[k]], error));
    }
    TT_TRY(tt_draft_excerpt(draft, ids, TT_TIMINGS, &draft->design->timing.excerpt, error));
    TT_TRY(fix_numbers(draft, error));
    return check_numbers(&draft->design->timing, nodes, error);
}

static const tt_node *if_given(const tt_node *node)
{
    return tt_is_given(node) ? node : NULL;
}

tt_status tt_draft_timing(tt_draft *draft, const tt_node *step, double *length, tt_error *error)
{
    tt_design *design = draft->design;
    tt_timing *timing = &design->timing;
    const tt_node *const nodes[TT_TIMINGS] = {
        tt_draft_key(draft, "duration"), step,
        draft->earlier ? &draft->earlier->start_time : if_given(tt_draft_key(draft, "start_time")),
        if_given(tt_draft_key(draft, "discard"))};
    tt_id ids[TT_TIMINGS] = {TT_ZERO};
    TT_TRY(read_times(draft, nodes, ids, error));
    const tt_time_given *duration = &timing->of[TT_DURATION];
    timing->has_step = step != NULL;
    timing->discards = ids[TT_DISCARD] != TT_ZERO;
    timing->direction = duration->differs ? 0 : duration->number < 0 ? -1 : 1;
    timing->own_clocks = timing->direction < 0 || ids[TT_START_TIME] != TT_ZERO ||
                         timing->discards || design->model->extra_count > 0;
    for (size_t k = 0; k < TT_TIMINGS; k++)
        timing->own_clocks |= timing->of[k].expression != NULL;
    tell_system(draft, ids);

    design->duration = fabs(duration->number);
    if (duration->differs || timing->of[TT_STEP].differs)
        TT_TRY(find_longest(draft, error));
    if (!step)
        return TT_OK;
    *length = timing->of[TT_STEP].differs ? design->duration / (double)timing->steps
                                          : timing->of[TT_STEP].number;
    *length = fmax(*length, design->duration / (double)TT_MOST_STEPS);
    timing->steps = (uint64_t)tt_intervals_in(design->duration, *length);
    return TT_OK;
}
