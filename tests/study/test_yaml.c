#include "studies.h"
#include "support/yaml.h"

#include <stdlib.h>
#include <string.h>

static tt_status parse(const char *bytes, size_t length, tt_arena *arena, tt_node **root)
{
    const tt_yaml_source source = {.name = "f", .bytes = bytes, .length = length};
    return tt_yaml_parse(&source, arena, root, &test_error);
}

static tt_status try_bytes(const char *bytes, size_t length)
{
    tt_arena arena = {0};
    tt_node *root = NULL;
    const tt_status status = parse(bytes, length, &arena, &root);
    tt_arena_free(&arena);
    return status;
}

static void check_small_tree(const char *bytes, size_t length)
{
    tt_arena arena = {0};
    tt_node *root = NULL;
    assert_ok(parse(bytes, length, &arena, &root));
    assert_int_equal(tt_node_count(root), 3);
    assert_int_equal(tt_node_find(root, "a")->key_place.column, 1);
    assert_int_equal(tt_node_find(root, "c")->kind, TT_NODE_EMPTY);
    assert_null(tt_node_find(root, "d"));
    const tt_node *quoted = tt_node_find(root, "b")->first->next;
    assert_string_equal(quoted->text, "null");
    assert_int_equal(quoted->kind, TT_NODE_TEXT);
    assert_int_equal(quoted->place.line, 2);
    assert_int_equal(quoted->place.column, 9);
    tt_arena_free(&arena);
}

TEST(every_encoding_gives_the_same_tree_and_places)
{
    const char plain[] = "a: 1\nb: [x, 'null']\nc:";
    const char windows[] = "\xef\xbb\xbf"
                           "a: 1\r\nb: [x, 'null']\r\nc:\r\n";
    check_small_tree(plain, strlen(plain));
    check_small_tree(windows, strlen(windows));
    for (size_t big = 0; big < 2; big++) {
        char wide[2 * sizeof plain] = {0};
        wide[big] = '\xff';
        wide[1 - big] = '\xfe';
        for (size_t i = 0; plain[i]; i++)
            wide[2 + 2 * i + big] = plain[i];
        check_small_tree(wide, sizeof wide);
    }
}

TEST(faults_name_their_cause_and_place)
{
    const refusal refusals[] = {
        {"values:\n\tm: 1\n", "study:2:1: a tab cannot indent"},
        {"values:\n  m: 1\n\tg: 1\n", "study:3:1: a tab cannot indent"},
        {"a: 1\nb: 2\na: 3\n", "study:3:1: the key 'a' is repeated"},
        {"a: {x: 1, 'x': 2}\n", "the key 'x' is repeated"},
        {"a: &n 1\nb: *n\n", "study:2:4: YAML aliases"},
        {"a: !!binary AA\n", "YAML tags"},
        {"a: 1\n---\nb: 2\n", "study:2:1: a second YAML document"},
        {"a: \"x\\0y\"\n", "NUL"},
        {"a: 1\n# 42\xb0\n", "study:2: this is not UTF-8"},
        {"a: \x01\n", "U+0001"},
        {"a: [1, 2\nb: 3\n", "study:1:4: this '[' is not closed"},
        {"a: {x: 1\nb: 3\n", "study:1:4: this '{' is not closed"},
        {"a: 'x\nb: 3\n", "study:1:4: this quote is not closed"},
        {"a: 1\nb:2\nc: 3\n", "study:2:1: expected 'key: value', with a space"},
        {"a: 1\n  b: 2\n", "check the indentation"},
        {"a:\n    b: 1\n  c: 2\n", "study:3:3: expected a key; check the indentation"},
        {"a: \"C:\\Users\"\n", "use single quotes"},
        {"a: [0, atan2(1, 2)]\n", "study:1:8: inside [] or {} an expression with a comma needs"},
        {"a: {from: min(1, 2), to: max(3, 2)}\n", "study:1:11: inside [] or {}"},
        {"a:\xc2\xa0x\nb: 2\n", "study:1:3: a no-break space"},
        {"values:\n\xc2\xa0m: 2\n", "study:2:1: a no-break space"},
        {"```yaml\na: 1\n", "study:1:1: '`' belongs to Markdown"},
        {"@a: 1\n", "study:1:1: a key or a value cannot start with this character"},
        {"[a]: 1\n", "a key must be a name"},
    };
    check_refusals(refusals, TT_COUNT(refusals));
    assert_fails(try_bytes("a: 1\n\0", 6), TT_INPUT_ERROR, "f:2: a NUL byte");
}

TEST(limits_are_exact)
{
    char *bytes = test_malloc(TT_YAML_MOST_BYTES + 1);
    memset(bytes, '[', TT_YAML_MOST_BYTES);
    assert_fails(try_bytes(bytes, TT_YAML_MOST_BYTES), TT_INPUT_ERROR, "f:1:33: nesting");
    memset(bytes + 32, ']', 32);
    assert_ok(try_bytes(bytes, 64));
    memset(bytes, '#', TT_YAML_MOST_BYTES + 1);
    assert_ok(try_bytes(bytes, TT_YAML_MOST_BYTES));
    assert_fails(try_bytes(bytes, TT_YAML_MOST_BYTES + 1), TT_INPUT_ERROR, "limit of 1 MiB");
    test_free(bytes);
}

TEST(files_that_hold_no_study)
{
    tt_study *study = NULL;
    write_file("empty.yaml", "# nothing\n");
    assert_fails(tt_study_load("empty.yaml", &study, &test_error), TT_INPUT_ERROR,
                 "empty.yaml: the study is empty");
    assert_fails(tt_study_load("none.yaml", &study, &test_error), TT_INPUT_ERROR,
                 "none.yaml: cannot be read: No such file");
    assert_fails(tt_study_load(".", &study, &test_error), TT_INPUT_ERROR, "is a folder");
    assert_fails(tt_study_load("/dev/zero", &study, &test_error), TT_INPUT_ERROR, "1 MiB");
    assert_null(study);
}

TEST(quoted_text_reads_back)
{
    const char *text =
        "a\"b\\n: #'\n\t\x01\x7f \xc2\x85 θ \xe2\x80\xa8 \xef\xbb\xbf\xef\xbf\xbf 𝜃 ";
    tt_text yaml = {0};
    tt_arena arena = {0};
    tt_node *root = NULL;
    tt_yaml_quote(&yaml, text);
    assert_ok(parse(yaml.data, yaml.length, &arena, &root));
    assert_string_equal(root->text, text);
    tt_arena_free(&arena);
    tt_text_free(&yaml);
}

/* Checkpoints hold a hash of this text. */
TEST(quoted_text_is_one_line_with_its_letters_unescaped)
{
    tt_text text = {0};
    tt_text yaml = {0};
    for (int i = 0; i < 100; i++)
        tt_text_add(&text, " θ'^2 \u2212 é\u00a0/ #: ");
    tt_yaml_quote(&yaml, text.data);
    assert_int_equal(yaml.length, text.length + 2);
    assert_memory_equal(yaml.data + 1, text.data, text.length);
    yaml.length = 0;
    tt_yaml_quote(&yaml, "a\"b\\");
    assert_string_equal(yaml.data, "\"a\\\"b\\\\\"");
    tt_text_free(&yaml);
    tt_text_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_same_tree_and_places),
        cmocka_unit_test(faults_name_their_cause_and_place),
        cmocka_unit_test(limits_are_exact),
        scratch_test(files_that_hold_no_study),
        cmocka_unit_test(quoted_text_reads_back),
        cmocka_unit_test(quoted_text_is_one_line_with_its_letters_unescaped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
