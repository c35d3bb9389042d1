#include "analysis/analysis.h"

#include "analysis/pilot/pilot.h"
#include "output/staged.h"
#include "study/draws/moments.h"

#include <errno.h>

static tt_status open_file(const tt_analysis *a, const char *command, tt_staged *file,
                           tt_error *error)
{
    const char *path = a->options->output;
    if (!tt_names_csv(path))
        return tt_fail(error, TT_INPUT_ERROR,
                       "cannot write '%s': %s writes CSV, so the name must end in .csv", path,
                       command);
    return tt_staged_open(file, path, a->options->force, a->design, error);
}

static tt_status write_csv(const tt_text *csv, FILE *stream, const char *name, tt_error *error)
{
    errno = EIO;
    if (fwrite(csv->data, 1, csv->length, stream) != csv->length || fflush(stream) != 0)
        return tt_fail_writing(error, name, errno);
    return TT_OK;
}

static tt_status find_inputs(tt_analysis *a, bool nominal, tt_error *error)
{
    const tt_design *design = a->design;
    tt_inputs *inputs = &a->inputs;
    TT_TRY(tt_inputs_of(design, a->member, 1, &a->arena, inputs, error));
    for (size_t i = 0; nominal && i < design->draw_count; i++)
        inputs->columns[tt_drawn_input(design, i)][0] = tt_draw_moments(&design->draws[i]).mean;
    return tt_design_derive(design, 1, inputs->columns, error);
}

static tt_status analyze_and_write(tt_analysis *a, tt_design *design, tt_analysis_command command,
                                   tt_staged *file, tt_error *error)
{
    TT_TRY(tt_design_check_member(a->design, a->member, error));
    if (a->options->output)
        TT_TRY(open_file(a, command.name, file, error));
    TT_TRY(tt_choose_equal_steps(a->design, a->options, &a->plan, error));
    TT_TRY(find_inputs(a, command.nominal, error));
    /* Times are from here on in seconds since that member's start. */
    TT_TRY(tt_measure_by_member(design, &a->plan, a->inputs.columns, error));
    TT_TRY(command.analyze(a, command.argument, error));
    if (a->text.failed || a->csv.failed)
        return tt_fail_memory(error);
    if (a->options->stream)
        TT_TRY(write_csv(&a->csv, a->options->stream, "the CSV output", error));
    if (!a->options->output)
        return TT_OK;
    TT_TRY(write_csv(&a->csv, file->stream, file->name, error));
    return tt_staged_publish(file, 1, error);
}

tt_status tt_analyze(tt_analysis_command command, const tt_study *study, uint64_t member,
                     const tt_options *options, char **text, tt_member_status *status,
                     tt_error *error)
{
    tt_design *design = NULL;
    TT_TRY(tt_design_resolve(study, &design, error));
    *design = tt_design_sampled(design);
    tt_analysis a = {tt_options_or_defaults(options), design, .member = member};
    tt_staged file = {0};
    tt_status outcome = analyze_and_write(&a, design, command, &file, error);
    if (outcome == TT_OK && text)
        outcome = tt_text_take(&a.text, text, error);
    if (outcome == TT_OK && status)
        *status = a.status;
    tt_staged_discard(&file);
    tt_text_free(&a.text);
    tt_text_free(&a.csv);
    tt_arena_free(&a.arena);
    tt_design_free(design);
    return outcome;
}
