/* Seeded tables, saved in seeded forms, read back as the cells that were saved. */
#include "support/number.h"
#include "tables.h"

#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TABLES = 400,
    MOST_ROWS = 6
};

typedef struct row {
    double mass, length;
    const char *label;
} row;

typedef struct form {
    const char *separator, *line_end, *minus, *padding, *encoding;
    char mark;
    bool quotes_all;
} form;

static double any_number(uint64_t *dice)
{
    const double digits = (double)roll(dice, 2000001) - 1e6;
    const uint64_t bits = roll(dice, 0);
    double any = 0;
    memcpy(&any, &bits, sizeof any);
    const double choices[] = {digits, digits / 1000, digits / 7, isfinite(any) ? any : 0};
    return choices[roll(dice, TT_COUNT(choices))];
}

static form any_form(uint64_t *dice)
{
    return (form){.separator = (const char *[]){",", ";", "\t"}[roll(dice, 3)],
                  .line_end = (const char *[]){"\n", "\r\n", "\r"}[roll(dice, 3)],
                  .minus = (const char *[]){"-", "\u2212"}[roll(dice, 2)],
                  .padding = (const char *[]){"", " ", "\u00a0"}[roll(dice, 3)],
                  .encoding = (const char *[]){"UTF-8", "UTF-16LE", "UTF-16BE"}[roll(dice, 3)],
                  .mark = ".,"[roll(dice, 2)],
                  .quotes_all = roll(dice, 2)};
}

static void add_cell(tt_text *file, const form *f, const char *cell, const char *after)
{
    const char *quote =
        f->quotes_all || strpbrk(cell, "\"\n") || strstr(cell, f->separator) ? "\"" : "";
    tt_text_add(file, "%s%s", quote, f->padding);
    for (; *cell; cell++)
        tt_text_add(file, "%s%c", *cell == '"' ? "\"" : "", *cell);
    tt_text_add(file, "%s%s%s", f->padding, quote, after);
}

static void add_number(tt_text *file, const form *f, double number, const char *after)
{
    tt_digits digits = tt_number_text(fabs(number));
    char *point = strchr(digits.text, '.');
    if (point)
        *point = f->mark;
    char cell[64];
    snprintf(cell, sizeof cell, "%s%s", signbit(number) ? f->minus : "", digits.text);
    add_cell(file, f, cell, after);
}

static void save(const tt_text *file, const char *encoding)
{
    char encoded[4096];
    char *in = file->data;
    char *out = encoded;
    size_t left = file->length;
    size_t room = sizeof encoded;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    remove("t.csv");
    write_bytes("t.csv", encoded, sizeof encoded - room);
}

static void write_table(const row *rows, size_t count, uint64_t *dice)
{
    const form f = any_form(dice);
    tt_text file = {0};
    tt_text_add(&file, "%s", roll(dice, 2) ? "\ufeff" : "");
    if (roll(dice, 2))
        tt_text_add(&file, "Tops of 2024, by size; draft%s", f.line_end);
    add_cell(&file, &f, roll(dice, 2) ? "m" : "M [kg]", f.separator);
    add_cell(&file, &f, "Label", f.separator);
    add_cell(&file, &f, "l", f.line_end);
    for (size_t i = 0; i < count; i++) {
        tt_text_add(&file, "%s", roll(dice, 4) ? "" : f.line_end);
        add_number(&file, &f, rows[i].mass, f.separator);
        add_cell(&file, &f, rows[i].label, f.separator);
        add_number(&file, &f, rows[i].length, i + 1 < count || roll(dice, 2) ? f.line_end : "");
    }
    save(&file, f.encoding);
    tt_text_free(&file);
}

TEST(every_form_gives_the_same_cells)
{
    static const char *const labels[] = {"",      "a b", "1,5",    "x;y", "x\ty", "3\" top",
                                         "\"q\"", "θ 𝜃", "a\nm,l", "=1",  "m",    "total"};
    uint64_t dice = 1;
    for (int round = 0; round < TABLES; round++) {
        row rows[MOST_ROWS];
        const size_t count = 1 + roll(&dice, MOST_ROWS);
        for (size_t i = 0; i < count; i++) {
            rows[i].mass = any_number(&dice);
            rows[i].length = any_number(&dice);
            rows[i].label = labels[roll(&dice, TT_COUNT(labels))];
        }
        rows[roll(&dice, count)].length = 0.5; /* which settles the decimal mark */
        write_table(rows, count, &dice);

        tt_table *table = NULL;
        assert_ok(read_path("t.csv", &table));
        assert_int_equal(tt_table_shape_of(table)->rows, count);
        for (size_t i = 0; i < count; i++) {
            assert_same_bits(number_at(table, i, MASS), rows[i].mass);
            assert_same_bits(number_at(table, i, LENGTH), rows[i].length);
            assert_text_at(table, i, 0, rows[i].label);
        }
        tt_table_free(table);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scratch_test(every_form_gives_the_same_cells)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
