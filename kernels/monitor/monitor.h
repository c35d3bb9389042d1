/* Follows a program's signals through the march: at the start, after each step, and at a report.
 *
 * Most steps only add a sample to each signal. A step in which something may have happened is
 * examined by side steps from its start, which is first stored in the state buffer. */
#ifndef TT_KERNELS_MONITOR_MONITOR_H
#define TT_KERNELS_MONITOR_MONITOR_H

#include "kernels/monitor/average.h"
#include "kernels/monitor/extreme.h"
#include "kernels/monitor/stop.h"

/* If not, only the first step is ever examined, whose start is stored already. */
INLINE bool looks_back(tt_script script)
{
    return ORDER > 2 || !script.program->plain;
}

/* A margin may be infinite, but a record may not. */
OUT_OF_LINE void find_lost_members(const watch *w, lanes status)
{
    for (int k = 0; k < w->margin_end; k++) {
        const rows r = signal_rows(w, k);
        const real scale = k < w->record_count ? K(0.0) : K(1.0); /* 0 turns infinity to NaN */
        EACH (i) {
            const mask lost = is_nan(scale * row_get(r, NEXT, i));
            status[i] = pick(lost & (status[i] == STATUS(OK)), STATUS(DIVERGED), status[i]);
        }
    }
}

/* `given` is the kernel's inputs. Changes the status of a member that ends at once. */
OUT_OF_LINE void start_watch(tt_script script, rows state, const wide_lanes *given, carried *c)
{
    const watch w = watch_of(script, state);
    lanes steps;
    EACH (i) {
        steps[i] = K(0.0);
        row_set(state, STEP_LENGTH_ROW, i, wide_value(&given[TT_IN_STEP], i));
    }
    compute_constants(&w, given + TT_IN_MODEL);
    look_at(&w, &c->method, steps);
    take_samples(&w);
    find_lost_members(&w, c->status);

    for (int k = 0; k < w.signal_count; k++) {
        const rows r = signal_rows(&w, k);
        EACH (i)
            row_set(r, LAST, i, row_get(r, NEXT, i));
        if (k >= w.record_count)
            start_margin(r);
        else if (is_average(signal_at(&w, k)))
            start_average(r);
        else
            start_extreme(r);
    }
    for (int k = w.record_count; k < w.margin_end; k++)
        stop_at_start(signal_rows(&w, k), c->status);
    EACH (i)
        row_set(state, REACH_ROW, i, pick(c->status[i] == STATUS(OK), K(1.0), K(0.0)));
}

OUT_OF_LINE bool needs_examining(const watch *w, const masks live)
{
    masks eventful;
    EACH (i)
        eventful[i] = is_nan(K(0.0));
    for (int k = 0; k < w->record_count; k++) {
        const rows r = signal_rows(w, k);
        EACH (i)
            eventful[i] |= is_false(is_finite(row_get(r, NEXT, i)));
        if (!is_average(signal_at(w, k)) && !takes_parabolas(signal_at(w, k)))
            EACH (i)
                eventful[i] |= is_peak_to_climb(r, i);
    }
    add_those_near_stopping(w, eventful);
    EACH (i)
        eventful[i] &= live[i];
    return any_member(eventful);
}

/* A member that ends in the step is no longer live, and its records leave the step out. */
OUT_OF_LINE void examine_step(const watch *w, bool first, masks live)
{
    const rows state = w->state;
    lanes status;
    EACH (i)
        status[i] = STATUS(OK);
    find_lost_members(w, status);
    look_for_crossings(w, live, status);
    EACH (i) {
        row_set_where(live[i], state, STATUS_ROW, i, status[i]);
        live[i] &= status[i] == STATUS(OK);
    }

    for (int k = 0; k < w->record_count; k++)
        if (!is_average(signal_at(w, k)) && (first || !takes_parabolas(signal_at(w, k))))
            berth_peaks(w, k, live);
    if (first && ORDER > 2)
        correct_first_ends(w, live);
}

OUT_OF_LINE void note_samples(const watch *w, const masks live)
{
    for (int k = 0; k < w->signal_count; k++) {
        const rows r = signal_rows(w, k);
        if (k >= w->record_count)
            note_margin(r, live);
        else if (is_average(signal_at(w, k)))
            note_average(r, live);
        else
            note_extreme(r, signal_at(w, k), live);
    }
}

/* `step` has just taken the block from `before` to `now`. Answers whether any member goes on. */
SHARED bool watch_step(tt_script script, rows state, tt_u64 step, block *before,
                       const method_state *now, masks live)
{
    const watch w = watch_of(script, state);
    const real elapsed = narrow(count_steps(step));
    lanes steps;
    EACH (i)
        steps[i] = elapsed;
    look_at(&w, now, steps);
    take_samples(&w);

    const bool examined = step == 1 || (looks_back(script) && needs_examining(&w, live));
    if (examined && looks_back(script))
        store_live(state, before, live, step - 1);
    if (examined)
        examine_step(&w, step == 1, live);
    note_samples(&w, live);
    return !examined || any_member(live);
}

/* `end` is each member at a fraction past its stored self. */
OUT_OF_LINE void report_records(tt_script script, rows state, const method_state *end,
                                const lanes fraction, lanes status, rows outputs)
{
    const watch w = watch_of(script, state);
    masks sound;
    lanes steps;
    EACH (i) {
        sound[i] = is_sound(status[i]);
        steps[i] = steps_and(state, i, fraction[i]);
    }
    look_at(&w, end, steps);
    take_samples(&w);
    finish_sums(&w, sound, fraction);
    for (int k = 0; k < w.record_count; k++) {
        lanes value;
        if (is_average(signal_at(&w, k)))
            finish_average(&w, k, fraction, value);
        else
            finish_extreme(&w, k, sound, fraction, value);
        EACH (i)
            report_value(outputs, TT_OUT_MODEL + QUANTITIES + k, i, status, widen(value[i]));
    }
}

#endif
