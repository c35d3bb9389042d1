#include "running.h"

#include "integrate/options.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

const char *const backends[] = {"backend=cpu",
#ifdef TT_HAS_OPENCL
                                "backend=opencl",
#endif
                                NULL};

sheet sheet_from_text(char *text)
{
    sheet s = {.text = text, .cells = calloc(strlen(text) + 1, sizeof(char *))};
    if (!s.cells)
        FAIL("out of memory");
    size_t count = 0;
    for (char *at = text; *at;) {
        s.cells[count++] = at;
        at += strcspn(at, ",\n");
        if (*at == '\n' && s.columns == 0)
            s.columns = count;
        if (*at)
            *at++ = '\0';
    }
    if (s.columns == 0 || count % s.columns != 0)
        FAIL("the CSV is ragged");
    s.rows = count / s.columns - 1;
    return s;
}

sheet sheet_from_file(const char *path)
{
    return sheet_from_text(read_file(path));
}

const char *cell(const sheet *s, size_t row, const char *column)
{
    for (size_t i = 0; i < s->columns && row < s->rows; i++)
        if (strcmp(s->cells[i], column) == 0)
            return s->cells[(row + 1) * s->columns + i];
    FAIL("there is no %s in row %zu", column, row);
}

double number(const sheet *s, size_t row, const char *column)
{
    return strtod(cell(s, row, column), NULL);
}

/* Numbers are written so that they read back exactly, so the same text is the same bits. */
void assert_same_rows(const sheet *a, size_t a_row, const sheet *b, size_t b_row)
{
    bool is_result = false;
    for (size_t i = 0; i < a->columns; i++) {
        is_result |= strcmp(a->cells[i], "status") == 0;
        if (is_result)
            assert_string_equal(cell(a, a_row, a->cells[i]), cell(b, b_row, a->cells[i]));
    }
    assert_true(is_result);
}

void assert_same_sheets(const sheet *a, const sheet *b)
{
    assert_int_equal(a->rows, b->rows);
    for (size_t row = 0; row < a->rows; row++)
        assert_same_rows(a, row, b, row);
}

void sheet_free(sheet *s)
{
    free(s->text);
    free(s->cells);
}

tt_options *options_from(const char *options)
{
    tt_options *made = NULL;
    assert_ok(tt_options_create(&made, &test_error));
    char name[32];
    char value[64];
    for (int used = 0; sscanf(options, " %31[^=]=%63s%n", name, value, &used) == 2; options += used)
        assert_ok(tt_options_set(made, name, value, &test_error));
    return made;
}

/* Runs the whole study if `member` is NULL. */
static sheet carry_out(const char *options, const uint64_t *member, double every, tt_text *yaml)
{
    tt_study *study = NULL;
    assert_ok(tt_study_parse(yaml->data, &study, &test_error));
    tt_options *chosen = options_from(options);
    char *text = NULL;
    size_t size = 0;
    FILE *csv = open_memstream(&text, &size);
    tt_options_stream(chosen, csv);
    assert_ok(member ? tt_replay(study, *member, every, chosen, csv, NULL, &test_error)
                     : tt_run(study, chosen, NULL, &test_error));
    assert_int_equal(fclose(csv), 0);
    tt_options_free(chosen);
    tt_study_free(study);
    tt_text_free(yaml);
    return sheet_from_text(text);
}

sheet run_study(const char *options, const char *format, ...)
{
    tt_text yaml = {0};
    va_list arguments;
    va_start(arguments, format);
    tt_text_add_list(&yaml, format, arguments);
    va_end(arguments);
    return carry_out(options, NULL, 0, &yaml);
}

sheet replay_study(const char *options, uint64_t member, double every, const char *format, ...)
{
    tt_text yaml = {0};
    va_list arguments;
    va_start(arguments, format);
    tt_text_add_list(&yaml, format, arguments);
    va_end(arguments);
    return carry_out(options, &member, every, &yaml);
}

tt_summary *summarize_study(const char *options, const char *format, ...)
{
    tt_text yaml = {0};
    va_list arguments;
    va_start(arguments, format);
    tt_text_add_list(&yaml, format, arguments);
    va_end(arguments);
    tt_study *study = NULL;
    tt_summary *summary = NULL;
    tt_options *chosen = options_from(options);
    assert_ok(tt_study_parse(yaml.data, &study, &test_error));
    assert_ok(tt_run(study, chosen, &summary, &test_error));
    tt_options_free(chosen);
    tt_study_free(study);
    tt_text_free(&yaml);
    return summary;
}

void assert_replay_ends_as(const char *result, const sheet *members, uint64_t member)
{
    FILE *csv = fopen("replay.csv", "w");
    assert_ok(tt_replay_result(result, member, 1, NULL, csv, NULL, &test_error));
    assert_int_equal(fclose(csv), 0);
    sheet replayed = sheet_from_file("replay.csv");
    assert_same_rows(members, member, &replayed, replayed.rows - 1);
    sheet_free(&replayed);
}

void assert_same_in_scalar_work_items(const char *yaml, const char *column, const sheet *wanted)
{
    double *got = calloc(wanted->rows, sizeof *got);
    if (!got)
        FAIL("out of memory");
    tt_study *study = NULL;
    tt_options *options = options_from("backend=opencl");
    options->target.width = 1;
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    assert_ok(tt_options_collect(options, column, got, wanted->rows, &test_error));
    assert_ok(tt_run(study, options, NULL, &test_error));
    for (size_t row = 0; row < wanted->rows; row++)
        assert_same_bits(got[row], number(wanted, row, column));
    tt_options_free(options);
    tt_study_free(study);
    free(got);
}
