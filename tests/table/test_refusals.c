/* Each fault in a file, a header or a row is named, with its place. */
#include "tables.h"

#include <sys/stat.h>

TEST(bad_headers)
{
    const refusal refusals[] = {
        {"m,thta_0 [deg]\n1,2\n",
         "t.csv:1:2: unknown column 'thta_0 [deg]'; did you mean 'theta_0'?"},
        {"Tops\n\nm;colour\n1;red\n", "t.csv:3:2: unknown column 'colour'"},
        {"Tops\nmass,tilt\n1,2\n", "t.csv:2:1: unknown column 'mass'"},
        {"Tops\nmass\n1\n2\n", "t.csv:2:1: unknown column 'mass'"},
        {"m,colour\n1,red\n", "list it under `ignore:`"},
        {"m,l,m\n1,2,3\n", "t.csv:1:3: m is given twice, by 'm' in column 1 and by 'm' here"},
        {"M,m [g]\n1,2\n", "by 'M' in column 1 and by 'm [g]' here; remove one, or list it"},
        {"id,m,ID\n1,2,3\n", "t.csv:1:3: id is given twice"},
        {"m,Ab\n1,2\n", "t.csv:1:2: the column 'Ab' could be 'AB' or"},
        {"label,operator\na,b\n", "t.csv:1:1: no column gives a value of toy"},
        {"0.5,2\n0.6,3\n", "t.csv:1:1: expected a header such as 'theta_0', not the number 0.5"},
        {"m,\"l\n1,2\n", "t.csv:1:2: this cell's opening quote is never closed"},
    };
    assert_each_refused(refusals, TT_COUNT(refusals));
}

TEST(members_and_values_are_never_taken_for_titles)
{
    const refusal refusals[] = {
        {"m,lenght\n1,2\nm,l\n3,4\n", "t.csv:1:2: unknown column 'lenght'"},
        {"mass,length\n1.5,2\nm;l\n3;4\n", "t.csv:1:1: unknown column 'mass'"},
        {"1,2\nm,l\n3,4\n", "t.csv:1:1: expected a header"},
        {"mass\n1\n2\nm\n3\n", "t.csv:1:1: unknown column 'mass'"},
        {"Tops\ng,9.81\nm,l\n3,4\n", "t.csv:2:2: expected a header"},
        {"l\nm\n3\n", "t.csv:2:1: 'm' under 'l' is not a number"},
    };
    assert_each_refused(refusals, TT_COUNT(refusals));
}

TEST(bad_rows)
{
    const refusal refusals[] = {
        {"m,l,g\n1,2,3\n\n1,,3\n", "t.csv:4:2: the cell under 'l' is empty"},
        {"m\tl\tg\r\n1\t2\t3\r\n\t2\t3\r\n", "t.csv:3:1: the cell under 'm' is empty"},
        {"notes,m\r\"a\rb\",1\rc,\r", "t.csv:4:2: the cell under 'm' is empty"},
        {"m,l,g\n1,2\n", "t.csv:2:3: this row has no cell under 'g'"},
        {"m,l\n0,5,2\n", "t.csv:2:3: this row has 3 cells, but the header ends at column 2, 'l'; a "
                         "cell with a comma in it needs quotes"},
        {"m,l,notes\n0,5,2,\n", "t.csv:2:4: this row has 4 cells"},
        {",m\n0,1\n", "t.csv:2:1: '0' is in a column with no header"},
        {"label,m\na,1\nTOTAL,1\n", "t.csv:3:1: 'TOTAL' looks like a row of totals"},
        {"m,notes\n1,\"a\n2,b\n", "t.csv:2:2: this cell's opening quote is never closed"},
        {"m,notes\n1,\"a\n2,\"b\"\n", "t.csv:2:2: this cell's opening quote is not closed at"},
    };
    assert_each_refused(refusals, TT_COUNT(refusals));
}

TEST(no_rows)
{
    const refusal refusals[] = {
        {"", "t.csv: the table is empty"},
        {"\xef\xbb\xbf\r\n \r\n", "t.csv: the table is empty"},
        {"sep=;\n;;\n", "t.csv: the table is empty"},
        {",,\n,,\n", "t.csv: the table is empty"},
        {"Tops\nm,l\n,\n", "t.csv:2:1: the table has no rows below this header"},
    };
    assert_each_refused(refusals, TT_COUNT(refusals));
}

TEST(not_a_file)
{
    assert_path_refused("gone.csv", "study.yaml:3:8: cannot open the table gone.csv: No such file");
    assert_path_refused(".", "study.yaml:3:8: the table . is a folder");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_path_refused("pipe", "study.yaml:3:8: the table pipe is a pipe or a device");
}

TEST(not_text)
{
    const refusal refusals[] = {
        {"PK\x03\x04\x14", "t.csv: this is a workbook (.xlsx, .ods)"},
        {"\xd0\xcf\x11\xe0\xa1", "t.csv: this is a workbook (.xls)"},
        {"\x89HDF\r\n\x1a\n", "t.csv:2: this is binary data, or text with a control code (0x1a)"},
        {"m,label\n1,\x81\n", "t.csv:2: this line is not valid WINDOWS-1252"},
        {"m,label\n1,\x81\n", "`table: {file: ..., encoding: "},
        {"\xef\xbb\xbfm,label\n1,a\n2,\xe9\n", "t.csv:3: this line is not valid UTF-8"},
        {"\xef\xbb\xbfm,label\n1,\xf4\x90\x80\x80\n", "t.csv:2: this line is not valid UTF-8"},
        {"\xff\xfem", "t.csv:1: this line is not valid"},
    };
    assert_each_refused(refusals, TT_COUNT(refusals));
    write_bytes("t.csv", "m,label\n1,a\0b\n", 14);
    assert_path_refused("t.csv", "t.csv:2: this is binary data");
}

static void write_long_file(const char *start, const char *piece)
{
    FILE *file = fopen("t.csv", "w");
    assert_non_null(file);
    fputs(start, file);
    for (int i = 0; i < 200000; i++)
        fputs(piece, file);
    assert_int_equal(fclose(file), 0);
}

TEST(one_row_cannot_swallow_the_file)
{
    write_long_file("m,notes\n1,\"open\n", "2,plain\n");
    assert_path_refused("t.csv", "t.csv:2:2: this cell's opening quote is not closed within 1 MiB");
    write_long_file("m,notes\n1,", "endless ");
    assert_path_refused("t.csv", "t.csv:2: this line is longer than 1 MiB");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(bad_headers),
        scratch_test(members_and_values_are_never_taken_for_titles),
        scratch_test(bad_rows),
        scratch_test(no_rows),
        scratch_test(not_a_file),
        scratch_test(not_text),
        scratch_test(one_row_cannot_swallow_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
