/* A study, with any model written in place, as far as its design. No kernel is compiled. What is
 * accepted must come back from its stored form with the same text and the same members. */
#include "target.h"

#include "study/draft.h"
#include "study/plan.h"

#include <string.h>

static const char table[] = "label,m,operator\nlight,0.5,Ann\nheavy,2,Bo\n";
static const char model[] = "coordinates: [x]\nparameters: {m: 1}\nlagrangian: m*x'^2/2 - x^4\n";

static const char *const seeds[] = {
    "model: top\nmethod: split4\nstep: 0.01\nduration: 14\nvalues:\n  I1: 0.8 # kg m^2\n"
    "  theta_0: {from: 10 deg, to: 80 deg, count: 256}\n  l: [0.1, \"atan2(1, 2)\", 0.4]\n"
    "  g: {from: 1, to: 1e3, count: 4, spacing: log}\n"
    "record: [min(theta), max(theta), mean(phi_dot)]\nstop: theta > 90 deg\n"
    "save: {every: 0.1, members: [0, 5]}\n",

    "model: oscillator\ntolerance: 1e-6\nduration: 2\nvalues:\n  m: {uniform: [0.95, 1.05]}\n"
    "  k: {normal: [5, 0.1], bounds: [4, 6]}\n  c: {lognormal: [0, 0.1]}\n"
    "  x_0: {triangular: [0, 1, 3]}\n  x_dot_0: {rayleigh: 2}\nsamples: 1e3\nseed: 7\n"
    "sampler: sobol\nsensitivity: [reach]\nrecord: {reach: max(x^2 + t), s: std(energy)}\n",

    "model: oscillator\nstep: 0.3\nduration: 1\nsamples: 9\nsampler: lhs\nvalues:\n"
    "  m: {normal: [5, 0.1]}\n  k: {normal: [1, 0.1]}\n  c: {exponential: 1}\n"
    "correlations: [[m, k, 0.5]]\nstop: not (abs(x) < 2 and if(t > 1, x, 0) <= 1) or x^2 >= 4\n",

    "\xef\xbb\xbfmodel: m.yaml\r\nstep: 1e-3\r\nduration: '1'\r\ntable: t.csv\r\n"
    "ignore:\r\n  - operator\r\nsave: {every: 0.25, members: all}\r\n",

    "model:\n  name: two\n  coordinates: [θ, b]\n  parameters: {g: 9.81, c: 0}\n  define:\n"
    "    T: >\n      θ'^2 + b_dot^2/2\n      + θ_dot*b_dot*cos(θ - b)\n"
    "    V: -2*g*cos(θ) - g*cos(b)\n  lagrangian: T - V\n  forces: {θ: -c*θ_dot}\n"
    "  observe: {height: -cos(b)}\n  start: {b: 1}\n  units: {b: rad, g: m/s^2}\n"
    "  meanings: {c: drag}\n  require: [g > 0]\nmethod: gauss4\nstep: 0.1\nduration: 1\n"
    "record: {low: min(V)}\n",

    "model:\n  body: {motion: free, mass: m, inertia: [1, 2, 2.5]}\n"
    "  parameters: {m: 1, k: 0.01}\n  frame: {rotation: [0, 0, 1]}\n"
    "  define:\n    air: velocity - world(1, 0, 0)\n  potential: m*z\n  loads:\n"
    "    - force: -k*norm(air)*air\n      at: body(0, 0, -0.3)\n"
    "    - torque: if(t < 1, 1, 0)*cross(omega, inertia(omega))\n"
    "step: 0.1\nduration: 2\nvalues: {attitude_0: uniform}\nsamples: 3\n"
    "stop: dot(position, velocity) < 0\n",

    "model:\n  body:\n    motion: pivot\n    inertia: [[2, 0.1, 0], [0.1, 2, 0], [0, 0, 1]]\n"
    "  start: {yaw: 1}\nmethod: split2\nstep: 0.1\nduration: 1\nvalues: {pitch_0: [0, 1]}\n",

    "model:\n  coordinates: [z]\n  parameters: {e: 0.8}\n  states:\n    fuel: {start: 3, rate: "
    "-u}\n"
    "    u: {start: 0}\n  lagrangian: z'^2/2 - if(z > 1, 2, abs(z))\n  forces: {z: u*sign(z')}\n"
    "  events:\n    hit: {when: z < 0 and u == 0, set: {z_dot: -e*z_dot}, keep: [z'], save: 3}\n"
    "events:\n  tick: {every: e, delay: 0.1, set: {u: hit_count}}\n"
    "  dry: {when: fuel < 0, once: true, stop: true}\nstep: 0.1\nduration: 1\n",

    "model:\n  coordinates: [x]\n  parameters: {w: 2, k: w^2}\n  lagrangian: x'^2 - k*x^2\n"
    "  start: {x: 1/k}\nvalues:\n  E: [1, 2]\n  w: {uniform: [1, 3]}\n  x_dot_0: sqrt(E - x_0)\n"
    "  lag: 0.1\nsamples: 2\nduration: -3*pi/w\nstep: -duration/50\nstart_time: E\ndiscard: 1/w\n"
    "events: {tick: {every: 1/w, delay: lag, save: 2}}\nsave: {every: 0.5}\n",
};

/* clang-format off */
const char *const fuzz_words[] = {
    "\n", "\n  ", ": ", "- ", ", ", "[]", "{}", "~", "\"", "'", "|\n", "\\u2028", "\\n", "\t", "&a ",
    "*a", "---\n", "\u00a0", "\u2212", "\u201c", "θ", "0", "-1", "1e308", "1e-320", "2^40", "0/0",
    "18446744073709551615", "_dot", "_0", "energy", "rigid_body", "flight", "values: ", "table: ",
    "samples: ", "record: ", "stop: ", "save: ", "sensitivity: ", "correlations: ", "tolerance: ",
    "bounds: ", "count: ", "define: ", "observe: ", "require: ", "max(", "sqrt(", " or ",
    "events: ", "states: ", "when: ", "every: ", "set: ", "keep: ", "rate: ", "_count",
    "start_time: ", "discard: ", "start_from: ", "duration", NULL};
/* clang-format on */

void fuzz_seeds(fuzz_sow_fn *sow)
{
    fuzz_write("t.csv", table, strlen(table));
    fuzz_write("m.yaml", model, strlen(model));
    for (size_t i = 0; i < TT_COUNT(seeds); i++)
        sow(seeds[i], strlen(seeds[i]));
}

/* A mutated path must not lead out of the working directory. */
static bool stays_here(const tt_study *study)
{
    for (const tt_node *entry = study->root->first; entry; entry = entry->next)
        if (tt_is_among(entry->key, (const char *[]){"model", "table", "start_from", NULL}) &&
            strchr(entry->text, '/'))
            return false;
    return true;
}

static tt_design *restored(const tt_design *design, const char *yaml)
{
    const tt_table_shape shape =
        design->table ? *tt_table_shape_of(design->table) : (tt_table_shape){0};
    tt_text columns = {0};
    for (size_t i = 0; i < shape.column_count; i++)
        tt_text_add(&columns, "%s ", design->model->inputs[shape.inputs[i]].label.name);
    const tt_stored_design stored = {"stored",
                                     yaml,
                                     "",
                                     columns.data,
                                     shape.rows,
                                     .duration = design->duration,
                                     .steps = design->timing.steps};
    tt_design *again = NULL;
    tt_error error;
    if (tt_design_restore(&stored, &again, &error) != TT_OK)
        fuzz_fail("%s, in:\n%s", error.message, yaml);
    tt_text_free(&columns);
    return again;
}

static const double *last_member(const tt_design *design, tt_arena *arena)
{
    double **inputs = tt_arena_columns(arena, design->model->input_count, 1);
    tt_error error;
    REQUIRE(inputs);
    fuzz_must(tt_design_inputs(design, design->members - 1, 1, inputs, &error), &error);
    return inputs[0];
}

static void compare(const tt_design *design, const tt_design *again)
{
    REQUIRE(again->members == design->members &&
            tt_plan_of(again).steps == tt_plan_of(design).steps);
    REQUIRE(tt_plan_of(again).step == tt_plan_of(design).step &&
            again->output_count == design->output_count);
    REQUIRE(again->save.count == design->save.count);
    tt_arena arena = {0};
    const double *inputs = last_member(design, &arena);
    if (!design->table)
        REQUIRE(memcmp(inputs, last_member(again, &arena),
                       design->model->input_count * sizeof *inputs) == 0);
    tt_arena_free(&arena);
}

static void write_design(const tt_design *design, tt_text *yaml)
{
    const tt_plan plan = tt_plan_of(design);
    tt_design_write(design, &plan, yaml);
}

static void check_stored_form(const tt_design *design)
{
    tt_text first = {0};
    tt_text second = {0};
    write_design(design, &first);
    tt_design *again = restored(design, first.data);
    write_design(again, &second);
    if (strcmp(first.data, second.data) != 0)
        fuzz_fail("this:\n%scame back as:\n%s", first.data, second.data);
    compare(design, again);
    tt_design_free(again);
    tt_text_free(&second);
    tt_text_free(&first);
}

bool fuzz_one(const char *bytes, size_t count)
{
    const tt_yaml_source source = {.name = "s.yaml", .bytes = bytes, .length = count};
    tt_study *study = NULL;
    tt_design *design = NULL;
    tt_error error;
    const bool accepted = fuzz_accepted(tt_study_read(&source, &study, &error), &error) &&
                          stays_here(study) &&
                          fuzz_accepted(tt_design_resolve(study, &design, &error), &error);
    tt_study_free(study);
    if (accepted)
        check_stored_form(design);
    tt_design_free(design);
    return accepted;
}
