#include "codegen/program_text.h"

#include "expression/operation.h"

#include <inttypes.h>
#include <math.h>

/* A call costs more than a routine that is as short as this. */
enum {
    MOST_INLINED_INSTRUCTIONS = 200
};

static void write_tables(const tt_program *p, tt_text *source)
{
    for (int j = 0; j < p->sampled_count; j++)
        tt_text_add(source, "    .sampled[%d] = %d, .sampled_as_rate[%d] = %d,\n", j, p->sampled[j],
                    j, p->sampled_as_rate[j]);
    for (const tt_record *r = p->record; r < p->record + p->record_count; r++)
        tt_text_add(source, "    .record[%td] = {%d, %d, %d, %d, %d, %d},\n", r - p->record,
                    r->kind, r->saved_state, r->plain, r->quantity, r->hidden, r->peaks);
    for (const tt_trigger *t = p->trigger; t < p->trigger + p->trigger_count; t++)
        tt_text_add(source, "    .trigger[%td] = {%d, %d, %d, %d, %d, %d, %d, %d},\n",
                    t - p->trigger, t->side, t->restarts, t->stops, t->at_once, t->timed, t->count,
                    t->saves, t->first_save);
}

static void write_layout(const tt_program *p, tt_text *source)
{
#define FIELD(name) tt_text_add(source, "    ." #name " = %d,\n", p->name)
    tt_text_add(source, "CONSTANT tt_program compiled_program = {\n    .wanted = %" PRIu64 "UL,\n",
                (uint64_t)p->wanted);
    FIELD(inputs), FIELD(discretes), FIELD(discrete_count);
    FIELD(records), FIELD(record_count), FIELD(saved_state_count);
    FIELD(triggers), FIELD(switch_count), FIELD(trigger_count);
    FIELD(earlier), FIELD(sampled_count), FIELD(register_count), FIELD(state_count);
    FIELD(plain), FIELD(stretches), FIELD(timed);
    FIELD(tangents), FIELD(samples_tangents), FIELD(exponents), FIELD(counting);
    write_tables(p, source);
    tt_text_add(source, "};\n");
}

static void write_literal(double number, tt_text *source)
{
    if (isinf(number))
        tt_text_add(source, "splat(%sINFINITY)", number < 0 ? "-" : "");
    else
        tt_text_add(source, "K(%a)", number);
}

static void write_number(double number, tt_text *source)
{
    if (isnan(number)) {
        tt_text_add(source, "NOT_A_NUMBER");
        return;
    }
    tt_text_add(source, "BY_PRECISION(");
    write_literal(number, source);
    tt_text_add(source, ", ");
    write_literal((double)(float)number, source);
    tt_text_add(source, ")");
}

static void write_operation(const tt_instruction *now, tt_text *source)
{
    const tt_operation_form *form = &tt_operation_forms[now->operation];
    const int *from = now->operands;
    if (form->function) {
        tt_text_add(source, "%s", form->function);
        for (size_t i = 0; i < form->operands; i++)
            tt_text_add(source, "%st%d", i == 0 ? "(" : ", ", from[i]);
        tt_text_add(source, ")");
    } else if (form->operands == 1) {
        tt_text_add(source, "%st%d", form->name, from[0]);
    } else {
        tt_text_add(source, "t%d %s t%d", from[0], form->name, from[1]);
    }
}

/* Temporaries are first used in the order of their numbers, and `declared` counts them. */
static void write_instruction(const tt_instruction *now, int *declared, tt_text *source)
{
    if (now->operation == TT_STORE) {
        tt_text_add(source, "        row_set(r, %d, i, t%d);\n", now->result, now->operands[0]);
        return;
    }
    const bool is_new = now->result == *declared;
    *declared += is_new;
    tt_text_add(source, "        %st%d = ", is_new ? "real " : "", now->result);
    if (now->operation == TT_LOAD_NUMBER)
        write_number(now->number, source);
    else if (now->operation == TT_LOAD)
        tt_text_add(source, "row_get(r, %d, i)", now->operands[0]);
    else
        write_operation(now, source);
    tt_text_add(source, ";\n");
}

static void write_routine(const tt_routines *routines, int routine, tt_text *source)
{
    const int first = routines->starts[routine];
    const int end = routines->starts[routine + 1];
    const bool inlined = routine == TT_FOLLOW && end - first <= MOST_INLINED_INSTRUCTIONS;
    int declared = 0;
    tt_text_add(source, "\n%s void routine_%d(rows r)\n{\n    EACH (i) {\n",
                inlined ? "INLINE" : "OUT_OF_LINE", routine);
    for (int k = first; k < end; k++)
        write_instruction(&routines->instructions[k], &declared, source);
    tt_text_add(source, "    }\n}\n");
}

void tt_write_program(const tt_routines *routines, tt_text *source)
{
    const int count = tt_routine_count(&routines->program);
    tt_text_add(source, "#define TT_COMPILED_PROGRAM\n#include \"kernels/operation.h\"\n"
                        "#include \"kernels/rows.h\"\n\n");
    write_layout(&routines->program, source);
    for (int routine = 0; routine < count; routine++)
        write_routine(routines, routine, source);
    tt_text_add(source, "\nINLINE void run_compiled(int routine, rows r)\n{\n");
    for (int routine = 0; routine < count; routine++)
        tt_text_add(source, "    if (routine == %d)\n        routine_%d(r);\n", routine, routine);
    tt_text_add(source, "}\n");
}
