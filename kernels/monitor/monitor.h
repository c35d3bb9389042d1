/* Follows a program's signals through the march: at the start, after each step, and at a report.
 *
 * Most steps only add a sample to each signal. A step in which something may have happened is
 * examined by partial steps from its start, which is first stored in the state buffer. */
#ifndef TT_KERNELS_MONITOR_MONITOR_H
#define TT_KERNELS_MONITOR_MONITOR_H

#include "kernels/monitor/average.h"
#include "kernels/monitor/extreme.h"
#include "kernels/monitor/stop.h"

/* A build for a study with no program leaves the monitor out. */
#ifndef TT_MONITORED
#define TT_MONITORED 1
#endif

INLINE bool is_monitored(const tt_launch *launch)
{
    return TT_MONITORED && launch->monitored;
}

/* If not, only the first step is ever examined, whose start is stored already. */
INLINE bool needs_previous_state(tt_program_ref script)
{
    return ORDER > 2 || !script.program->plain;
}

/* An event function may be infinite, but a record may not. */
OUT_OF_LINE void find_lost_members(const monitor *m, lanes status)
{
    for (int k = 0; k < m->event_end; k++) {
        const rows r = signal_rows(m, k);
        const real scale = k < m->record_count ? K(0.0) : K(1.0); /* 0 turns infinity to NaN */
        EACH (i) {
            const mask lost = is_nan(scale * row_get(r, NEXT, i));
            status[i] = pick(lost & (status[i] == STATUS(OK)), STATUS(DIVERGED), status[i]);
        }
    }
}

/* `given` is the kernel's inputs. Changes the status of a member that ends at once. */
OUT_OF_LINE void start_monitor(tt_program_ref script, rows state, const dd_lanes *given, carried *c)
{
    const monitor m = monitor_of(script, state);
    lanes steps;
    EACH (i) {
        steps[i] = K(0.0);
        row_set(state, STEP_LENGTH_ROW, i, dd_value(&given[TT_IN_STEP], i));
    }
    compute_constants(&m, given + TT_IN_MODEL);
    evaluate_program(&m, &c->method, steps);
    take_samples(&m);
    find_lost_members(&m, c->status);

    for (int k = 0; k < m.signal_count; k++) {
        const rows r = signal_rows(&m, k);
        EACH (i)
            row_set(r, LAST, i, row_get(r, NEXT, i));
        if (k >= m.record_count)
            start_event(r);
        else if (is_average(signal_at(&m, k)))
            start_average(r);
        else
            start_extreme(r);
    }
    for (int k = m.record_count; k < m.event_end; k++)
        stop_at_start(signal_rows(&m, k), c->status);
    EACH (i)
        row_set(state, CROSSING_BOUND_ROW, i, pick(c->status[i] == STATUS(OK), K(1.0), K(0.0)));
}

OUT_OF_LINE bool needs_examining(const monitor *m, const lanes growth, const masks live)
{
    if (ADAPTIVE && has_averages(m))
        return true;
    masks eventful;
    EACH (i)
        eventful[i] = is_nan(K(0.0));
    for (int k = 0; k < m->record_count; k++) {
        const rows r = signal_rows(m, k);
        EACH (i)
            eventful[i] |= is_false(is_finite(row_get(r, NEXT, i)));
        if (!is_average(signal_at(m, k)) && !takes_parabolas(signal_at(m, k)))
            EACH (i)
                eventful[i] |= is_peak_to_search(r, i, growth[i]);
    }
    add_those_near_stopping(m, growth, eventful);
    EACH (i)
        eventful[i] &= live[i];
    return any_member(eventful);
}

/* A member that ends in the step is no longer live, and its records leave the step out. */
OUT_OF_LINE void examine_step(const monitor *m, bool first, masks live)
{
    const rows state = m->state;
    lanes status;
    EACH (i)
        status[i] = STATUS(OK);
    find_lost_members(m, status);
    detect_crossings(m, live, status);
    EACH (i) {
        row_set_where(live[i], state, STATUS_ROW, i, status[i]);
        live[i] &= status[i] == STATUS(OK);
    }

    for (int k = 0; k < m->record_count; k++)
        if (!is_average(signal_at(m, k)) && (first || !takes_parabolas(signal_at(m, k))))
            save_peaks(m, k, live);
    if (ADAPTIVE || (first && ORDER > 2))
        apply_rule_to_step(m, ADAPTIVE ? PARTIAL_STEP : END_CORRECTION, live);
}

OUT_OF_LINE void note_samples(const monitor *m, const masks live)
{
    for (int k = 0; k < m->signal_count; k++) {
        const rows r = signal_rows(m, k);
        if (k >= m->record_count)
            note_event(r, live);
        else if (is_average(signal_at(m, k)))
            note_average(r, live);
        else
            note_extreme(r, signal_at(m, k), live);
    }
}

INLINE real elapsed_steps(const carried *c, tt_u64 step, int i)
{
    return ADAPTIVE ? dd_value(&c->steps, i) : dd_round(count_steps(step));
}

INLINE real carried_growth(const carried *c, int i)
{
#if ADAPTIVE
    return c->control.size[i] / c->control.last_size[i];
#else
    (void)c, (void)i;
    return K(1.0);
#endif
}

/* A step has just taken the live members from `before` to `now`. It is number `step` if they are in
 * lockstep, and otherwise that is 0. Returns whether any of them goes on. */
SHARED bool monitor_step(tt_program_ref script, rows state, tt_u64 step, block *before,
                         const carried *now, masks live)
{
    const monitor m = monitor_of(script, state);
    lanes steps;
    lanes growth;
    EACH (i) {
        steps[i] = elapsed_steps(now, step, i);
        growth[i] = carried_growth(&before->named, i);
    }
    evaluate_program(&m, &now->method, steps);
    take_samples(&m);

    const bool examined =
        step == 1 || (needs_previous_state(script) && needs_examining(&m, growth, live));
    if (examined && needs_previous_state(script))
        store_live(state, before, live, ADAPTIVE ? 0 : step - 1);
    if (examined)
        examine_step(&m, step == 1, live);
    note_samples(&m, live);
    return !examined || any_member(live);
}

/* `end` is each member at a fraction past its stored self. */
OUT_OF_LINE void report_records(tt_program_ref script, rows state, const method_state *end,
                                const lanes fraction, lanes status, rows outputs)
{
    const monitor m = monitor_of(script, state);
    masks sound;
    lanes steps;
    EACH (i) {
        sound[i] = has_not_failed(status[i]);
        steps[i] = steps_and(state, i, fraction[i]);
    }
    evaluate_program(&m, end, steps);
    take_samples(&m);
    finish_sums(&m, sound, fraction);
    for (int k = 0; k < m.record_count; k++) {
        lanes value;
        if (is_average(signal_at(&m, k)))
            finish_average(&m, k, fraction, value);
        else
            finish_extreme(&m, k, sound, fraction, value);
        EACH (i)
            report_value(outputs, TT_OUT_MODEL + QUANTITIES + k, i, status, dd_from(value[i]));
    }
}

#endif
