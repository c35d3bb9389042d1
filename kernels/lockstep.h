/* Advancing by equal steps: each member's clock, and the members of a block that can step together.
 *
 * A member has its own length of step, its own number of steps, and its own count of those taken.
 * Whatever is done only every few steps falls on that count, so no result depends on a neighbour or
 * on where a launch ends. A member that restarts at a crossing goes on by whole steps from there,
 * so its clock is its count and a shift, and a report takes the partial step that is left. */
#ifndef TT_KERNELS_LOCKSTEP_H
#define TT_KERNELS_LOCKSTEP_H

#include "kernels/monitor/monitor.h"

enum {
    RENORMALIZE_EVERY = 16,
    /* A check of the energy costs about one step. */
    LEAST_ENERGY_CHECKS = 32,
    MOST_STEPS_BETWEEN_CHECKS = 61,
    LONGEST_ROUND = 1 << 19 /* which a count's low half can take in */
};

#define NEVER (~(tt_u64)0)

/* Something that each member does once in every so many of its steps, which are fewer than 64. */
typedef struct {
    int period;
    tt_u64 phases;   /* a bit for each step of the period after which some member does it */
    by_member phase; /* each member's */
} schedule;

/* The steps that some members take together. */
typedef struct {
    tt_u64 length;
    schedule renormalizing, checking;
    by_member early; /* 1 if the last of them passes the launch's time, and so is only tested */
} round_of_steps;

INLINE int steps_between_checks(tt_u64 steps)
{
    const tt_u64 even = steps / LEAST_ENERGY_CHECKS;
    return even < 1 ? 1 : (int)fewer(even, MOST_STEPS_BETWEEN_CHECKS);
}

/* NEVER for a member that has ended, or that has an absurd count from a forged checkpoint. */
INLINE tt_u64 steps_taken(rows state, int member)
{
    const scalar status = rows_after(state, STATUS_ROW).first[member];
    const scalar high = rows_after(state, STEPS_ROW).first[member];
    const scalar low = rows_after(state, STEPS_ROW + 1).first[member];
    const bool goes_on = status == TT_STATUS_OK && high >= 0 && high <= LITERAL(0x1p40) &&
                         low >= 0 && low <= LITERAL(0x1p20);
    return goes_on ? (tt_u64)((tt_i64)high + (tt_i64)low) : NEVER;
}

/* From a member to the launch's time: whole steps, and a fraction of one more. */
typedef struct {
    tt_u64 steps;
    scalar fraction;
} way_to_go;

INLINE way_to_go way_left(const tt_launch *launch, const monitor *m, GLOBAL const tt_u64 *steps,
                          int member)
{
    const tt_u64 taken = steps_taken(m->state, member);
    const position goal = goal_of(launch, steps, member);
    const scalar shift =
        is_monitored(launch) ? rows_after(m->registers, TT_SHIFT).first[member] : 0;
    const scalar fraction = (scalar)(tt_i64)goal.fraction / (scalar)TT_WHOLE - shift;
    const tt_u64 borrowed = fraction < 0;
    if (taken == NEVER || goal.steps < taken + borrowed)
        return (way_to_go){0, 0};
    return (way_to_go){goal.steps - taken - borrowed, fraction + (scalar)(int)borrowed};
}

/* How far past its last step each member is to be reported. */
INLINE void find_fractions(const tt_launch *launch, const monitor *m, GLOBAL const tt_u64 *steps,
                           lanes fraction)
{
    by_member found;
    for (int member = 0; member < BLOCK_MEMBERS; member++) {
        const way_to_go left = way_left(launch, m, steps, member);
        found.of[member] = left.steps > 0 ? 1 : left.fraction;
    }
    EACH (i)
        fraction[i] = found.packs[i];
}

/* ---- Planning a round ---- */

INLINE void join_schedule(schedule *s, int member, tt_u64 taken)
{
    const int phase = s->period - 1 - (int)(taken % (tt_u64)s->period);
    s->phase.of[member] = (scalar)phase;
    s->phases |= (tt_u64)1 << phase;
}

/* The steps that a member has yet to try in this launch, in which it may reach the count `most`.
 * An event before the launch's time may lie in a step that ends after it. */
INLINE tt_u64 steps_to_try(const tt_launch *launch, const monitor *m, GLOBAL const tt_u64 *steps,
                           int member, tt_u64 most, bool *looks_ahead)
{
    const tt_u64 taken = steps_taken(m->state, member);
    const way_to_go left = way_left(launch, m, steps, member);
    const bool watched = watches_triggers(launch, m);
    *looks_ahead = watched && left.fraction > 0 && taken + left.steps < most;
    if (taken >= most || (watched && rows_after(m->registers, TT_HOLD).first[member] != TT_FREE))
        return 0;
    return fewer(left.steps, most - taken) + *looks_ahead;
}

/* The round is for those that check their energy as often as the first that has work to do. */
INLINE void plan_round(const tt_launch *launch, const monitor *m, GLOBAL const tt_u64 *steps,
                       const tt_u64 *most, round_of_steps *r, masks live)
{
    by_member joins;
    tt_u64 early_at[BLOCK_MEMBERS];
    r->length = LONGEST_ROUND;
    r->renormalizing.period = RENORMALIZE_EVERY;
    r->checking.period = 0;
    r->renormalizing.phases = r->checking.phases = 0;
    for (int k = 0; k < BLOCK_MEMBERS; k++) {
        bool looks_ahead = false;
        const tt_u64 wanted = steps_to_try(launch, m, steps, k, most[k], &looks_ahead);
        if (wanted > 0 && r->checking.period == 0)
            r->checking.period = steps_between_checks(steps[k]);
        const bool takes_part = wanted > 0 && steps_between_checks(steps[k]) == r->checking.period;
        joins.of[k] = takes_part;
        early_at[k] = looks_ahead ? wanted : NEVER;
        r->renormalizing.phase.of[k] = r->checking.phase.of[k] = -1;
        if (!takes_part)
            continue;
        r->length = fewer(r->length, wanted);
        join_schedule(&r->renormalizing, k, steps_taken(m->state, k));
        join_schedule(&r->checking, k, steps_taken(m->state, k));
    }
    for (int k = 0; k < BLOCK_MEMBERS; k++)
        r->early.of[k] = early_at[k] == r->length;
    EACH (i)
        live[i] = joins.packs[i] == K(1.0);
}

/* ---- Taking it ---- */

INLINE void start_clock(const tt_launch *launch, carried *c, int i, real step)
{
    (void)launch, (void)step;
    dd_set(&c->steps, i, dd_from(K(0.0)));
}

INLINE bool is_due(const schedule *s, int phase)
{
    return (s->phases >> phase) & 1;
}

OUT_OF_LINE void renormalize_some(block *b, const schedule *s, int phase)
{
    block renormalized = *b;
    method_renormalize(&renormalized.named.method);
    for (int row = METHOD_ROW; row < STEPS_ROW; row++)
        EACH (i)
            b->row[row][i] = pick(s->phase.packs[i] == splat((scalar)phase),
                                  renormalized.row[row][i], b->row[row][i]);
}

/* Members are out of phase only if some have been held, or have numbers of steps of their own. */
INLINE void renormalize_those_due(block *b, const schedule *s, int phase)
{
    if (BLOCK_MEMBERS == 1 ? true : s->phases == (tt_u64)1 << phase)
        method_renormalize(&b->named.method);
    else
        renormalize_some(b, s, phase);
}

INLINE void check_those_due(carried *c, const schedule *s, int phase)
{
    lanes energy;
    measure_energy(&c->method, energy);
    EACH (i) {
        const real error = greater(c->energy_error[i], absolute(energy[i] - c->first_energy[i]));
        c->energy_error[i] =
            pick(s->phase.packs[i] == splat((scalar)phase), error, c->energy_error[i]);
    }
}

/* How far a round has come. */
typedef struct {
    tt_u64 taken, end;
    int check_phase;
    tt_u64 stretch_end; /* beyond `taken` while the monitor is only keeping ranges */
} progress;

/* What it takes to go back to the start of a stretch. */
typedef struct {
    block start;
    progress at_start;
    range ranges[QUANTITIES];
} stretch;

/* A round's first step may resume a search, and its last may look ahead, so neither is in one. */
INLINE void begin_stretch_if_possible(const monitor *m, const block *b, progress *p, stretch *s)
{
    if (p->taken < p->stretch_end || p->taken == 0 || p->taken + 2 >= p->end)
        return;
    s->start = *b;
    s->at_start = *p;
    begin_ranges(m, s->ranges);
    const tt_u64 steps = fewer(p->taken + SHORTEST_STRETCH, LONGEST_STRETCH);
    p->stretch_end = fewer(p->taken + steps, p->end - 1);
}

INLINE void abandon_stretch(block *b, progress *p, const stretch *s, bool *tries_stretches)
{
    *b = s->start;
    *p = s->at_start;
    *tries_stretches = false;
}

/* Returns whether the stretch stands, so far. */
INLINE bool follow_stretch(const monitor *m, const carried *c, const progress *p, stretch *s,
                           const masks live)
{
    widen_ranges(m, &c->method, s->ranges);
    if (p->taken < p->stretch_end)
        return true;
    load_time(m, c, p->taken - 1);
    if (has_triggers(m) && !is_stretch_clear(m, s->ranges, live))
        return false;
    keep_stretch(m, s->ranges, live);
    return true;
}

INLINE void follow_step(const monitor *m, const round_of_steps *r, step_taken *step, progress *p,
                        masks live)
{
    step->since = p->taken - 1;
    step->first = p->taken == 1;
    step->looks_ahead = p->taken == r->length && any_member(step->early);
    if (monitor_step(m, step, live))
        p->end = any_member(live) ? fewer(p->end, p->taken + PATIENCE) : p->taken;
}

INLINE void commit_step(const round_of_steps *r, const method_trial *trial, block *b, progress *p)
{
    const int phase = (int)(p->taken++ % RENORMALIZE_EVERY);
    WITH_TANGENTS(carry_tangents(&b->named, trial, 0));
    method_commit(&b->named.method, trial);
    WITH_TANGENTS(follow_growth(&b->named.method, &b->named.tangents));
    if (is_due(&r->renormalizing, phase))
        renormalize_those_due(b, &r->renormalizing, phase);
    if (is_due(&r->checking, p->check_phase))
        check_those_due(&b->named, &r->checking, p->check_phase);
    p->check_phase = p->check_phase + 1 == r->checking.period ? 0 : p->check_phase + 1;
}

/* Steps on until a live member fails its step, or the round is over. Returns the steps taken. */
INLINE tt_u64 run_until_failure(const tt_launch *launch, const monitor *m, const round_of_steps *r,
                                block *b, masks live, bool *tries_stretches)
{
    const bool keeps_previous = is_monitored(launch) ? needs_previous_state(m) : false;
    carried *c = &b->named;
    block previous;
    method_trial trial;
    stretch s;
    progress p = {.end = r->length};
    step_taken step = {&previous, .now = c};
    EACH (i)
        step.early[i] = r->early.packs[i] == K(1.0);
    while (p.taken < p.end) {
        if (*tries_stretches)
            begin_stretch_if_possible(m, b, &p, &s);
        const bool in_stretch = *tries_stretches && p.taken < p.stretch_end;
        const bool fails = method_solve(&c->method, live, &trial, c->status);
        if (fails && !in_stretch)
            break;
        if (keeps_previous && !in_stretch)
            previous = *b;
        commit_step(r, &trial, b, &p);
        if (in_stretch && (fails || !follow_stretch(m, c, &p, &s, live)))
            abandon_stretch(b, &p, &s, tries_stretches);
        else if (!in_stretch && is_monitored(launch))
            follow_step(m, r, &step, &p, live);
    }
    return p.taken;
}

INLINE void search_those_in_doubt(const tt_launch *launch, const monitor *m,
                                  GLOBAL const tt_u64 *steps, rows saved)
{
    masks in_doubt;
    EACH (i)
        in_doubt[i] = is_held(m, i, TT_IN_DOUBT);
    if (!any_member(in_doubt))
        return;
    horizon h;
    find_fractions(launch, m, steps, h.reach);
    search_held_steps(m, &h, saved);
}

/* After a failure the others solve the same step again, which gives them the same bits. */
INLINE void march_advance(const tt_launch *launch, const monitor *m, GLOBAL const tt_u64 *steps,
                          rows saved)
{
    bool tries_stretches = is_monitored(launch) ? follows_stretches(m) : false;
    tt_u64 most[BLOCK_MEMBERS];
    for (int k = 0; k < BLOCK_MEMBERS; k++)
        most[k] = fewer(steps_taken(m->state, k), TT_WHOLE) + launch->work;
    for (tt_u64 taken = 0;;) {
        round_of_steps r;
        masks live;
        plan_round(launch, m, steps, most, &r, live);
        if (!any_member(live))
            return;
        block b;
        load_block(unshared(m->state, taken), &b);
        taken = run_until_failure(launch, m, &r, &b, live, &tries_stretches);
        store_live(m->state, &b, live, taken);
        if (watches_triggers(launch, m)) {
            hold_failures(m, live);
            search_those_in_doubt(launch, m, steps, saved);
        }
    }
}

INLINE void report_clock(rows state, int i, real beyond, rows outputs)
{
    const real carry = as_number(beyond > K(1.0));
    const dd steps = {row_get(state, STEPS_ROW, i), row_get(state, STEPS_ROW + 1, i) + carry};
    output_set(outputs, TT_OUT_STEPS, i, steps);
    output_set(outputs, TT_OUT_TRIED, i, steps);
    output_set(outputs, TT_OUT_FRACTION, i, dd_from(beyond - carry));
}

#endif
