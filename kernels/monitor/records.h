/* All of a program's records together: beginning them, following a step, and finishing them.
 *
 * Most steps only add a sample to each. A step that may hold a peak is examined by partial steps
 * from its start, which is first stored in the state buffer. Where the motion or a signal is not
 * smooth the records are finished, and then begun again from what they have come to. */
#ifndef TT_KERNELS_MONITOR_RECORDS_H
#define TT_KERNELS_MONITOR_RECORDS_H

#include "kernels/monitor/average.h"
#include "kernels/monitor/extreme.h"

INLINE void find_lost_members(const monitor *m, lanes status)
{
    EACH_RECORD (k, m) {
        const rows r = signal_rows(m, k);
        if (record_at(m, k).hidden)
            continue;
        EACH (i) {
            const mask lost = is_false(is_finite(row_get(r, NEXT, i)));
            status[i] = pick(lost & (status[i] == STATUS(OK)), STATUS(DIVERGED), status[i]);
        }
    }
}

OUT_OF_LINE void start_records(const monitor *m, lanes status)
{
    find_lost_members(m, status);
    for (int k = 0; k < PROGRAM(m)->record_count; k++) {
        const rows r = signal_rows(m, k);
        EACH (i)
            row_set(r, LAST, i, row_get(r, NEXT, i));
        if (is_average(record_at(m, k)))
            start_average(r);
        else
            start_extreme(r);
    }
}

/* ---- Following a step ---- */

INLINE bool searches_peaks(tt_record record)
{
    return !is_average(record) && !takes_parabolas(record);
}

/* A plain signal is finite as long as the method's steps succeed. */
INLINE bool needs_examining(const monitor *m, const lanes growth, const masks live)
{
    if (ADAPTIVE ? has_averages(m) : false)
        return true;
    bool any = false;
    EACH_RECORD (k, m) {
        if (takes_parabolas(record_at(m, k)))
            continue;
        const rows r = signal_rows(m, k);
        masks eventful;
        EACH (i)
            eventful[i] = live[i] & is_false(is_finite(row_get(r, NEXT, i)));
        if (searches_peaks(record_at(m, k)))
            EACH (i)
                eventful[i] |= live[i] & is_peak_to_search(r, i, growth[i]);
        any |= any_member(eventful);
    }
    return any;
}

INLINE bool any_fresh(const monitor *m, const masks live)
{
    masks fresh;
    EACH (i)
        fresh[i] = live[i] & (register_get(m, TT_FRESH, i) == K(1.0));
    return PROGRAM(m)->record_count > 0 ? any_member(fresh) : false;
}

/* A member that ends in the step is no longer live, and its records leave the step out. */
OUT_OF_LINE void examine_step(const monitor *m, masks live)
{
    lanes status;
    masks fresh;
    EACH (i)
        status[i] = STATUS(OK);
    find_lost_members(m, status);
    EACH (i) {
        row_set_where(live[i], m->state, STATUS_ROW, i, status[i]);
        live[i] &= status[i] == STATUS(OK);
        fresh[i] = live[i] & (register_get(m, TT_FRESH, i) == K(1.0));
        register_set_where(live[i], m, TT_FRESH, i, K(0.0));
    }
    for (int k = 0; k < PROGRAM(m)->record_count; k++)
        if (!is_average(record_at(m, k)))
            save_peaks(m, k, takes_parabolas(record_at(m, k)) ? fresh : live);
    if (ADAPTIVE)
        apply_rule_to_step(m, PARTIAL_STEP, live);
    else if (ORDER > 2)
        apply_rule_to_step(m, END_CORRECTION, fresh);
}

INLINE void note_samples(const monitor *m, const masks live)
{
    EACH_RECORD (k, m) {
        if (is_average(record_at(m, k)))
            note_average(signal_rows(m, k), live);
        else
            note_extreme(signal_rows(m, k), record_at(m, k), live);
    }
}

/* ---- Across a crossing ---- */

/* The sample is of a fraction past the stored members. A restart ends the extremes too. */
OUT_OF_LINE void close_records(const monitor *m, const masks closing, const masks restarting,
                               const lanes fraction)
{
    lanes span;
    EACH (i)
        span[i] = pick(closing[i], fraction[i], K(0.0));
    run_routine(m, TT_FOLLOW);
    finish_sums(m, closing, span);
    for (int k = 0; k < PROGRAM(m)->record_count; k++) {
        const rows r = signal_rows(m, k);
        if (is_average(record_at(m, k))) {
            keep_final_sums(r, closing);
        } else if (any_member(restarting)) {
            lanes best;
            finish_extreme(m, k, restarting, span, best);
            WITH_TANGENTS(keep_latest_peak(m, k));
            EACH (i)
                row_set_where(restarting[i], r, BEST_SAMPLE, i, best[i]);
        }
    }
}

/* For the members whose discard has just ended. */
INLINE void clear_records(const monitor *m, const masks restarted)
{
    EACH (i) {
        const mask chosen = restarted[i] & (register_get(m, TT_RECORDED_FROM, i) < K(0.0));
        if (!any_lane(chosen))
            continue;
        register_set_where(chosen, m, TT_RECORDED_FROM, i, clock_after(m, m->state, i, K(0.0)));
        for (int k = 0; k < PROGRAM(m)->record_count; k++) {
            if (is_average(record_at(m, k)))
                clear_average(signal_rows(m, k), i, chosen);
            else
                clear_extreme(signal_rows(m, k), i, chosen);
        }
    }
}

/* A member that has restarted is stored at the crossing. Any other is a fraction short of it. */
OUT_OF_LINE void reopen_records(const monitor *m, const masks closed, const masks restarted,
                                const lanes fraction)
{
    lanes span;
    EACH (i)
        span[i] = K(0.0);
    probe_signals(m, m->state, span);
    clear_records(m, restarted);
    for (int k = 0; k < PROGRAM(m)->record_count; k++) {
        if (is_average(record_at(m, k)))
            reopen_average(signal_rows(m, k), closed);
        else
            reopen_extreme(signal_rows(m, k), restarted);
    }
    EACH (i) {
        span[i] = pick(closed[i] & is_false(restarted[i]), fraction[i], K(0.0));
        register_set_where(closed[i], m, TT_FRESH, i, K(1.0));
    }
    apply_rule(m, PARTIAL_STEP, span, -1, RUNNING_SUMS);
}

/* ---- Reporting ---- */

/* `end` is each member at a fraction past its stored self. */
OUT_OF_LINE void report_records(const monitor *m, const carried *end, const lanes fraction,
                                lanes status, rows outputs)
{
    masks sound;
    EACH (i)
        sound[i] = has_not_failed(status[i]);
    load_sample(m, m->state, fraction, end);
    run_routine(m, TT_FOLLOW);
    finish_sums(m, sound, fraction);
    for (int k = 0; k < PROGRAM(m)->record_count; k++) {
        lanes value;
        if (is_average(record_at(m, k)))
            finish_average(m, k, fraction, value);
        else
            finish_extreme(m, k, sound, fraction, value);
        const real sign = sign_of_signal(record_at(m, k));
        EACH (i) {
            row_set(signal_rows(m, k), NEXT, i, value[i]); /* for its derivatives */
            if (!record_at(m, k).hidden)
                report_value(outputs, TT_OUT_MODEL + QUANTITIES + k, i, status,
                             dd_from(sign * value[i]));
        }
    }
}

#endif
