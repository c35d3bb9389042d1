/* Follows a program through the march: at the start, after each step, and at a report.
 *
 * After a step, cheap bounds show for most members that no trigger was reached. Any other is put
 * back to the start of the step and held there, while the rest of its block goes on. Partial steps
 * cost the same for one member as for all, so those that are held are searched together. */
#ifndef TT_KERNELS_MONITOR_MONITOR_H
#define TT_KERNELS_MONITOR_MONITOR_H

#include "kernels/monitor/action.h"
#include "kernels/monitor/address.h"
#include "kernels/monitor/stretch.h"

/* A build for a study with no program leaves the monitor out. */
#ifndef TT_MONITORED
#define TT_MONITORED 1
#endif

enum {
    /* The steps that a block goes on for after a member has been held, so that others may share its
     * search. */
    PATIENCE = 32
};

INLINE bool is_monitored(const tt_launch *launch)
{
    return TT_MONITORED ? launch->monitored : false;
}

INLINE bool watches_triggers(const tt_launch *launch, const monitor *m)
{
    return is_monitored(launch) ? has_triggers(m) : false;
}

/* If not, only the first step is ever examined, whose start is stored already. */
INLINE bool needs_previous_state(const monitor *m)
{
    const bool searches = ORDER > 2 ? PROGRAM(m)->record_count > 0 : false;
    return PROGRAM(m)->plain ? searches : true;
}

INLINE mask is_held(const monitor *m, int i, tt_hold how)
{
    return register_get(m, TT_HOLD, i) == splat((scalar)how);
}

INLINE void hold(const monitor *m, int i, mask chosen, tt_hold how)
{
    register_set_where(chosen, m, TT_HOLD, i, splat((scalar)how));
}

/* ---- Starting ---- */

/* `given` has the kernel's inputs, and gets the model's discrete variables after them. */
OUT_OF_LINE void begin_program(const monitor *m, rows inputs, dd_lanes *given, tt_u64 first)
{
    by_member places;
    for (int member = 0; member < BLOCK_MEMBERS; member++)
        places.of[member] = (scalar)(tt_i64)(first + (tt_u64)member);
    const int rows_in_all = PROGRAM(m)->register_count + PROGRAM(m)->saved_state_count * STATE_ROWS;
    for (int k = 0; k < rows_in_all; k++)
        EACH (i)
            register_set(m, k, i, K(0.0));
    EACH (i) {
        register_set(m, TT_STEP_LENGTH, i, dd_value(&given[TT_IN_STEP], i));
        register_set(m, TT_FIRST_TIME, i, given[TT_IN_START_TIME].high[i]);
        register_set(m, TT_FIRST_TIME_LOW, i, given[TT_IN_START_TIME].low[i]);
        register_set(m, TT_EPSILON, i, BY_PRECISION(K(0x1p-52), K(0x1p-23)));
        register_set(m, TT_FRESH, i, K(1.0));
        register_set(m, TT_PLACE, i, places.packs[i]);
        begin_search(m, i, EVERY_LANE, K(0.0));
    }
    for (int j = 0; j < PROGRAM(m)->discretes - PROGRAM(m)->inputs; j++)
        EACH (i)
            register_set(m, PROGRAM(m)->inputs + j, i,
                         dd_round(input_get(inputs, TT_IN_MODEL + j, i)));
    WITH_CURVES(spread_address(m));
    run_routine(m, TT_BEGIN);
    run_routine(m, TT_PREPARE);
    for (int j = INPUTS; j < INPUTS + DISCRETES; j++)
        EACH (i)
            dd_set(&given[TT_IN_MODEL + j], i, dd_from(register_get(m, given_register(m, j), i)));
}

/* An event that holds at the start must first turn false, unless it fires at once. */
OUT_OF_LINE void start_events(const monitor *m, lanes status)
{
    run_routine(m, TT_TANGENTS);
    EACH_TRIGGER (k, m) {
        EACH (i) {
            const approach a = approach_to(m, k, i);
            const mask sound = status[i] == STATUS(OK);
            status[i] = pick(sound & has_no_value(a), STATUS(DIVERGED), status[i]);
            row_set(a.r, TT_CROSSED_AT, i, splat(-INFINITY));
            if (k >= PROGRAM(m)->switch_count)
                register_set(m, trigger_at(m, k).side, i, as_number(differs(a)));
            register_set(m, TT_ACTING, i, as_number((status[i] == STATUS(OK)) & differs(a)));
        }
        if (!trigger_at(m, k).at_once)
            continue;
        run_routine(m, TT_FIRST_ACTION + k - PROGRAM(m)->switch_count);
        EACH (i)
            status[i] = pick(register_get(m, TT_ACTING, i) == K(1.0), STATUS(STOPPED), status[i]);
    }
}

/* The members have been stored. Changes the status of one that ends at once. */
OUT_OF_LINE void start_monitor(const monitor *m, const carried *c)
{
    lanes status, none;
    masks all;
    EACH (i) {
        status[i] = pick(register_get(m, TT_CAUSE, i) == K(0.0), c->status[i], STATUS(INVALID));
        none[i] = K(0.0);
        all[i] = EVERY_LANE;
        register_set(m, TT_CAUSE, i, K(0.0));
    }
    load_sample(m, m->state, none, c);
    run_routine(m, TT_FOLLOW);
    start_records(m, status);
    start_events(m, status);
    keep_sample(m, all);
    EACH (i)
        row_set(m->state, STATUS_ROW, i, status[i]);
}

/* ---- After a step ---- */

/* A step that has just taken the live members from `before` to `now`. */
typedef struct {
    block *before;
    const carried *now;
    tt_u64 since; /* equal steps from the clocks in the blocks to `before` */
    bool first;   /* since the members were loaded */
    bool looks_ahead;
    masks early; /* if so: those whose step passes the launch's time, and is only tested */
} step_taken;

/* Rounded as clock_after would round it, however many steps ago the block was loaded. */
INLINE void load_time(const monitor *m, const carried *now, tt_u64 since)
{
    if (!PROGRAM(m)->timed)
        return;
    EACH (i) {
        const dd count = count_on(dd_get(&now->steps, i), splat((scalar)(int)since));
        const real clock = ADAPTIVE
                               ? dd_value(&now->steps, i)
                               : count.high + (count.low + (K(1.0) + register_get(m, TT_SHIFT, i)));
        register_set(m, TT_NOW, i, time_at(m, i, clock));
    }
}

INLINE void sample_step(const monitor *m, const step_taken *step)
{
    dd_lanes values[QUANTITIES];
    if (PROGRAM(m)->wanted)
        observe_for_monitor(&step->now->method, PROGRAM(m)->wanted, values);
    load_quantities(m, values);
    WITH_TANGENTS(sample_tangents(m, step->now));
    load_time(m, step->now, step->since);
    if (ADAPTIVE ? true : step->first)
        EACH (i)
            register_set(m, TT_SPAN, i,
                         absolute(register_get(m, TT_STEP_LENGTH, i)) *
                             carried_size(&step->before->named, i));
    run_routine(m, TT_FOLLOW);
}

/* Whether the registers hold what is left of a search, as they can only in a first step. */
INLINE bool any_searched(const monitor *m, const masks live)
{
    masks searched;
    EACH (i)
        searched[i] = live[i] & (register_get(m, TT_SEARCHED, i) + register_get(m, TT_TESTS, i) +
                                     register_get(m, TT_CROSSINGS, i) !=
                                 K(0.0));
    return any_member(searched);
}

/* The search will need the sample from the end of the step. */
OUT_OF_LINE void hold_in_doubt(const monitor *m, const masks chosen, const lanes status)
{
    EACH_WANTED (q, m)
        EACH (i)
            register_set_where(chosen[i], m, END_REGISTERS + q, i,
                               register_get(m, TT_QUANTITY_REGISTERS + q, i));
    EACH (i) {
        hold(m, i, chosen[i], TT_IN_DOUBT);
        register_set_where(chosen[i], m, TT_FAILURE, i, status[i]);
    }
}

/* Finds the members that do not keep the step, and returns whether any of them is in doubt. */
OUT_OF_LINE bool find_leaving(const monitor *m, const masks live, const masks early, masks leaving)
{
    finding found;
    masks doubtful, passing;
    lanes sound;
    judge_span(m, 0, &found);
    EACH (i) {
        const real searched = register_get(m, TT_SEARCHED, i);
        const mask unclear = found.undecided[i] | found.crossed[i] | found.broken[i];
        doubtful[i] = live[i] & (searched < K(1.0)) & (unclear | (searched > K(0.0)));
        leaving[i] = doubtful[i] | (live[i] & early[i]);
        passing[i] = live[i] & is_false(leaving[i]);
        sound[i] = STATUS(OK);
        hold(m, i, leaving[i], TT_ON_TIME);
        begin_search(m, i, passing[i], K(0.0));
        register_set_where(passing[i], m, TT_CROSSINGS, i, K(0.0));
    }
    rearm_events(m, passing);
    if (!any_member(doubtful))
        return false;
    hold_in_doubt(m, doubtful, sound);
    return true;
}

/* Returns whether a member has been held in doubt. */
INLINE bool watch_triggers(const monitor *m, const step_taken *step, masks live)
{
    bool in_doubt = false;
    if (step->looks_ahead || is_any_near(m, live) || (step->first && any_searched(m, live))) {
        masks early, leaving;
        EACH (i)
            early[i] = step->looks_ahead ? step->early[i] : NO_LANE;
        in_doubt = find_leaving(m, live, early, leaving);
        if (any_member(leaving))
            store_live(m->state, step->before, leaving, step->since);
        EACH (i)
            live[i] &= is_false(leaving[i]);
    }
    keep_sample(m, live);
    return in_doubt;
}

INLINE void follow_records(const monitor *m, const step_taken *step, masks live)
{
    lanes growth;
    EACH (i)
        growth[i] = carried_growth(&step->before->named, i);
    if ((step->first && any_fresh(m, live)) || needs_examining(m, growth, live)) {
        if (!step->first || ADAPTIVE)
            store_live(m->state, step->before, live, step->since);
        examine_step(m, live);
    }
    note_samples(m, live);
}

/* A member that is no longer live has been stored. Returns whether one is in doubt. */
SHARED bool monitor_step(const monitor *shared, const step_taken *step, masks live)
{
    const monitor own = *shared; /* a copy, which no store to a register can alias */
    const monitor *m = &own;
    sample_step(m, step);
    const bool in_doubt = has_triggers(m) ? watch_triggers(m, step, live) : false;
    follow_records(m, step, live);
    return in_doubt;
}

/* A member whose step has failed may still come to a crossing within it. */
OUT_OF_LINE void hold_failures(const monitor *m, const masks stored)
{
    masks failed;
    lanes status;
    EACH (i) {
        status[i] = row_get(m->state, STATUS_ROW, i);
        failed[i] = stored[i] & (status[i] != STATUS(OK));
        row_set_where(failed[i], m->state, STATUS_ROW, i, STATUS(OK));
    }
    hold_in_doubt(m, failed, status);
}

/* ---- Searching the steps of those in doubt ---- */

INLINE void end_failed_searches(const monitor *m, const bracket *b, const horizon *h)
{
    EACH (i) {
        const real failure = register_get(m, TT_FAILURE, i);
        const mask undecided = is_false(register_get(m, TT_TESTS, i) < MOST_TESTS);
        const mask due = b->fails[i] & (b->low[i] < h->reach[i]);
        const real status = pick(failure == STATUS(OK), STATUS(DIVERGED), failure);
        row_set_where(due, m->state, STATUS_ROW, i, pick(undecided, STATUS(UNRESOLVED), status));
        register_set_where(due & undecided, m, TT_CAUSE, i, splat((scalar)TT_UNDECIDED));
        register_set_where(due, m, TT_SEARCHED, i, K(0.0));
        hold(m, i, b->fails[i], TT_ON_TIME);
    }
}

/* `saved` is the outputs for firings, in the first column; or has no address, to save none. */
OUT_OF_LINE void search_held_steps(const monitor *m, const horizon *h, rows saved)
{
    masks open;
    EACH (i) {
        open[i] = is_held(m, i, TT_IN_DOUBT);
        hold(m, i, open[i], TT_FREE);
    }
    while (any_member(open)) {
        bracket b;
        crossing x;
        isolate_crossings(m, open, &b, x.fraction);
        if (any_member(b.crosses))
            locate_crossings(m, &b, x.fraction, &x.at);
        end_failed_searches(m, &b, h);
        EACH (i) {
            x.chosen[i] = b.crosses[i] & (x.fraction[i] <= h->reach[i]);
            hold(m, i, b.crosses[i] & is_false(x.chosen[i]), TT_ON_TIME);
        }
        if (!any_member(x.chosen))
            return;
        act_on_crossings(m, &x, h, saved);
        EACH (i)
            open[i] = x.chosen[i] & is_false(x.restarts[i]) & (x.fraction[i] < K(1.0)) &
                      (x.at.named.status[i] == STATUS(OK));
    }
}

INLINE void release_members(const monitor *m)
{
    EACH (i)
        hold(m, i, EVERY_LANE, TT_FREE);
}

/* Where a launch's firings go. `outputs` is for the block that begins at `first`. */
INLINE rows rows_for_firings(const tt_launch *launch, const monitor *m, rows outputs, tt_u64 first)
{
    const int before = TT_OUT_MODEL + QUANTITIES + TT_PROGRAM_OUTPUTS(PROGRAM(m));
    const rows all = rows_after(outputs, BY_PRECISION(1, 2) * before);
    return (rows){launch->saves_firings ? all.first - first : 0, all.stride};
}

/* ---- Reporting ---- */

OUT_OF_LINE void report_discretes(const monitor *m, const lanes status, rows outputs)
{
    const int first = TT_OUT_MODEL + QUANTITIES + PROGRAM(m)->record_count;
    EACH (i)
        output_set(outputs, first, i, dd_from(register_get(m, TT_CAUSE, i)));
    for (int k = 0; k < PROGRAM(m)->discrete_count; k++)
        EACH (i)
            output_set(outputs, first + 1 + k, i,
                       dd_from(pick(status[i] == STATUS(INVALID), NOT_A_NUMBER,
                                    register_get(m, PROGRAM(m)->discretes + k, i))));
}

#endif
