/* What happens at a crossing: switches flip, events fire, and the method starts again if they have
 * changed the motion.
 *
 * Each pass takes a member's pending switches together, or else its first pending event. What that
 * changes may make others pending. An event that changes nothing in the motion leaves the member's
 * steps just as they would have been.
 *
 * An event that is pending fires, whatever those before it do, unless a switch turns the member
 * back first. It is armed again once its condition is false, or at once if the member has
 * rebounded. */
#ifndef TT_KERNELS_MONITOR_ACTION_H
#define TT_KERNELS_MONITOR_ACTION_H

#include "kernels/monitor/pile_up.h"
#include "kernels/monitor/records.h"
#include "kernels/monitor/search.h"

/* A function that an action changes by less than so many times its rounding has not moved. */
#define UNMOVED BY_PRECISION(K(64.0), K(8.0))

/* Times that differ by less than so many times their rounding are the same, as 3 * 0.1 is 0.3. */
#define SAME_TIME K(2.0)

/* A member that goes on across a surface at less than this share of its speed has been halted. */
#define HALTED BY_PRECISION(K(0x1p-40), K(0x1p-18))

enum {
    PASSES_FOR_A_TRIGGER = 16
};

/* Some members, each at a crossing. */
typedef struct {
    block at; /* there; the status is that which the crossing gives */
    dd_lanes values[QUANTITIES];
    dd_lanes clock;
    lanes fraction;
    lanes drift; /* of the energy, up to there */
    masks chosen, restarts;
} crossing;

INLINE mask is_pending(rows r, int i)
{
    return row_get(r, TT_PENDING, i) == K(1.0);
}

INLINE mask is_time_due(approach a)
{
    return row_get(a.r, TT_VALUE, a.i) > -SAME_TIME * row_get(a.r, TT_NOISE, a.i);
}

/* Whether it crossed by its motion, and an action has left it there but no longer going on. */
INLINE mask has_rebounded(rows r, int i)
{
    const real speed = row_get(r, TT_APPROACH, i);
    return (speed > K(0.0)) & (row_get(r, TT_RATE, i) <= HALTED * speed);
}

INLINE void end_member(const monitor *m, crossing *x, int i, mask ends, real status, tt_cause cause)
{
    ends &= x->at.named.status[i] == STATUS(OK);
    x->at.named.status[i] = pick(ends, status, x->at.named.status[i]);
    register_set_where(ends, m, TT_CAUSE, i, splat((scalar)cause));
}

/* ---- Restarting ---- */

/* A variable that no action has set keeps its low part. */
OUT_OF_LINE void gather_state(const monitor *m, crossing *x, dd_lanes *given)
{
    for (int j = 0; j < INPUTS + DISCRETES; j++)
        EACH (i)
            dd_set(&given[j], i, dd_from(register_get(m, given_register(m, j), i)));
    for (int q = 0; q < PROGRAM(m)->state_count; q++) {
        EACH (i) {
            const real now = register_get(m, TT_QUANTITY_REGISTERS + q, i);
            const dd measured = two_sum(x->values[q].high[i], x->values[q].low[i]);
            dd_set(&x->values[q], i, dd_of(now, pick(now == measured.high, measured.low, K(0.0))));
            end_member(m, x, i, x->chosen[i] & is_false(is_finite(now)), STATUS(DIVERGED),
                       TT_NO_CAUSE);
        }
    }
}

INLINE dd restart_time(const monitor *m, const crossing *x, int i)
{
    const dd first = {register_get(m, TT_FIRST_TIME, i), register_get(m, TT_FIRST_TIME_LOW, i)};
    const dd since = dd_scale(dd_get(&x->clock, i), register_get(m, TT_STEP_LENGTH, i));
    const dd sum = two_sum(first.high, since.high);
    return dd_of(sum.high, (sum.low + first.low) + since.low);
}

/* Only what derives from the state is measured again, since the way from velocities to momenta and
 * back could round a member to the other side of a surface. Any change in energy counts as work. */
OUT_OF_LINE void restart_method(const monitor *m, crossing *x)
{
    carried *c = &x->at.named;
    dd_lanes given[INPUTS + DISCRETES];
    dd_lanes derived[QUANTITIES];
    gather_state(m, x, given);
    for (int i = 0; i < TT_PACKS; i++) {
        const real longest = register_get(m, TT_STEP_LENGTH, i);
        const real status = method_restart(&c->method, i, longest * carried_size(c, i), given,
                                           x->values, restart_time(m, x, i));
        end_member(m, x, i, x->restarts[i] & (status != STATUS(OK)), status, TT_NO_CAUSE);
    }
    measure_energy(&c->method, c->first_energy);
    measure_quantities(&c->method, ALL_QUANTITIES, derived);
    EACH (i)
        c->first_energy[i] -= x->drift[i];
    for (int q = PROGRAM(m)->state_count; q < QUANTITIES; q++)
        EACH (i)
            register_set_where(x->restarts[i], m, TT_QUANTITY_REGISTERS + q, i,
                               dd_value(&derived[q], i));
}

/* ---- One pass ---- */

/* The time and the state go straight to the outputs, each firing to rows of its own. */
OUT_OF_LINE void save_firings(const monitor *m, tt_trigger trigger, rows saved)
{
    const int width = 1 + PROGRAM(m)->state_count;
    for (int member = 0; member < BLOCK_MEMBERS; member++) {
        const rows own = {m->registers.first + member, m->registers.stride};
        const scalar count = *rows_after(own, trigger.count).first;
        const scalar place = *rows_after(own, TT_PLACE).first;
        /* A forged checkpoint can hold any number. */
        if (*rows_after(own, TT_ACTING).first != 1 ||
            !(count >= 0 && count < (scalar)trigger.saves) ||
            !(place >= 0 && place < (scalar)saved.stride))
            continue;
        const rows to = {saved.first + (int)place, saved.stride};
        for (int j = 0; j < width; j++)
            output_set_one(to, trigger.first_save + (int)count * width + j,
                           *rows_after(own, j == 0 ? TT_NOW : TT_QUANTITY_REGISTERS + j - 1).first);
    }
}

/* Chooses the members for which one of these triggers is pending, among those still `idle`. */
INLINE bool choose_actors(const monitor *m, int first, int end, masks idle, masks acting)
{
    EACH (i)
        acting[i] = NO_LANE;
    for (int k = first; k < end; k++)
        EACH (i)
            acting[i] |= idle[i] & is_pending(trigger_rows(m, k), i);
    EACH (i) {
        idle[i] &= is_false(acting[i]);
        register_set(m, TT_ACTING, i, as_number(acting[i]));
    }
    return any_member(acting);
}

OUT_OF_LINE void flip_switches(const monitor *m, crossing *x, masks idle, masks acting)
{
    if (!choose_actors(m, 0, PROGRAM(m)->switch_count, idle, acting))
        return;
    run_routine(m, TT_FLIP);
    for (int k = 0; k < PROGRAM(m)->switch_count; k++)
        EACH (i)
            row_set_where(acting[i], trigger_rows(m, k), TT_PENDING, i, K(0.0));
    EACH (i)
        end_member(m, x, i, acting[i] & (register_get(m, TT_CAUSE, i) != K(0.0)),
                   STATUS(UNRESOLVED), TT_IMPASSABLE_JUMP);
}

OUT_OF_LINE void fire_event(const monitor *m, int k, crossing *x, masks idle, rows saved)
{
    const tt_trigger trigger = trigger_at(m, k);
    masks acting;
    if (!choose_actors(m, k, k + 1, idle, acting))
        return;
    if (trigger.saves > 0 && saved.first)
        save_firings(m, trigger, saved);
    run_routine(m, TT_FIRST_ACTION + k - PROGRAM(m)->switch_count);
    EACH (i) {
        const rows r = trigger_rows(m, k);
        register_set_where(acting[i], m, trigger.side, i,
                           trigger.timed ? K(0.0) : row_get(r, TT_TRUTH, i));
        row_set_where(acting[i], r, TT_PENDING, i, K(0.0));
        if (trigger.stops)
            end_member(m, x, i, acting[i], STATUS(STOPPED), TT_NO_CAUSE);
    }
}

/* A trigger that has not moved keeps its side, whatever rounding says. */
INLINE mask has_changed_sides(const monitor *m, int k, approach a, mask moved, mask flipped)
{
    const mask pending = is_pending(a.r, a.i);
    if (trigger_at(m, k).timed)
        return is_time_due(a);
    if (k < PROGRAM(m)->switch_count)
        return differs(a) & (moved | pending);
    const mask turned_back =
        flipped & is_false(moved) & has_rebounded(a.r, a.i) & (row_get(a.r, TT_RATE, a.i) < K(0.0));
    return (differs(a) & moved) | (pending & is_false(turned_back));
}

/* Finds what is pending now, after the switches of some members have `flipped`. Returns whether any
 * member has more to do. */
OUT_OF_LINE bool review_triggers(const monitor *m, const crossing *x, const masks flipped,
                                 masks busy)
{
    EACH (i)
        busy[i] = NO_LANE;
    EACH_TRIGGER (k, m) {
        EACH (i) {
            const approach a = approach_to(m, k, i);
            const real change = toward(a, TT_VALUE) - toward(a, TT_EARLIER_VALUE);
            const mask moved = absolute(change) > UNMOVED * row_get(a.r, TT_NOISE, i);
            const mask crossed = x->chosen[i] & has_changed_sides(m, k, a, moved, flipped[i]);
            row_set_where(x->chosen[i], a.r, TT_PENDING, i, as_number(crossed & a.acts));
            row_set_where(x->chosen[i] & moved, a.r, TT_APPROACH, i, K(0.0));
            register_set_where(crossed & is_false(a.acts), m, trigger_at(m, k).side, i, K(0.0));
            busy[i] |= crossed & a.acts & (x->at.named.status[i] == STATUS(OK));
        }
    }
    keep_sample(m, x->chosen);
    return any_member(busy);
}

OUT_OF_LINE void take_passes(const monitor *m, crossing *x, rows saved)
{
    masks idle, flipped;
    EACH (i) {
        idle[i] = x->chosen[i] & (x->at.named.status[i] == STATUS(OK));
        register_set(m, TT_BY_MOTION, i, K(1.0));
    }
    for (int pass = 0; pass < PASSES_FOR_A_TRIGGER * PROGRAM(m)->trigger_count; pass++) {
        flip_switches(m, x, idle, flipped);
        for (int k = PROGRAM(m)->switch_count; k < PROGRAM(m)->trigger_count; k++)
            fire_event(m, k, x, idle, saved);
        EACH (i)
            register_set(m, TT_BY_MOTION, i, K(0.0));
        run_routine(m, TT_PREPARE);
        if (any_member(x->restarts))
            restart_method(m, x);
        run_routine(m, TT_TANGENTS);
        if (!review_triggers(m, x, flipped, idle))
            return;
    }
    EACH (i)
        end_member(m, x, i, idle[i], STATUS(UNRESOLVED), TT_ENDLESS_CHAIN);
}

/* ---- The whole crossing ---- */

/* Returns whether the records of any member must be closed, and marks those. */
OUT_OF_LINE bool note_crossed_triggers(const monitor *m, crossing *x, masks closing)
{
    EACH (i)
        x->restarts[i] = closing[i] = NO_LANE;
    EACH_TRIGGER (k, m) {
        const bool is_switch = k < PROGRAM(m)->switch_count;
        EACH (i) {
            const approach a = approach_to(m, k, i);
            const mask crossed =
                x->chosen[i] & (trigger_at(m, k).timed ? is_time_due(a) : is_crossed(a));
            row_set(a.r, TT_PENDING, i, as_number(crossed));
            end_member(m, x, i, piles_up(m, a, crossed & a.acts, step_seconds(m, i)),
                       STATUS(UNRESOLVED), is_switch ? TT_SLIDING : TT_PILE_UP);
            /* In a streak the rate may be rounding alone, so whatever follows counts as a rebound.
             */
            const real speed =
                pick(row_get(a.r, TT_STREAK, i) > K(0.0), TT_INFINITY, toward(a, TT_RATE));
            row_set(a.r, TT_APPROACH, i, pick(crossed & a.acts, speed, K(0.0)));
            if (trigger_at(m, k).restarts)
                x->restarts[i] |= crossed & a.acts;
            if (is_switch)
                closing[i] |= crossed;
        }
    }
    EACH (i)
        closing[i] |= x->restarts[i];
    keep_sample(m, x->chosen);
    return PROGRAM(m)->record_count > 0 ? any_member(closing) : false;
}

/* An event whose crossing has been turned back is armed again at once, though the member is just
 * beyond its surface. Otherwise a ball whose bounce is too low to clear that would fall through. */
OUT_OF_LINE void rearm_rebounds(const monitor *m, const crossing *x)
{
    for (int k = PROGRAM(m)->switch_count; k < PROGRAM(m)->trigger_count; k++) {
        EACH (i)
            register_set_where(x->restarts[i] & has_rebounded(trigger_rows(m, k), i), m,
                               trigger_at(m, k).side, i, K(0.0));
    }
}

OUT_OF_LINE void prepare_restart(const monitor *m, crossing *x, const horizon *h)
{
    carried *c = &x->at.named;
    measure_energy(&c->method, x->drift);
    EACH (i) {
        x->drift[i] -= c->first_energy[i];
        c->energy_error[i] = greater(c->energy_error[i], absolute(x->drift[i]));
        const real was = register_get(m, TT_SHIFT, i);
        real shift = was;
        const mask spent = move_clock(c, i, x->fraction[i], h, &shift);
        const mask moved_on = x->restarts[i] & (ADAPTIVE ? EVERY_LANE : shift < was);
        register_set_where(moved_on, m, TT_CROSSINGS, i, K(0.0));
        register_set_where(x->restarts[i], m, TT_SHIFT, i, shift);
        dd_set(&x->clock, i, dd_add(dd_get(&c->steps, i), dd_from(shift)));
        end_member(m, x, i, x->restarts[i] & spent, STATUS(UNRESOLVED), TT_CROWDED_STEP);
    }
}

/* The registers have the quantities that are followed. Actions may read any. */
OUT_OF_LINE void load_other_quantities(const monitor *m, crossing *x)
{
    measure_quantities(&x->at.named.method, ALL_QUANTITIES, x->values);
    for (int q = 0; q < QUANTITIES; q++)
        if (!is_wanted(PROGRAM(m)->wanted, q))
            EACH (i)
                register_set(m, TT_QUANTITY_REGISTERS + q, i, dd_value(&x->values[q], i));
}

/* For the chosen members, which have just been sampled at their crossings. One that restarts is
 * stored there. Any other stays at the start of its step, which has been searched that far. */
OUT_OF_LINE void act_on_crossings(const monitor *m, crossing *x, const horizon *h, rows saved)
{
    masks closing, busy, none;
    EACH (i) {
        x->at.named.status[i] = STATUS(OK);
        none[i] = NO_LANE;
    }
    const bool closes = note_crossed_triggers(m, x, closing);
    if (closes) {
        close_records(m, closing, x->restarts, x->fraction);
        load_sample(m, m->state, x->fraction, &x->at.named);
        recall_end(m, x->fraction);
        run_routine(m, TT_TANGENTS);
    }
    load_other_quantities(m, x);
    review_triggers(m, x, none, busy);
    WITH_TANGENTS(enter_crossing(m, &x->at.named, x->chosen, x->restarts));
    if (any_member(x->restarts))
        prepare_restart(m, x, h);
    take_passes(m, x, saved);
    WITH_TANGENTS(leave_crossing(m, &x->at.named, x->chosen));
    rearm_rebounds(m, x);
    EACH (i) {
        end_member(m, x, i, is_crowded(m, i, x->chosen[i]), STATUS(UNRESOLVED), TT_CROWDED_STEP);
        begin_search(m, i, x->chosen[i], pick(x->restarts[i], K(0.0), x->fraction[i]));
        row_set_where(x->chosen[i], m->state, STATUS_ROW, i, x->at.named.status[i]);
    }
    if (any_member(x->restarts))
        store_chosen(m->state, &x->at, x->restarts);
    if (closes)
        reopen_records(m, closing, x->restarts, x->fraction);
}

#endif
