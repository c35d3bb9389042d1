#include "codegen/program_text.h"

#include "expression/operation.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    MOST_INLINED_INSTRUCTIONS = 200, /* a call costs more than a routine that is as short */
    /* A compiler can take minutes over a longer one, which is therefore written in parts. */
    MOST_WHOLE_INSTRUCTIONS = 1024,
    INSTRUCTIONS_IN_A_PART = 128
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
    FIELD(tangents), FIELD(samples_tangents), FIELD(exponents), FIELD(counting), FIELD(curves);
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
        tt_text_add(source, "%s(", form->function);
        if (now->operation == TT_CURVE)
            tt_text_add(source, "curves_in(r, compiled_program.curves), ");
        for (size_t i = 0; i < form->operands; i++)
            tt_text_add(source, "%st%d", i == 0 ? "" : ", ", from[i]);
        tt_text_add(source, ")");
    } else if (form->operands == 1) {
        tt_text_add(source, "%st%d", form->name, from[0]);
    } else {
        tt_text_add(source, "t%d %s t%d", from[0], form->name, from[1]);
    }
}

static void write_instruction(const tt_instruction *now, bool is_new, tt_text *source)
{
    if (now->operation == TT_STORE) {
        tt_text_add(source, "        row_set(r, %d, i, t%d);\n", now->result, now->operands[0]);
        return;
    }
    tt_text_add(source, "        %st%d = ", is_new ? "real " : "", now->result);
    if (now->operation == TT_LOAD_NUMBER)
        write_number(now->number, source);
    else if (now->operation == TT_LOAD)
        tt_text_add(source, "row_get(r, %d, i)", now->operands[0]);
    else
        write_operation(now, source);
    tt_text_add(source, ";\n");
}

static size_t temporaries_read(const tt_instruction *now)
{
    if (now->operation == TT_LOAD || now->operation == TT_LOAD_NUMBER)
        return 0;
    return now->operation == TT_STORE ? 1 : tt_operation_forms[now->operation].operands;
}

/* Temporaries pass from part to part in `kept`. `declared` has the last part that declared each. */
static void write_part(const tt_instruction *first, const tt_instruction *end, int part,
                       int *declared, tt_text *source)
{
    for (const tt_instruction *now = first; now < end; now++) {
        for (const int *t = now->operands; t < now->operands + temporaries_read(now); t++) {
            if (declared[*t] != part)
                tt_text_add(source, "        real t%d = kept[%d];\n", *t, *t);
            declared[*t] = part;
        }
        if (now->operation == TT_STORE) {
            write_instruction(now, false, source);
            continue;
        }
        write_instruction(now, declared[now->result] != part, source);
        tt_text_add(source, "        kept[%d] = t%d;\n", now->result, now->result);
        declared[now->result] = part;
    }
}

static void write_in_parts(const tt_routines *routines, int routine, tt_text *source)
{
    const tt_instruction *now = routines->instructions + routines->starts[routine];
    const tt_instruction *end = routines->instructions + routines->starts[routine + 1];
    int *declared = calloc((size_t)routines->temporaries, sizeof *declared);
    int parts = 0;
    source->failed |= !declared;
    while (declared && now < end) {
        const tt_instruction *next =
            end - now > INSTRUCTIONS_IN_A_PART ? now + INSTRUCTIONS_IN_A_PART : end;
        tt_text_add(source,
                    "\nOUT_OF_LINE void routine_%d_%d(rows r, int i, real *restrict kept)\n{\n",
                    routine, ++parts);
        write_part(now, next, parts, declared, source);
        tt_text_add(source, "}\n");
        now = next;
    }
    free(declared);
    tt_text_add(source,
                "\nOUT_OF_LINE void routine_%d(rows r)\n{\n    real kept[%d];\n"
                "    for (int i = 0; i < TT_PACKS; i++) {\n",
                routine, routines->temporaries);
    for (int part = 1; part <= parts; part++)
        tt_text_add(source, "        routine_%d_%d(r, i, kept);\n", routine, part);
    tt_text_add(source, "    }\n}\n");
}

/* Temporaries are first used in the order of their numbers, and `declared` counts them. */
static void write_routine(const tt_routines *routines, int routine, tt_text *source)
{
    const int first = routines->starts[routine];
    const int end = routines->starts[routine + 1];
    const bool inlined = routine == TT_FOLLOW && end - first <= MOST_INLINED_INSTRUCTIONS;
    int declared = 0;
    if (end - first > MOST_WHOLE_INSTRUCTIONS) {
        write_in_parts(routines, routine, source);
        return;
    }
    tt_text_add(source, "\n%s void routine_%d(rows r)\n{\n    EACH (i) {\n",
                inlined ? "INLINE" : "OUT_OF_LINE", routine);
    for (const tt_instruction *now = routines->instructions + first;
         now < routines->instructions + end; now++) {
        const bool is_new = now->operation != TT_STORE && now->result == declared;
        declared += is_new;
        write_instruction(now, is_new, source);
    }
    tt_text_add(source, "    }\n}\n");
}

void tt_write_program(const tt_routines *routines, tt_text *source)
{
    const int count = tt_routine_count(&routines->program);
    tt_text_add(source, "#define TT_COMPILED_PROGRAM\n#include \"kernels/operation.h\"\n"
                        "#include \"kernels/rows.h\"\n\n");
    if (routines->program.curves)
        tt_text_add(source, "#include \"kernels/curve.h\"\n");
    write_layout(&routines->program, source);
    for (int routine = 0; routine < count; routine++)
        write_routine(routines, routine, source);
    tt_text_add(source, "\nINLINE void run_compiled(int routine, rows r)\n{\n");
    for (int routine = 0; routine < count; routine++)
        tt_text_add(source, "    if (routine == %d)\n        routine_%d(r);\n", routine, routine);
    tt_text_add(source, "}\n");
}
