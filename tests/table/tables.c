#include "tables.h"

static const tt_input inputs[INPUTS] = {
    [THETA_0] = {.label = {"theta_0", "rad", ""}},
    [PSI_DOT_0] = {.label = {"psi_dot_0", "rad/s", ""}},
    [MASS] = {.label = {"m", "kg", ""}},
    [LENGTH] = {.label = {"l", "m", ""}},
    [INERTIA] = {.label = {"I1", "kg m^2", ""}},
    [GRAVITY] = {.label = {"g", "m/s^2", ""}},
    [RATIO] = {.label = {"ratio", "1", ""}},
    [LOWER_AB] = {.label = {"ab", "", ""}},
    [UPPER_AB] = {.label = {"AB", "", ""}},
};

tt_table_request request_for(const char *path)
{
    static const tt_model model = {.name = "toy", .inputs = inputs, .input_count = INPUTS};
    static const char *const ignored[] = {"operator", "L", "cost [EUR]"};
    return (tt_table_request){
        path, {"study.yaml", 3, 8}, &model, ignored, .ignored_count = TT_COUNT(ignored)};
}

tt_status read_path(const char *path, tt_table **table)
{
    const tt_table_request request = request_for(path);
    return tt_table_read(&request, table, &test_error);
}

tt_status read_as(tt_table_format format, const char *text, tt_table **table)
{
    write_file("t.csv", text);
    tt_table_request request = request_for("t.csv");
    request.format = format;
    return tt_table_read(&request, table, &test_error);
}

tt_table *table_of(const char *text)
{
    write_file("t.csv", text);
    tt_table *table = NULL;
    if (read_path("t.csv", &table) != TT_OK)
        FAIL("%s, in:\n%s", test_error.message, text);
    return table;
}

double number_at(const tt_table *table, uint64_t row, size_t input)
{
    const tt_table_shape *shape = tt_table_shape_of(table);
    double numbers[INPUTS];
    assert_ok(tt_table_numbers(table, row, 1, numbers, &test_error));
    for (size_t i = 0; i < shape->column_count; i++)
        if (shape->inputs[i] == input)
            return numbers[i];
    FAIL("no column gives %s", inputs[input].label.name);
}

void assert_text_at(const tt_table *table, uint64_t row, size_t text_column, const char *wanted)
{
    tt_text text = {0};
    assert_ok(tt_table_text(table, row, text_column, &text, &test_error));
    assert_string_equal(text.data, wanted);
    tt_text_free(&text);
}

void assert_path_refused(const char *path, const char *words)
{
    tt_table *table = NULL;
    const tt_status status = read_path(path, &table);
    if (status != TT_INPUT_ERROR)
        FAIL("status %d, where an input error should say: %s", status, words);
    assert_contains(test_error.message, words);
    assert_null(table);
}

void assert_each_refused(const refusal *refusals, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        write_file("t.csv", refusals[i].text);
        assert_path_refused("t.csv", refusals[i].words);
    }
}
