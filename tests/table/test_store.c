/* Access to cells: in tables too large to stay in memory, and in the caller's arrays. */
#include "tables.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ROWS = 30000
};

/* Row i holds i + 1/2, -i, "run i" and nothing. */
static void write_large_table(void)
{
    FILE *file = fopen("t.csv", "w");
    assert_non_null(file);
    fputs("m,label,l,notes\n", file);
    for (int i = 0; i < ROWS; i++)
        fprintf(file, "%d.5,run %d,%d,\n", i, i, -i);
    assert_int_equal(fclose(file), 0);
}

static bool holds_row(const tt_table *table, int row)
{
    char label[32];
    snprintf(label, sizeof label, "run %d", row);
    double numbers[2];
    tt_text text = {0};
    const bool right = tt_table_numbers(table, (uint64_t)row, 1, numbers, NULL) == TT_OK &&
                       tt_table_text(table, (uint64_t)row, 0, &text, NULL) == TT_OK &&
                       tt_table_text(table, (uint64_t)row, 1, &text, NULL) == TT_OK &&
                       numbers[0] == row + 0.5 && numbers[1] == -row &&
                       strcmp(text.data, label) == 0;
    tt_text_free(&text);
    return right;
}

TEST(a_large_table_is_open_to_threads_and_leaves_no_file)
{
    write_large_table();
    assert_int_equal(mkdir("spool", 0700), 0);
    setenv("TMPDIR", "spool", 1);
    tt_table *table = NULL;
    assert_ok(read_path("t.csv", &table));
    assert_int_equal(rmdir("spool"), 0);
    assert_int_equal(unlink("t.csv"), 0);
    assert_int_equal(tt_table_shape_of(table)->rows, ROWS);

    int wrong = 0;
#pragma omp parallel for num_threads(2) reduction(+ : wrong)
    for (int row = ROWS - 1; row >= 0; row--)
        wrong += !holds_row(table, row);
    assert_int_equal(wrong, 0);

    double last[4];
    assert_ok(tt_table_numbers(table, ROWS - 2, 2, last, &test_error));
    assert_memory_equal(last, ((double[]){29998.5, -29998, 29999.5, -29999}), sizeof last);
    assert_fails(tt_table_numbers(table, ROWS - 1, 2, last, &test_error), TT_INPUT_ERROR,
                 "the table has only 30000 rows");
    tt_table_free(table);
}

TEST(a_long_cell_comes_back_whole)
{
    char text[5000] = "m,notes\n1,";
    const size_t start = strlen(text);
    for (size_t i = start; i < sizeof text - 1; i++)
        text[i] = (char)('a' + i % 23);
    tt_table *table = table_of(text);
    assert_text_at(table, 0, 0, text + start);
    tt_table_free(table);
}

TEST(only_a_large_table_needs_the_temporary_folder)
{
    setenv("TMPDIR", "gone", 1);
    tt_table_free(table_of("m\n1\n"));
    write_large_table();
    tt_table *table = NULL;
    assert_fails(read_path("t.csv", &table), TT_SYSTEM_ERROR,
                 "cannot keep the table in a temporary file in gone: No such file");
}

TEST(a_full_temporary_disk_is_the_machines_fault)
{
    write_large_table();
    setenv("TMPDIR", ".", 1);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    /* All but the last byte of the numbers fit. */
    const struct rlimit small = {2 * sizeof(double) * ROWS - 1, usual.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &small), 0);
    tt_table *table = NULL;
    const tt_status status = read_path("t.csv", &table);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_fails(status, TT_SYSTEM_ERROR, "set TMPDIR to a folder with room");
}

TEST(arrays_read_as_rows)
{
    const double masses[] = {1, 2, 3};
    const double lengths[] = {4, 5, 6};
    size_t inputs[] = {MASS, LENGTH};
    const double *arrays[] = {masses, lengths};
    const tt_table_shape shape = {.rows = 3, .column_count = 2, .inputs = inputs};
    tt_table *table = NULL;
    assert_ok(tt_table_wrap(&shape, arrays, &table, &test_error));
    char words[] = "mine";
    assert_ok(tt_table_add_text(table, "label", words, &test_error));
    assert_ok(tt_table_add_text(table, words, "", &test_error));
    memset(inputs, 0, sizeof inputs);
    memset(arrays, 0, sizeof arrays);
    memset(words, 0, sizeof words);

    double numbers[4];
    assert_ok(tt_table_numbers(table, 1, 2, numbers, &test_error));
    assert_memory_equal(numbers, ((double[]){2, 5, 3, 6}), sizeof numbers);
    assert_same_bits(number_at(table, 0, LENGTH), 4);
    assert_int_equal(tt_table_shape_of(table)->text_count, 2);
    assert_string_equal(tt_table_shape_of(table)->text_names[1], "mine");
    assert_text_at(table, 2, 0, "mine");
    assert_text_at(table, 0, 1, "");
    tt_table_free(table);
}

TEST(a_bare_shape_has_no_cells)
{
    const tt_table_shape shape = {.rows = 7, .column_count = 1, .inputs = (size_t[]){MASS}};
    tt_table *table = NULL;
    assert_ok(tt_table_wrap(&shape, NULL, &table, &test_error));
    assert_int_equal(tt_table_shape_of(table)->rows, 7);
    double number = 0;
    assert_fails(tt_table_numbers(table, 0, 1, &number, &test_error), TT_INPUT_ERROR,
                 "only the table's shape is known");
    tt_table_free(table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_large_table_is_open_to_threads_and_leaves_no_file),
        scratch_test(a_long_cell_comes_back_whole),
        scratch_test(only_a_large_table_needs_the_temporary_folder),
        scratch_test(a_full_temporary_disk_is_the_machines_fault),
        cmocka_unit_test(arrays_read_as_rows),
        cmocka_unit_test(a_bare_shape_has_no_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
