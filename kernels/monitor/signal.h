/* Where a monitor keeps its rows, and how it reads its signals at a step or between two. */
#ifndef TT_KERNELS_MONITOR_SIGNAL_H
#define TT_KERNELS_MONITOR_SIGNAL_H

#include "kernels/block.h"

/* The monitor's own rows. */
enum {
    STEP_LENGTH_ROW = STATE_ROWS,
    CROSSING_BOUND_ROW, /* how much of its next step may hold the crossing of a member that has
                           ended */
    PROBE_FAILED_ROW    /* NaN if the last probe failed, and otherwise 0 */
};

/* The rows that every signal has. While a step is examined, LAST and the stored member are of its
 * start, and NEXT is of its end. */
enum {
    NEXT,
    LAST,
    OWN_ROWS
};

typedef struct {
    tt_program_ref script;
    rows state, registers;
    int record_count, event_end, signal_count;
} monitor;

INLINE monitor monitor_of(tt_program_ref script, rows state)
{
    return (monitor){script,
                     state,
                     rows_after(state, STATE_ROWS + TT_MONITOR_ROWS),
                     script.program->record_count,
                     script.program->event_end,
                     script.program->signal_count};
}

INLINE tt_signal signal_at(const monitor *m, int k)
{
    return m->script.program->signals[k];
}

INLINE rows signal_rows(const monitor *m, int k)
{
    return rows_after(m->registers, m->script.program->end + k * TT_SIGNAL_ROWS);
}

INLINE rows saved_state_rows(const monitor *m, int k)
{
    return rows_after(signal_rows(m, m->signal_count), signal_at(m, k).saved_state * STATE_ROWS);
}

/* A minimum is followed as the maximum of the negative. */
INLINE real sign_of_signal(const monitor *m, int k)
{
    return k < m->record_count && signal_at(m, k).kind == TT_RECORD_MIN ? K(-1.0) : K(1.0);
}

/* A change over one step, as it might be over another that is so many times as long. */
INLINE real stretched(real change, real growth)
{
    return ADAPTIVE ? change * greater(growth * growth, K(1.0)) : change;
}

/* The greater, or NaN if either is. */
INLINE real greater_or_nan(real a, real b)
{
    return pick(is_nan(a), a, greater(a, b));
}

/* entry.cl or cpu_code.c provides this. */
static void run_operations(tt_program_ref script, int first, int end, rows registers);

OUT_OF_LINE void compute_constants(const monitor *m, const dd_lanes *inputs)
{
    GLOBAL const tt_program *program = m->script.program;
    const rows registers = m->registers;
    for (int k = 0; k < program->given_end; k++) {
        const tt_instruction given = program->instructions[k];
        const real number =
            from_bits(splat_bits(BY_PRECISION(given.number[0], (unsigned)given.number[1])));
        if (given.operation == TT_LOAD_NUMBER)
            EACH (i)
                row_set(registers, k, i, number);
        else
            EACH (i)
                row_set(registers, k, i, dd_value(&inputs[given.operands[0]], i));
    }
    run_operations(m->script, program->given_end, program->constant_end, registers);
}

/* `steps` is the time, in steps. */
OUT_OF_LINE void compute_registers(const monitor *m, const dd_lanes *quantities, const lanes steps)
{
    GLOBAL const tt_program *program = m->script.program;
    const rows registers = m->registers;
    const rows state = m->state;
    for (int k = program->constant_end; k < program->load_end; k++) {
        const dd_lanes *quantity = &quantities[program->instructions[k].operands[0]];
        if (program->instructions[k].operation == TT_LOAD_TIME)
            EACH (i)
                row_set(registers, k, i, steps[i] * row_get(state, STEP_LENGTH_ROW, i));
        else
            EACH (i)
                row_set(registers, k, i, dd_value(quantity, i));
    }
    if (program->load_end < program->end)
        run_operations(m->script, program->load_end, program->end, registers);
}

INLINE void evaluate_program(const monitor *m, const method_state *s, const lanes steps)
{
    dd_lanes quantities[QUANTITIES];
    measure_quantities(s, m->script.program->wanted, quantities);
    compute_registers(m, quantities, steps);
}

/* Copies each signal from the registers to its row NEXT, since a probe will overwrite them. */
OUT_OF_LINE void take_samples(const monitor *m)
{
    for (int k = 0; k < m->signal_count; k++) {
        const rows source = rows_after(m->registers, signal_at(m, k).source);
        const rows r = signal_rows(m, k);
        const real sign = sign_of_signal(m, k);
        EACH (i)
            row_set(r, NEXT, i, sign * row_get(source, 0, i));
    }
}

/* Computes the registers at the end of a partial step, for read_probe. */
OUT_OF_LINE void probe(const monitor *m, rows from, const lanes fraction)
{
    block b;
    lanes steps;
    take_partial_step(from, fraction, &b);
    const rows state = m->state;
    EACH (i) {
        steps[i] = steps_and(from, i, fraction[i]);
        row_set(state, PROBE_FAILED_ROW, i,
                pick(b.named.status[i] == STATUS(OK), K(0.0), NOT_A_NUMBER));
    }
    evaluate_program(m, &b.named.method, steps);
}

OUT_OF_LINE void read_probe(const monitor *m, int k, lanes value)
{
    const rows source = rows_after(m->registers, signal_at(m, k).source);
    const rows state = m->state;
    const real sign = sign_of_signal(m, k);
    EACH (i)
        value[i] = sign * row_get(source, 0, i) + row_get(state, PROBE_FAILED_ROW, i);
}

#endif
