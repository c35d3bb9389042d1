#include "made_up.h"

#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

tt_member_status made_up_status(uint64_t member)
{
    return member % 7 < TT_MEMBER_STATUSES ? (tt_member_status)(member % 7) : TT_MEMBER_OK;
}

double made_up_output(uint64_t member, size_t output)
{
    if (made_up_status(member) == TT_MEMBER_INVALID)
        return (double)NAN;
    return (double)(member + 1) / 4 + (double)output / 3;
}

double made_up_saved(uint64_t member, uint64_t time, size_t quantity)
{
    return member == 3 && time >= 2 ? (double)NAN : (double)(member * 1000 + time * 10 + quantity);
}

tt_summary *made_up_run(const char *keys)
{
    tt_text yaml = {0};
    tt_text_add(&yaml, "model: top\nduration: 1\n%s%s", strstr(keys, "step:") ? "" : "step: 0.01\n",
                keys);
    tt_study *study = NULL;
    tt_design *design = NULL;
    tt_summary *run = NULL;
    assert_ok(tt_study_parse(yaml.data, &study, &test_error));
    assert_ok(tt_design_resolve(study, &design, &test_error));
    assert_ok(tt_summary_create(design, &run, &test_error));
    tt_study_free(study);
    tt_text_free(&yaml);

    for (uint64_t phase = 7; phase-- > 0;) {
        run->counts[made_up_status(phase)] += (design->members + 6 - phase) / 7;
        run->first_with[made_up_status(phase)] = phase;
    }
    for (size_t i = 0; i < design->output_count; i++) {
        const double least = made_up_output(0, i);
        run->statistics[i] =
            (tt_statistic){least + 1,       1e-13 * (double)i, least, least + 2, 0, i,
                           design->members, .interval = 0.125};
    }
    snprintf(run->backend, sizeof run->backend, "cpu");
    snprintf(run->device, sizeof run->device, "AVX2, 2 threads");
    run->seconds = 0.25;
    return run;
}

static double **columns(tt_arena *arena, size_t count, size_t length)
{
    double **made = tt_arena_alloc(arena, count, sizeof *made);
    for (size_t i = 0; i < count; i++)
        made[i] = tt_arena_alloc(arena, length, sizeof **made);
    return made;
}

double input_of(const tt_design *design, uint64_t member, size_t input)
{
    tt_arena arena = {0};
    double **inputs = columns(&arena, design->model->input_count, 1);
    assert_ok(tt_design_inputs(design, member, 1, inputs, &test_error));
    const double value = inputs[input][0];
    tt_arena_free(&arena);
    return value;
}

static size_t at_most(uint64_t count, size_t most)
{
    return count < most ? count : most;
}

static tt_status feed_snapshot(tt_writer *writer, const tt_design *design, uint64_t first,
                               size_t count)
{
    tt_arena arena = {0};
    double **inputs = columns(&arena, design->model->input_count, count);
    double **outputs = columns(&arena, design->output_count, count);
    double *statuses = *columns(&arena, 1, count);
    assert_ok(tt_design_inputs(design, first, count, inputs, &test_error));
    for (size_t k = 0; k < count; k++) {
        statuses[k] = made_up_status(first + k);
        for (size_t i = 0; i < design->output_count; i++)
            outputs[i][k] = made_up_output(first + k, i);
    }
    const tt_snapshot snapshot = {first,    count,   inputs,
                                  statuses, outputs, .time = outputs[TT_TIME_OUTPUT]};
    const tt_status status = writer->members(writer, &snapshot, &test_error);
    tt_arena_free(&arena);
    return status;
}

static tt_status feed_window(tt_writer *writer, const tt_design *design, tt_window window)
{
    const size_t quantities = design->model->variable_count;
    tt_arena arena = {0};
    double *value = *columns(&arena, 1, quantities * window.member_count * window.time_count);
    window.values = value;
    for (size_t i = 0; i < quantities; i++)
        for (size_t m = 0; m < window.member_count; m++)
            for (size_t t = 0; t < window.time_count; t++)
                *value++ = made_up_saved(tt_saved_member(&design->save, window.first_saved + m),
                                         window.first_time + t, i);
    const tt_status status = writer->trajectories(writer, &window, &test_error);
    tt_arena_free(&arena);
    return status;
}

tt_status feed(tt_writer *writer, const tt_summary *run, size_t size)
{
    const tt_design *design = run->design;
    for (uint64_t first = 0; first < design->members; first += size)
        TT_TRY(feed_snapshot(writer, design, first, at_most(design->members - first, size)));
    if (!writer->trajectories)
        return TT_OK;
    const uint64_t times = run->plan.save_times.count;
    const size_t together = times > 0 && size > times ? size / times : 1;
    for (uint64_t m = 0; m < design->save.count; m += together)
        for (uint64_t t = 0; t < times; t += size)
            TT_TRY(feed_window(writer, design,
                               (tt_window){&run->plan, m, at_most(design->save.count - m, together),
                                           t, at_most(times - t, size), .values = NULL}));
    return TT_OK;
}

tt_status complete(tt_writer *writer, const tt_summary *run, size_t size)
{
    tt_status status = feed(writer, run, size);
    if (status == TT_OK)
        status = writer->finish ? writer->finish(writer, run, &test_error) : TT_OK;
    writer->close(writer);
    return status;
}

tt_status write_result(const char *path, bool force, const tt_summary *run, size_t size)
{
    tt_writer *writer = NULL;
    TT_TRY(tt_writer_open_file(path, force, run->design, &run->plan, &writer, &test_error));
    return complete(writer, run, size);
}

size_t count_files(void)
{
    glob_t found = {0};
    const size_t count = glob("*", 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

void assert_file_holds(const char *path, const char *text)
{
    char *held = read_file(path);
    assert_string_equal(held, text);
    free(held);
}
