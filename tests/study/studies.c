#include "studies.h"

#include "study/draft.h"

#include <stdlib.h>

tt_study *study_of(const char *yaml)
{
    tt_study *study = NULL;
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    return study;
}

tt_design *resolved(const tt_study *study)
{
    tt_design *design = NULL;
    assert_ok(tt_design_resolve(study, &design, &test_error));
    return design;
}

tt_design *design_of(const char *yaml)
{
    tt_study *study = study_of(yaml);
    tt_design *design = resolved(study);
    tt_study_free(study);
    return design;
}

void check_refusals(const refusal *refusals, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        tt_study *study = NULL;
        uint64_t members = 0;
        tt_status status = tt_study_parse(refusals[i].yaml, &study, &test_error);
        if (status == TT_OK)
            status = tt_study_members(study, &members, &test_error);
        tt_study_free(study);
        if (status != TT_INPUT_ERROR)
            FAIL("not refused: %s", refusals[i].yaml);
        assert_contains(test_error.message, refusals[i].words);
    }
}

void check_study_refused(const tt_study *study, const char *words)
{
    uint64_t members = 0;
    assert_fails(tt_study_members(study, &members, &test_error), TT_INPUT_ERROR, words);
}

static size_t index_of(const tt_design *design, const char *name)
{
    size_t input = 0;
    assert_ok(tt_input_find(design->model, name, (tt_place){0}, &input, &test_error));
    return input;
}

const tt_value *value_of(const tt_design *design, const char *name)
{
    return &design->values[index_of(design, name)];
}

/* Each column is its own allocation, so that a sanitizer sees a write past any of them. */
double *column_of(const tt_design *design, const char *name, uint64_t first, size_t count)
{
    tt_arena arena = {0};
    double *columns[64] = {0};
    double *wanted = calloc(count, sizeof *wanted);
    for (size_t i = 0; i < design->model->input_count; i++)
        columns[i] = tt_arena_alloc(&arena, count, sizeof(double));
    columns[index_of(design, name)] = wanted;
    assert_ok(tt_design_inputs(design, first, count, columns, &test_error));
    tt_arena_free(&arena);
    return wanted;
}

double input_of(const tt_design *design, const char *name, uint64_t member)
{
    double *column = column_of(design, name, member, 1);
    const double input = column[0];
    free(column);
    return input;
}

char *written(const tt_design *design)
{
    tt_text text = {0};
    char *yaml = NULL;
    const tt_plan plan = tt_plan_of(design);
    tt_design_write(design, &plan, &text);
    assert_ok(tt_text_take(&text, &yaml, &test_error));
    return yaml;
}
