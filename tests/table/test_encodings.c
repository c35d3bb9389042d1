/* A label saved in some encoding reads back as that label. */
#include "tables.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

/* Writes t.csv: some rows of ASCII, and then some with the label. */
static void save(const char *encoding, int plain_rows, const char *label, int rows)
{
    tt_text text = {0};
    tt_text_add(&text, "m;label");
    for (int i = 0; i < plain_rows + rows; i++)
        tt_text_add(&text, "\r\n%d;%s", i, i < plain_rows ? "plain" : label);
    size_t room = 4 * text.length + 4;
    char *bytes = test_malloc(room);
    char *in = text.data;
    char *end = bytes;
    iconv_t encoder = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(encoder, &in, &text.length, &end, &room), 0);
    iconv_close(encoder);
    write_bytes("t.csv", bytes, (size_t)(end - bytes));
    test_free(bytes);
    tt_text_free(&text);
}

/* `warning` is NULL if there must be none. */
static void check(const char *given, const char *label, const char *warning)
{
    tt_table_request request = request_for("t.csv");
    request.format.encoding = given;
    tt_table *table = NULL;
    assert_ok(tt_table_read(&request, &table, &test_error));
    const uint64_t last = tt_table_shape_of(table)->rows - 1;
    assert_same_bits(number_at(table, last, MASS), (double)last);
    assert_text_at(table, last, 0, label);
    assert_int_equal(tt_table_warning(table) != NULL, warning != NULL);
    if (warning)
        assert_contains(tt_table_warning(table), warning);
    tt_table_free(table);
}

/* uchardet alone misnames many of these, in both encodings. */
TEST(short_western_files)
{
    const char *const labels[] = {"Zoë",    "café", "Müller", "größer", "señor", "São",  "Åsa",
                                  "élevé",  "très", "naïve",  "Ærø",    "5€",    "10µm", "±5%",
                                  "“best”", "a–b",  "m²",     "Þór",    "œuvre", "ÄÖÜ",  "…………"};
    for (size_t i = 0; i < TT_COUNT(labels); i++) {
        for (int rows = 1; rows <= 9; rows *= 3) {
            save("UTF-8", 0, labels[i], rows);
            check(NULL, labels[i], NULL);
            save("WINDOWS-1252", 0, labels[i], rows);
            check(NULL, labels[i], "t.csv: this is not UTF-8, and was read as WINDOWS-1252");
        }
    }
}

TEST(other_scripts_are_detected)
{
    const char *const cases[][2] = {{"WINDOWS-1251", "медленный волчок"},
                                    {"ISO-8859-7", "αργή σβούρα"},
                                    {"SHIFT_JIS", "ゆっくり回るこまの実験"},
                                    {"GB18030", "这是一个很慢的陀螺"}};
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        save(cases[i][0], 0, cases[i][1], 5);
        check(NULL, cases[i][1], cases[i][0]);
    }
}

TEST(the_study_may_name_the_encoding)
{
    /* The last two have a shift state, and a letter that waits for an accent. */
    const char *const cases[][2] = {{"windows-1250", "ciężki"}, {"koi8-r", "да"},
                                    {"macintosh", "Zoë"},       {"utf-32be", "θ"},
                                    {"iso-2022-jp", "こま"},    {"windows-1258", "ba"}};
    for (size_t i = 0; i < TT_COUNT(cases); i++) {
        save(cases[i][0], 0, cases[i][1], 1);
        check(cases[i][0], cases[i][1], NULL);
    }
    tt_table *table = NULL;
    assert_fails(read_as((tt_table_format){.encoding = "utf-8"}, "m,label\n1,a\n2,\xe9\n", &table),
                 TT_INPUT_ERROR, "t.csv:3: this line is not valid utf-8");
}

TEST(long_files)
{
    save("WINDOWS-1252", 20000, "Zoë", 1);
    check(NULL, "Zoë", "WINDOWS-1252");
    const char *const unicode[] = {"UTF-8", "UTF-16", "UTF-16BE", "UTF-32"};
    for (size_t i = 0; i < TT_COUNT(unicode); i++) {
        save(unicode[i], 9000, "𝜃€𝜃€𝜃", 9000);
        check(NULL, "𝜃€𝜃€𝜃", NULL);
    }
}

TEST(a_guess_that_touches_no_text_needs_no_warning)
{
    tt_table *table = table_of("theta_0 [\xb0]\n42\n");
    assert_null(tt_table_warning(table));
    tt_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(short_western_files),
        scratch_test(other_scripts_are_detected),
        scratch_test(the_study_may_name_the_encoding),
        scratch_test(long_files),
        scratch_test(a_guess_that_touches_no_text_needs_no_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
