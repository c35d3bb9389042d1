/* A tool of the build. `print_tree FILE` prints a YAML file's tree as the items of a C array, so
 * that the core can read a built-in model without libyaml. cmake/Models.cmake defines NODE. */
#include "support/yaml.h"

/* The node and all below it. */
static size_t size_of(const tt_node *node)
{
    size_t size = 1;
    for (const tt_node *child = node->first; child; child = child->next)
        size += size_of(child);
    return size;
}

static void print_string(const char *text)
{
    putchar('"');
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        printf(*c < ' ' || *c > '~' || *c == '"' || *c == '\\' || *c == '?' ? "\\%03o" : "%c", *c);
    printf("\", ");
}

/* In preorder. Index 0 is the root, which is no node's child or sibling, and so stands for none. */
static void print_node(const tt_node *node, size_t index)
{
    printf("NODE(%d, ", (int)node->kind);
    print_string(node->key ? node->key : "");
    print_string(node->text);
    printf("%zu, %zu),\n", node->first ? index + 1 : 0, node->next ? index + size_of(node) : 0);
    index++;
    for (const tt_node *child = node->first; child; index += size_of(child), child = child->next)
        print_node(child, index);
}

int main(int count, char **words)
{
    tt_error error;
    tt_arena arena = {0};
    tt_node *root = NULL;
    const tt_status status = count == 2 ? tt_yaml_load(words[1], &arena, &root, &error)
                                        : tt_fail(&error, TT_INPUT_ERROR, "give a model file");
    if (status == TT_OK) {
        puts("/* Written by src/model/print_tree.c, from the model file of this name. */");
        print_node(root, 0);
    } else {
        fprintf(stderr, "%s: %s\n", words[0], error.message);
    }
    tt_arena_free(&arena);
    return status != TT_OK || fflush(stdout) != 0;
}
