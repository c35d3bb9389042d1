/* Advancing by steps that each member chooses for itself, from its method's estimate of their
 * error.
 *
 * Beyond what march.h lists, the method defines:
 *
 *   VARIABLES, POSITIONS   how many variables have an error, and how many of those are not rates
 *   VARIABLES_ARE_STATE    whether they are the very ones that the model reports
 *   method_commit_where    takes the step, for the chosen members alone, in place of method_commit
 *   method_estimate        the variables after a trial step, their changes, and their errors
 *   method_set_step        sets the length of a member's next step
 *
 * No step is cut short for a launch's time. A member whose next step would pass that time only
 * proves the step sound and waits, and a report takes part of it. So no result depends on when the
 * members are read. */
#ifndef TT_KERNELS_CONTROL_H
#define TT_KERNELS_CONTROL_H

#include "kernels/monitor/monitor.h"

#define FIRST_SIZE K(0x1p-4)
#define MOST_GROWTH K(4.0)
#define CAUTION K(0.8)

/* Shares of the duration. A member that needs a shorter step than the first has met a singularity.
 * But a variable that leaves 0 by a jump has the same relative error in any step, so at the second
 * it is let go. */
#define LEAST_STEP BY_PRECISION(K(0x1p-60), K(0x1p-40))
#define STEP_FROM_REST BY_PRECISION(K(0x1p-48), K(0x1p-30))

/* Rounding in other variables like it can give a small one an error of this share of them, which
 * shorter steps would hardly lessen. That is allowed if it has stayed below the second share of
 * them, or if a step changes it by under the third share of itself. */
#define ROUNDING_SHARE BY_PRECISION(K(0x1p-50), K(0x1p-22))
#define NEGLIGIBLE_SHARE BY_PRECISION(K(0x1p-36), K(0x1p-20))
#define SMALL_CHANGE K(0x1p-4)

/* A member ends early if, at its latest pace, it would need more than the most steps to reach the
 * end, and also to go this many times as far as it has come. A stop may end it long before the end.
 */
#define LOOK_AHEAD K(64.0)

enum {
    MOST_TOLERANCE_BITS = BY_PRECISION(50, TT_MOST_BITS_IN_SINGLE),
    MOST_COUNTED_STEPS = 1 << 23, /* in single precision */
    STEPS_BETWEEN_CHECKS = 32,    /* of the energy */
    STEPS_FOR_A_PACE = 4096
};

/* What a launch asks of a block. Times are on the members' clocks. */
typedef struct {
    dd_lanes until, end;
    lanes per_duration; /* in 1/s */
    real tolerance, most_steps;
    bool adapts;
} goal;

typedef struct {
    method_trial method;
#ifdef DIRECTIONS
    tangents tangents; /* after it */
    lanes tangent_error;
#endif
} trial_step;

/* What becomes of a trial step. */
typedef struct {
    lanes largest[VARIABLES];
    lanes ideal; /* the size at which it would just have passed */
    masks passed;
} error_test;

/* ---- Clocks ---- */

INLINE void start_clock(const tt_launch *launch, carried *c, int i, real step)
{
    step_control *control = &c->control;
    dd_set(&c->steps, i, dd_from(K(0.0)));
    control->size[i] = control->last_size[i] = launch->tolerance_bits > 0 ? FIRST_SIZE : K(1.0);
    control->shortfall[i] = control->cleared[i] = control->last_ideal[i] = K(0.0);
    control->tried[i] = control->paced_at[i] = K(0.0);
    control->longest[i] = step;
    FOR (j, VARIABLES)
        control->largest[j][i] = K(0.0);
    method_set_step(&c->method, i, control->size[i] * step);
}

/* At the end of the run, or else at the launch's time. */
INLINE void find_clocks(const tt_launch *launch, bool at_end, GLOBAL const tt_u64 *steps,
                        dd_lanes *clocks)
{
    by_member high, low, fraction;
    for (int m = 0; m < BLOCK_MEMBERS; m++) {
        position at = {steps[m], 0};
        if (!at_end)
            at = goal_of(launch, steps, m);
        high.of[m] = (scalar)(tt_i64)(at.steps & ~(tt_u64)0xfffff);
        low.of[m] = (scalar)(tt_i64)(at.steps & 0xfffff);
        fraction.of[m] = (scalar)(tt_i64)at.fraction / (scalar)TT_WHOLE;
    }
    EACH (i)
        dd_set(clocks, i, dd_add(two_sum(high.packs[i], low.packs[i]), dd_from(fraction.packs[i])));
}

INLINE real time_between(dd early, dd late)
{
    return (late.high - early.high) + (late.low - early.low);
}

INLINE real time_left(const carried *c, const dd_lanes *until, int i)
{
    return time_between(dd_get(&c->steps, i), dd_get(until, i));
}

/* ---- Judging a step ---- */

/* The greatest ratio of an error to what the variable's largest magnitude allows. */
INLINE real error_ratio(const goal *g, const carried *c, const method_trial *t, int i,
                        error_test *v)
{
    real values[VARIABLES], changes[VARIABLES], errors[VARIABLES];
    real alike[2] = {K(0.0), K(0.0)}; /* the largest position, and the largest rate */
    method_estimate(&c->method, t, i, values, changes, errors);
    FOR (j, VARIABLES) {
        v->largest[j][i] = greater(absolute(values[j]), c->control.largest[j][i]);
        alike[j >= POSITIONS] = greater(v->largest[j][i], alike[j >= POSITIONS]);
    }
    alike[1] = greater(alike[0] * g->per_duration[i], alike[1]);

    const mask brief = c->control.size[i] <= STEP_FROM_REST * g->end.high[i];
    if (any_lane(brief))
        FOR (j, VARIABLES)
            errors[j] = pick(brief & (c->control.largest[j][i] == K(0.0)), K(0.0), errors[j]);

    real worst = K(0.0);
    FOR (j, VARIABLES) {
        const real own = v->largest[j][i];
        const real others = alike[j >= POSITIONS];
        const mask rounds =
            (own < NEGLIGIBLE_SHARE * others) | (absolute(changes[j]) < SMALL_CHANGE * own);
        const real allowed =
            greater(g->tolerance * own, pick(rounds, ROUNDING_SHARE * others, K(0.0)));
        worst = greater(errors[j] * rough_inverse(allowed + SMALLEST_NORMAL), worst);
    }
    return worst;
}

INLINE void judge(const goal *g, const carried *c, const trial_step *t, int i, mask finite,
                  error_test *v)
{
    real ratio = pick(finite, error_ratio(g, c, &t->method, i, v), K(1e6));
    /* A motion that rests has no error, whatever its tangents do. One that is NaN is passed over.
     */
    WITH_TANGENTS(ratio = greater(t->tangent_error[i] / g->tolerance, ratio));
    v->passed[i] = g->adapts ? ratio <= K(1.0) : finite;
    v->ideal[i] =
        c->control.size[i] * rough_inverse_eighth_root(greater(lesser(ratio, K(1e6)), K(1e-6)));
}

/* Where the ideal size is falling, as on the way in to an encounter, it will fall again. The last
 * two steps share what is left, so that neither is a sliver. */
INLINE real choose_size(const step_control *control, int i, real ideal, mask passed, real left)
{
    const real trend = lesser(greater(ideal / control->last_ideal[i], K(0.5)), K(1.0));
    real size = CAUTION * ideal * pick(passed, trend, K(1.0));
    size = lesser(size, lesser(MOST_GROWTH * control->size[i], K(1.0)));
    size = pick(size >= left, left, lesser(size, K(0.5) * left));
    return pick(left > K(0.0), size, control->size[i]);
}

/* ---- Taking it ---- */

INLINE void commit_where(const goal *g, carried *c, trial_step *t, const masks moving)
{
    method_commit_where(&c->method, &t->method, moving);
    WITH_TANGENTS(follow_growth(&c->method, &t->tangents));
    WITH_TANGENTS(take_tangents_where(moving, &t->tangents, &c->tangents));
    EACH (i) {
        const mask last = c->control.size[i] >= time_left(c, &g->end, i);
        const dd later = two_sum(c->steps.high[i], c->steps.low[i] + c->control.size[i]);
        c->steps.high[i] =
            pick(moving[i], pick(last, g->end.high[i], later.high), c->steps.high[i]);
        c->steps.low[i] = pick(moving[i], pick(last, g->end.low[i], later.low), c->steps.low[i]);
    }
}

/* `spent` members are done with their trial, which they have taken or must try again. */
INLINE void plan_next_step(const goal *g, carried *c, int i, const error_test *v, mask spent)
{
    step_control *control = &c->control;
    const mask moved = spent & v->passed[i];
    const real size =
        g->adapts ? choose_size(control, i, v->ideal[i], v->passed[i], time_left(c, &g->end, i))
                  : K(1.0);
    FOR (j, VARIABLES)
        control->largest[j][i] = pick(moved, v->largest[j][i], control->largest[j][i]);
    control->last_ideal[i] = pick(moved, v->ideal[i], control->last_ideal[i]);
    control->last_size[i] = pick(moved, control->size[i], control->last_size[i]);
    control->size[i] = pick(spent, size, control->size[i]);
    control->tried[i] += pick(spent, K(1.0), K(0.0));
    method_set_step(&c->method, i, control->size[i] * control->longest[i]);
}

INLINE mask is_multiple(real count, int of)
{
    const real share = count * splat((scalar)1 / (scalar)of);
    return share == (share + TT_ALL_WHOLE) - TT_ALL_WHOLE;
}

INLINE void check_pace(const goal *g, carried *c, int i, mask due)
{
    const real now = c->steps.high[i];
    const real ahead = lesser(time_left(c, &g->end, i), LOOK_AHEAD * now);
    const mask slow =
        (now - c->control.paced_at[i]) * g->most_steps < splat((scalar)STEPS_FOR_A_PACE) * ahead;
    const mask spent = is_false(c->control.tried[i] < g->most_steps) & (ahead > K(0.0));
    c->status[i] = pick(due & (slow | spent), STATUS(UNRESOLVED), c->status[i]);
    c->control.paced_at[i] = pick(due, now, c->control.paced_at[i]);
}

/* What is checked only now and then falls on a member's own count of steps. */
INLINE void check_member(const goal *g, carried *c, int i, mask spent, mask passed)
{
    const mask sound = g->adapts ? c->control.size[i] >= LEAST_STEP * g->end.high[i] : passed;
    c->status[i] = pick(spent & is_false(sound), STATUS(DIVERGED), c->status[i]);
    const mask due = spent & is_multiple(c->control.tried[i], STEPS_BETWEEN_CHECKS);
    if (!any_lane(due))
        return;
    const real error = absolute(method_energy(&c->method, i) - c->first_energy[i]);
    c->energy_error[i] = pick(due, greater(c->energy_error[i], error), c->energy_error[i]);
    if (g->adapts)
        check_pace(g, c, i, due & sound & is_multiple(c->control.tried[i], STEPS_FOR_A_PACE));
}

/* The members of a block between one loading and the next. */
typedef struct {
    masks loaded; /* whom the block speaks for; the monitor stores any that it ends or holds */
    masks going;
    bool first;
    int patience; /* the steps that are left to it */
} round_of_steps;

/* With triggers, a step that has to wait is taken too, so that it can be tested. */
INLINE void take_monitored_step(const monitor *m, const goal *g, block *b, trial_step *t,
                                const masks moving, const masks waiting, round_of_steps *r)
{
    block before = *b;
    step_taken step = {&before, &b->named, .first = r->first};
    masks taking, live;
    EACH (i) {
        step.early[i] = has_triggers(m) ? waiting[i] : NO_LANE;
        live[i] = taking[i] = moving[i] | step.early[i];
    }
    step.looks_ahead = any_member(step.early);
    commit_where(g, &b->named, t, taking);
    if (monitor_step(m, &step, live) && r->patience > PATIENCE)
        r->patience = PATIENCE;
    EACH (i)
        r->loaded[i] &= live[i] | is_false(taking[i]);
}

INLINE void try_step(const tt_launch *launch, const monitor *m, const goal *g, block *b,
                     round_of_steps *r)
{
    const mask *going = r->going;
    carried *c = &b->named;
    trial_step trial;
    error_test v;
    lanes outcome;
    masks moving, spent, waiting;
    EACH (i)
        outcome[i] = STATUS(OK);
    method_solve(&c->method, going, &trial.method, outcome);
    WITH_TANGENTS(trial.tangents = c->tangents);
    WITH_TANGENTS(vary_tangents(&c->method, &trial.method, &trial.tangents, trial.tangent_error));
    EACH (i) {
        judge(g, c, &trial, i, outcome[i] == STATUS(OK), &v);
        const mask waits = waiting[i] =
            going[i] & v.passed[i] & (c->control.size[i] > time_left(c, &g->until, i));
        spent[i] = going[i] & is_false(waits);
        moving[i] = spent[i] & v.passed[i];
        c->control.cleared[i] = pick(going[i], pick(waits, K(1.0), K(0.0)), c->control.cleared[i]);
    }
    if (is_monitored(launch))
        take_monitored_step(m, g, b, &trial, moving, waiting, r);
    else
        commit_where(g, c, &trial, moving);
    EACH (i) {
        plan_next_step(g, c, i, &v, spent[i]);
        check_member(g, c, i, spent[i], v.passed[i]);
    }
}

/* ---- What march.h asks for ---- */

INLINE void set_goal(const tt_launch *launch, GLOBAL const tt_u64 *steps, const carried *c, goal *g)
{
    const tt_u64 bits_asked = fewer(launch->tolerance_bits, MOST_TOLERANCE_BITS);
    const tt_u64 most =
        TT_SINGLE ? fewer(launch->most_steps, MOST_COUNTED_STEPS) : launch->most_steps;
    find_clocks(launch, false, steps, &g->until);
    find_clocks(launch, true, steps, &g->end);
    EACH (i)
        g->per_duration[i] = K(1.0) / (g->end.high[i] * absolute(c->control.longest[i]));
    g->tolerance = splat(1 / (scalar)((tt_i64)1 << bits_asked));
    g->most_steps = splat((scalar)(tt_i64)most);
    g->adapts = bits_asked > 0;
}

/* Returns whether any member has more to do. One that may have an event before the launch's time
 * waits only once the monitor has said so. */
INLINE bool find_going(const goal *g, carried *c, bool watched, round_of_steps *r)
{
    EACH (i) {
        const real left = time_left(c, &g->until, i);
        const mask waits = (c->control.cleared[i] == K(1.0)) & (c->control.size[i] > left);
        r->going[i] = r->loaded[i] & (c->status[i] == STATUS(OK)) & (c->steps.high[i] >= K(0.0)) &
                      (left > K(0.0)) & (watched ? EVERY_LANE : is_false(waits));
        c->control.shortfall[i] = pick(r->going[i], left, K(0.0));
    }
    return any_member(r->going);
}

INLINE dd stored_clock(rows state, int i)
{
    return (dd){row_get(state, STEPS_ROW, i), row_get(state, STEPS_ROW + 1, i)};
}

/* How far into its next step each member is to be reported. */
INLINE void find_fractions(const tt_launch *launch, const monitor *m, GLOBAL const tt_u64 *steps,
                           lanes fraction)
{
    const rows state = m->state;
    dd_lanes until;
    find_clocks(launch, false, steps, &until);
    EACH (i) {
        const real left = time_between(stored_clock(state, i), dd_get(&until, i));
        fraction[i] = lesser(greater(left / next_size(state, i), K(0.0)), K(1.0));
    }
}

/* Returns whether any member was in doubt. */
INLINE bool search_those_in_doubt(const tt_launch *launch, const monitor *m,
                                  GLOBAL const tt_u64 *steps, const goal *g, rows saved)
{
    masks in_doubt;
    EACH (i)
        in_doubt[i] = is_held(m, i, TT_IN_DOUBT);
    if (any_member(in_doubt)) {
        horizon h = {.end = g->end, .most_steps = g->most_steps};
        find_fractions(launch, m, steps, h.reach);
        search_held_steps(m, &h, saved);
    }
    EACH (i)
        row_set_where(is_held(m, i, TT_ON_TIME), m->state, TT_SHORTFALL_ROW, i, K(0.0));
    return any_member(in_doubt);
}

INLINE void march_advance(const tt_launch *launch, const monitor *m, GLOBAL const tt_u64 *steps,
                          rows saved)
{
    const bool watched = watches_triggers(launch, m);
    block b;
    goal g;
    round_of_steps r;
    tt_u64 work = 0;
    do {
        load_block(m->state, &b);
        if (work == 0)
            set_goal(launch, steps, &b.named, &g);
        EACH (i)
            r.loaded[i] =
                (b.named.status[i] == STATUS(OK)) & (watched ? is_held(m, i, TT_FREE) : EVERY_LANE);
        r.patience = 1 << 30;
        for (r.first = true;
             find_going(&g, &b.named, watched, &r) && work < launch->work && r.patience-- > 0;
             work++, r.first = false)
            try_step(launch, m, &g, &b, &r);
        store_live(m->state, &b, r.loaded, launch->work);
    } while (watched && (search_those_in_doubt(launch, m, steps, &g, saved) || r.patience < 0));
}

/* Takes the whole steps out of a time, and returns them. */
INLINE real take_whole_steps(dd *time)
{
    const real whole = tt_round(time->high - K(0.5));
    *time = two_sum(time->high - whole, time->low);
    return whole;
}

/* In single precision a long count has whole steps in both its parts. */
INLINE void report_clock(rows state, int i, real fraction, rows outputs)
{
    const real beyond = fraction * next_size(state, i);
    dd time = dd_add(stored_clock(state, i), dd_from(beyond));
    const real most = take_whole_steps(&time);
    const real rest = take_whole_steps(&time);
    output_set(outputs, TT_OUT_STEPS, i, (dd){most, rest});
    output_set(outputs, TT_OUT_FRACTION, i, time);
    output_set(outputs, TT_OUT_TRIED, i, dd_from(row_get(state, ROW_OF(control.tried), i)));
}

#endif
