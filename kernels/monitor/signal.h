/* Where a watch keeps its rows, and how it reads its signals at a step or between two. */
#ifndef TT_KERNELS_MONITOR_SIGNAL_H
#define TT_KERNELS_MONITOR_SIGNAL_H

#include "kernels/block.h"

/* The watch's own rows. */
enum {
    STEP_LENGTH_ROW = STATE_ROWS,
    REACH_ROW, /* how much of its next step may hold the crossing of a member that has ended */
    SPOILT_ROW /* NaN if the last probe failed, and otherwise 0 */
};

/* The rows that every signal has. While a step is examined, LAST and the stored member are of its
 * start, and NEXT is of its end. */
enum {
    NEXT,
    LAST,
    OWN_ROWS
};

typedef struct {
    tt_script script;
    rows state, registers;
    int record_count, margin_end, signal_count;
} watch;

INLINE watch watch_of(tt_script script, rows state)
{
    return (watch){script,
                   state,
                   rows_after(state, STATE_ROWS + TT_WATCH_ROWS),
                   script.program->record_count,
                   script.program->margin_end,
                   script.program->signal_count};
}

INLINE tt_signal signal_at(const watch *w, int k)
{
    return w->script.program->signals[k];
}

INLINE rows signal_rows(const watch *w, int k)
{
    return rows_after(w->registers, w->script.program->end + k * TT_SIGNAL_ROWS);
}

INLINE rows berth_rows(const watch *w, int k)
{
    return rows_after(signal_rows(w, w->signal_count), signal_at(w, k).berth * STATE_ROWS);
}

/* A minimum is followed as the maximum of the negative. */
INLINE real sign_of_signal(const watch *w, int k)
{
    return k < w->record_count && signal_at(w, k).kind == TT_RECORD_MIN ? K(-1.0) : K(1.0);
}

/* The greater, or NaN if either is. */
INLINE real greater_or_nan(real a, real b)
{
    return pick(is_nan(a), a, greater(a, b));
}

/* entry.cl or cpu_code.c provides this. */
static void run_operations(tt_script script, int first, int end, rows registers);

OUT_OF_LINE void compute_constants(const watch *w, const wide_lanes *inputs)
{
    GLOBAL const tt_program *program = w->script.program;
    const rows registers = w->registers;
    for (int k = 0; k < program->given_end; k++) {
        const tt_instruction given = program->instructions[k];
        const real number =
            from_bits(splat_bits(BY_PRECISION(given.number[0], (unsigned)given.number[1])));
        if (given.operation == TT_LOAD_NUMBER)
            EACH (i)
                row_set(registers, k, i, number);
        else
            EACH (i)
                row_set(registers, k, i, wide_value(&inputs[given.operands[0]], i));
    }
    run_operations(w->script, program->given_end, program->constant_end, registers);
}

/* `steps` is the time, in steps. */
OUT_OF_LINE void compute_registers(const watch *w, const wide_lanes *quantities, const lanes steps)
{
    GLOBAL const tt_program *program = w->script.program;
    const rows registers = w->registers;
    const rows state = w->state;
    for (int k = program->constant_end; k < program->load_end; k++) {
        const wide_lanes *quantity = &quantities[program->instructions[k].operands[0]];
        if (program->instructions[k].operation == TT_LOAD_TIME)
            EACH (i)
                row_set(registers, k, i, steps[i] * row_get(state, STEP_LENGTH_ROW, i));
        else
            EACH (i)
                row_set(registers, k, i, wide_value(quantity, i));
    }
    if (program->load_end < program->end)
        run_operations(w->script, program->load_end, program->end, registers);
}

INLINE void look_at(const watch *w, const method_state *s, const lanes steps)
{
    wide_lanes quantities[QUANTITIES];
    measure_quantities(s, w->script.program->wanted, quantities);
    compute_registers(w, quantities, steps);
}

/* Copies each signal from the registers to its row NEXT, since a probe will overwrite them. */
OUT_OF_LINE void take_samples(const watch *w)
{
    for (int k = 0; k < w->signal_count; k++) {
        const rows source = rows_after(w->registers, signal_at(w, k).source);
        const rows r = signal_rows(w, k);
        const real sign = sign_of_signal(w, k);
        EACH (i)
            row_set(r, NEXT, i, sign * row_get(source, 0, i));
    }
}

/* Computes the registers at the end of a side step, for read_probe. */
OUT_OF_LINE void probe(const watch *w, rows from, const lanes fraction)
{
    block b;
    lanes steps;
    take_side_step(from, fraction, &b);
    const rows state = w->state;
    EACH (i) {
        steps[i] = steps_and(from, i, fraction[i]);
        row_set(state, SPOILT_ROW, i, pick(b.named.status[i] == STATUS(OK), K(0.0), NOT_A_NUMBER));
    }
    look_at(w, &b.named.method, steps);
}

OUT_OF_LINE void read_probe(const watch *w, int k, lanes value)
{
    const rows source = rows_after(w->registers, signal_at(w, k).source);
    const rows state = w->state;
    const real sign = sign_of_signal(w, k);
    EACH (i)
        value[i] = sign * row_get(source, 0, i) + row_get(state, SPOILT_ROW, i);
}

#endif
