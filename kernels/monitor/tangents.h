/* The monitor's part in tangent vectors: at the start, across a crossing, at a peak and in a
 * report.
 *
 * The mathematics is in the program's routines. Here the tangents only go between a method's rows
 * and the registers, where they are variations of the state that the user sees. */
#ifndef TT_KERNELS_MONITOR_TANGENTS_H
#define TT_KERNELS_MONITOR_TANGENTS_H

#include "kernels/monitor/peak_search.h"

#ifdef DIRECTIONS

enum {
    PEAK_REGISTERS = 1 + DIRECTIONS - EXPONENTS
};

INLINE void act_for(const monitor *m, const masks chosen, int which)
{
    EACH (i)
        register_set(m, TT_ACTING, i, pick(chosen[i], splat((scalar)which), K(0.0)));
}

/* The whole state and its tangents. `c` is a fraction past `from`. */
OUT_OF_LINE void load_variations(const monitor *m, rows from, const lanes fraction,
                                 const carried *c)
{
    dd_lanes values[QUANTITIES];
    load_sample(m, from, fraction, c);
    measure_quantities(&c->method, ALL_QUANTITIES, values);
    for (int q = 0; q < QUANTITIES; q++)
        if (!is_wanted(PROGRAM(m)->wanted, q))
            EACH (i)
                register_set(m, TT_QUANTITY_REGISTERS + q, i, dd_value(&values[q], i));
    load_tangents(m, c);
}

/* From the registers, for a method that has just started. */
OUT_OF_LINE void begin_tangents(const monitor *m, carried *c)
{
    for (int d = 0; d < DIRECTIONS; d++) {
        const rows from = tangent_registers(m, d);
        EACH (i) {
            real moving[MOVING_PARTS];
            for (int j = 0; j < MOVING_PARTS; j++)
                moving[j] = row_get(from, j, i);
            for (int j = 0; j < VARIED; j++)
                c->tangents.of[d][TANGENT_ROWS + j][i] = row_get(from, MOVING_PARTS + j, i);
            method_begin_tangent(&c->method, i, moving, c->tangents.of[d]);
        }
    }
    follow_growth(&c->method, &c->tangents);
    EACH (i)
        c->tangents.growth.counts[i] =
            PROGRAM(m)->counting ? register_get(m, PROGRAM(m)->counting, i) : K(1.0);
}

/* The members have been stored, but for their tangents. */
OUT_OF_LINE void start_tangents(const monitor *m, block *b)
{
    lanes none;
    masks all;
    EACH (i) {
        none[i] = K(0.0);
        all[i] = EVERY_LANE;
        for (int row = 0; row < ROWS_OF_TANGENTS; row++)
            b->row[ROW_OF(tangents) + row][i] = K(0.0);
    }
    load_variations(m, m->state, none, &b->named);
    run_routine(m, TT_SEED);
    begin_tangents(m, &b->named);
    store_chosen(m->state, b, all);
}

/* ---- Across a crossing, whose actions change the tangents' registers as they do the state's ----
 */

/* The registers have the whole state. */
OUT_OF_LINE void enter_crossing(const monitor *m, carried *c, const masks chosen,
                                const masks restarts)
{
    tangents followed = c->tangents;
    follow_growth(&c->method, &followed);
    take_tangents_where(restarts, &followed, &c->tangents);
    load_tangents(m, c);
    act_for(m, chosen, 1);
    run_routine(m, TT_ENTER);
}

/* A member that does not restart stays at the start of its step, with new discrete variables. */
OUT_OF_LINE void leave_crossing(const monitor *m, carried *c, const masks chosen)
{
    act_for(m, chosen, 1);
    run_routine(m, TT_LEAVE);
    for (int d = 0; d < DIRECTIONS; d++) {
        const int first = ROW_OF(tangents) + d * (TANGENT_ROWS + VARIED) + TANGENT_ROWS;
        for (int j = 0; j < VARIED; j++)
            EACH (i)
                row_set_where(chosen[i], m->state, first + j, i,
                              row_get(tangent_registers(m, d), MOVING_PARTS + j, i));
    }
    begin_tangents(m, c);
}

/* ---- Peaks ---- */

/* Makes the peak that a search has found the record's latest, unless it is at an end of the motion,
 * which the other routines see to. It is probed on both sides, since it may be a kink. */
OUT_OF_LINE void vary_peak(const monitor *m, int k, rows from, const peak_bracket *h,
                           const masks searched)
{
    masks inner;
    if (!record_at(m, k).peaks)
        return;
    EACH (i) {
        inner[i] = searched[i] & is_false(is_at_an_end(h, i));
        register_set(m, record_at(m, k).peaks + PEAK_REGISTERS, i,
                     pick(inner[i], h->middle.value[i], splat(-INFINITY)));
    }
    for (int side = 0; side < 2 && any_member(inner); side++) {
        block b;
        lanes at;
        EACH (i)
            at[i] =
                pick(inner[i], h->middle.at[i] + (side ? SLOPE_FRACTION : -SLOPE_FRACTION), K(0.0));
        take_partial_step(from, at, &b);
        load_variations(m, from, at, &b.named);
        act_for(m, inner, k + 1);
        run_routine(m, TT_PEAK);
    }
}

/* A report leaves this out for its last search, and so changes no result. */
OUT_OF_LINE void keep_latest_peak(const monitor *m, int k)
{
    const rows best = rows_after(m->registers, record_at(m, k).peaks);
    if (!record_at(m, k).peaks)
        return;
    EACH (i) {
        const mask higher = row_get(best, PEAK_REGISTERS, i) > row_get(best, 0, i);
        for (int j = 0; j < PEAK_REGISTERS; j++)
            row_set_where(higher, best, j, i, row_get(best, PEAK_REGISTERS + j, i));
    }
}

/* ---- Reporting, after the records and into discrete variables ---- */

OUT_OF_LINE void report_tangents(const monitor *m, carried *end, const lanes fraction,
                                 const lanes status)
{
    masks stopped;
    EACH (i)
        stopped[i] = status[i] == STATUS(STOPPED);
    if (DIRECTIONS > EXPONENTS) {
        load_variations(m, m->state, fraction, end);
        act_for(m, stopped, 1);
        run_routine(m, TT_DIFFERENTIATE);
    }
    follow_growth(&end->method, &end->tangents);
    for (int k = 0; k < (EXPONENTS > 0 ? EXPONENTS + 1 : 0); k++)
        EACH (i)
            register_set(m, PROGRAM(m)->exponents + k, i,
                         growth_result(&end->tangents.growth, k, i));
}

#endif
#endif
