/* A monitor's registers, and how it fills them: at a step, or at a probe between two. */
#ifndef TT_KERNELS_MONITOR_REGISTERS_H
#define TT_KERNELS_MONITOR_REGISTERS_H

#include "kernels/block.h"

typedef struct {
    tt_program_ref script;
    rows state, registers;
} monitor;

/* With a compiled program every count is a constant, and what the study does not need drops out. */
#ifdef TT_COMPILED_PROGRAM
#define PROGRAM(m) ((void)(m), &compiled_program)
#define run_routine(m, routine) run_compiled(routine, (m)->registers)
#else
#define PROGRAM(m) ((m)->script.program)
#define run_routine(m, routine)                                                                   \
    (m)->script.interpret((m)->script.routines, routine, (m)->registers.first, (m)->state.stride, \
                          BLOCK_MEMBERS)
#endif

#define NO_LANE is_false(EVERY_LANE)

INLINE monitor monitor_of(tt_program_ref script, rows state)
{
    return (monitor){script, state, rows_after(state, STATE_ROWS)};
}

INLINE real register_get(const monitor *m, int k, int i)
{
    return row_get(m->registers, k, i);
}

INLINE void register_set(const monitor *m, int k, int i, real x)
{
    row_set(m->registers, k, i, x);
}

INLINE void register_set_where(mask chosen, const monitor *m, int k, int i, real x)
{
    row_set_where(chosen, m->registers, k, i, x);
}

/* Of a method's inputs and then its discrete variables. A study's extra inputs lie between. */
INLINE int given_register(const monitor *m, int j)
{
#ifdef HAS_CURVES
    if (j >= INPUTS + DISCRETES - TT_ADDRESS_PARTS)
        return PROGRAM(m)->curves + j - (INPUTS + DISCRETES - TT_ADDRESS_PARTS);
#endif
    return j < INPUTS ? PROGRAM(m)->inputs + j : PROGRAM(m)->discretes + (j - INPUTS);
}

INLINE real as_number(mask holds)
{
    return pick(holds, K(1.0), K(0.0));
}

/* The greater, or NaN if either is. */
INLINE real greater_or_nan(real a, real b)
{
    return pick(is_nan(a), a, greater(a, b));
}

/* A stored member's clock, after a fraction of its next step. */
INLINE real clock_after(const monitor *m, rows from, int i, real fraction)
{
    return steps_and(from, i, ADAPTIVE ? fraction : fraction + register_get(m, TT_SHIFT, i));
}

INLINE real time_at(const monitor *m, int i, real clock)
{
    return mul_add(clock, register_get(m, TT_STEP_LENGTH, i), register_get(m, TT_FIRST_TIME, i));
}

INLINE bool is_wanted(tt_u64 wanted, int quantity)
{
    return (wanted >> (quantity < 63 ? quantity : 63)) & 1;
}

#define EACH_WANTED(q, m)                                                         \
    UNROLL_PROGRAM                                                                \
    for (int q = 0; q < QUANTITIES; q++) /* NOLINT(bugprone-macro-parentheses) */ \
        if (is_wanted(PROGRAM(m)->wanted, q))

INLINE void load_quantities(const monitor *m, const dd_lanes *values)
{
    const rows registers = m->registers;
    EACH_WANTED (q, m)
        EACH (i)
            row_set(registers, TT_QUANTITY_REGISTERS + q, i, dd_value(&values[q], i));
}

#ifdef DIRECTIONS
INLINE rows tangent_registers(const monitor *m, int direction)
{
    return rows_after(m->registers, PROGRAM(m)->tangents + direction * (MOVING_PARTS + VARIED));
}

OUT_OF_LINE void load_tangents(const monitor *m, const carried *c)
{
    for (int d = 0; d < DIRECTIONS; d++) {
        const rows to = tangent_registers(m, d);
        EACH (i) {
            real moving[MOVING_PARTS];
            method_observe_tangent(&c->method, i, c->tangents.of[d], moving);
            for (int j = 0; j < MOVING_PARTS; j++)
                row_set(to, j, i, moving[j]);
            for (int j = 0; j < VARIED; j++)
                row_set(to, MOVING_PARTS + j, i, c->tangents.of[d][TANGENT_ROWS + j][i]);
        }
    }
}

INLINE void sample_tangents(const monitor *m, const carried *c)
{
    if (PROGRAM(m)->samples_tangents)
        load_tangents(m, c);
}
#endif

/* Loads the time and the quantities that routines follow. `c` is a fraction past `from`. */
OUT_OF_LINE void load_sample(const monitor *m, rows from, const lanes fraction, const carried *c)
{
    dd_lanes values[QUANTITIES];
    if (PROGRAM(m)->wanted)
        measure_quantities(&c->method, PROGRAM(m)->wanted, values);
    load_quantities(m, values);
    WITH_TANGENTS(sample_tangents(m, c));
    EACH (i)
        register_set(m, TT_NOW, i, time_at(m, i, clock_after(m, from, i, fraction[i])));
}

/* Samples stored members after a partial step, which it leaves in `b`. */
OUT_OF_LINE void probe(const monitor *m, rows from, const lanes fraction, block *b)
{
    take_partial_step(from, fraction, b);
    EACH (i)
        register_set(m, TT_PROBE_FAILED, i,
                     pick(b->named.status[i] == STATUS(OK), K(0.0), NOT_A_NUMBER));
    load_sample(m, from, fraction, &b->named);
}

#endif
