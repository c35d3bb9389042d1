/* A table. Every cell of one that is accepted must be readable, and its text UTF-8. */
#include "target.h"

#include "study/table.h"

#include <string.h>

static const tt_input inputs[] = {
    {.label = {"theta_0", "rad", ""}}, {.label = {"w", "rad/s", ""}}, {.label = {"m", "kg", ""}},
    {.label = {"M", "kg m^2", ""}},    {.label = {"k", "", ""}},      {.label = {"θ", "1", ""}},
};

static const char *const seeds[] = {
    "label,theta_0 [deg],w (rpm),operator\nslow,42,50,Ann\n\"a, \"\"b\"\"\nc\",10.5,1.2e3,Bo\n",
    "\ufeffIn 2024\r\nName;m [g];;\r\nx;1.234,5;;\r\n;;\r\ny;1.234;;\r\n",
    "M [g*cm^2];k\n\u22120,5;1,234\n",
    "# k [N/mm]\tθ [%]\tnotes\r1 234\tnan\tcafé\r1'000.5\t-inf\t\r",
    "theta_0 [\xb0],notes\n1,caf\xe9\n",
    "sep=|\nw [rad s^-1]|M [kg·m²]|id\n1,234,567|1,234|3\" top\n",
};

/* clang-format off */
const char *const fuzz_words[] = {
    ",", ";", "\t", "\"", "\r\n", "\n", "\xff\xfe", "\xfe\xff", "\ufeff", "\u00a0", "\u202f", "\u2212",
    "\u2019", "°", "sep=", "Total", "case", "theta_0", " [", "]", "/", "^-9", "km", "lb", "Hz", "min",
    ",000", ".000", "e308", "e-324", "infinity", NULL};
/* clang-format on */

static void sow_as_utf16(const char *ascii, fuzz_sow_fn *sow)
{
    tt_text wide = {0};
    for (; *ascii; ascii++)
        tt_text_add_bytes(&wide, (char[]){*ascii, 0}, 2);
    sow(wide.data, wide.length);
    tt_text_free(&wide);
}

void fuzz_seeds(fuzz_sow_fn *sow)
{
    for (size_t i = 0; i < TT_COUNT(seeds); i++)
        sow(seeds[i], strlen(seeds[i]));
    sow_as_utf16(seeds[0], sow);
}

static void check_cells(const tt_table *table)
{
    const tt_table_shape *shape = tt_table_shape_of(table);
    REQUIRE(shape->rows > 0 && shape->column_count > 0 && shape->column_count <= TT_COUNT(inputs));
    tt_error error;
    tt_text text = {0};
    for (uint64_t row = 0; row < shape->rows; row++) {
        double numbers[TT_COUNT(inputs)];
        fuzz_must(tt_table_numbers(table, row, 1, numbers, &error), &error);
        for (size_t column = 0; column < shape->text_count; column++) {
            text.length = 0;
            fuzz_must(tt_table_text(table, row, column, &text, &error), &error);
            REQUIRE(strlen(text.data) == text.length && fuzz_is_utf8(text.data));
        }
    }
    tt_text_free(&text);
}

bool fuzz_one(const char *bytes, size_t count)
{
    static const tt_model model = {
        .name = "toy", .inputs = inputs, .input_count = TT_COUNT(inputs)};
    static const char *const ignored[] = {"operator", "cost [EUR]"};
    const tt_table_request request = {
        "t.csv", {0}, &model, ignored, .ignored_count = TT_COUNT(ignored)};
    fuzz_write(request.path, bytes, count);
    tt_table *table = NULL;
    tt_error error;
    if (!fuzz_accepted(tt_table_read(&request, &table, &error), &error))
        return false;
    check_cells(table);
    tt_table_free(table);
    return true;
}
