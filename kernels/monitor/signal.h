/* A record's signal: the expression of which it is an extreme or an average. A minimum's is the
 * negative, so that every extreme is a maximum. */
#ifndef TT_KERNELS_MONITOR_SIGNAL_H
#define TT_KERNELS_MONITOR_SIGNAL_H

#include "kernels/monitor/registers.h"

/* The rows that every signal has. While a step is examined, LAST and the stored member are of its
 * start, and NEXT is of its end. */
enum {
    NEXT = TT_RECORD_NEXT,
    PROBED = TT_RECORD_PROBED,
    LAST,
    OWN_ROWS
};

#define EACH_RECORD(k, m) \
    UNROLL_PROGRAM        \
    for (int k = 0; k < PROGRAM(m)->record_count; k++) // NOLINT(bugprone-macro-parentheses)

INLINE tt_record record_at(const monitor *m, int k)
{
    return PROGRAM(m)->record[k];
}

INLINE real sign_of_signal(tt_record record)
{
    return record.kind == TT_RECORD_MIN ? K(-1.0) : K(1.0);
}

INLINE rows signal_rows(const monitor *m, int k)
{
    return rows_after(m->registers, PROGRAM(m)->records + k * TT_RECORD_REGISTERS);
}

INLINE rows saved_state_rows(const monitor *m, int k)
{
    return rows_after(m->registers,
                      PROGRAM(m)->register_count + record_at(m, k).saved_state * STATE_ROWS);
}

/* A change over one step, as it might be over another that is so many times as long. */
INLINE real stretched(real change, real growth)
{
    return ADAPTIVE ? change * greater(growth * growth, K(1.0)) : change;
}

/* For read_probe. */
OUT_OF_LINE void probe_signals(const monitor *m, rows from, const lanes fraction)
{
    block b;
    probe(m, from, fraction, &b);
    run_routine(m, TT_PROBE);
}

INLINE void read_probe(const monitor *m, int k, lanes value)
{
    const rows r = signal_rows(m, k);
    EACH (i)
        value[i] = row_get(r, PROBED, i) + register_get(m, TT_PROBE_FAILED, i);
}

#endif
