/* Writing text so that YAML reads it back. */
#include "support/yaml.h"

#include <string.h>

static unsigned decode(const char *bytes, size_t count)
{
    unsigned code = (unsigned char)bytes[0] & (count == 1 ? 0xffU : 0x7fU >> count);
    for (size_t i = 1; i < count; i++)
        code = code << 6 | ((unsigned char)bytes[i] & 0x3fU);
    return code;
}

/* Controls, line breaks, the byte-order mark and non-characters. */
static bool needs_escape(unsigned code)
{
    return code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029 ||
           code == 0xfeff || code == 0xfffe || code == 0xffff;
}

/* This text is hashed into each checkpoint's fingerprint, so it must never change. That rules out
 * libyaml's emitter, which escapes every character beyond U+FFFF. */
void tt_yaml_quote(tt_text *yaml, const char *text)
{
    tt_text_add_bytes(yaml, "\"", 1);
    while (*text) {
        size_t count = 1;
        while (count < 4 && tt_continues_character(text[count]))
            count++;
        const unsigned code = decode(text, count);
        if (needs_escape(code))
            tt_text_add(yaml, "\\u%04X", code);
        else if (code == '"' || code == '\\')
            tt_text_add(yaml, "\\%c", *text);
        else
            tt_text_add_bytes(yaml, text, count);
        text += count;
    }
    tt_text_add_bytes(yaml, "\"", 1);
}

void tt_yaml_add_key(tt_text *yaml, const char *key)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    if (key[strspn(key, plain)] == '\0' && !tt_yaml_is_null(key))
        tt_text_add(yaml, "%s", key);
    else
        tt_yaml_quote(yaml, key);
}

void tt_yaml_add_line(const char *start, const tt_node *node, tt_text *yaml)
{
    if (!node)
        return;
    tt_text line = {0};
    tt_text_add_line(&line, node->expression);
    yaml->failed |= line.failed;
    tt_text_add(yaml, "%s ", start);
    tt_yaml_quote(yaml, line.data ? line.data : " ");
    tt_text_free(&line);
    tt_text_add(yaml, "\n");
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than YAML is read
void tt_yaml_add_tree(int indent, const tt_node *node, tt_text *yaml)
{
    if (!tt_is_given(node))
        return;
    tt_text_add(yaml, "%*s", indent, "");
    if (node->key)
        tt_yaml_add_key(yaml, node->key);
    if (node->kind == TT_NODE_TEXT) {
        tt_yaml_add_line(node->key ? ":" : "-", node, yaml);
        return;
    }
    tt_text_add(yaml, ":%s\n", node->first ? "" : node->kind == TT_NODE_LIST ? " []" : " {}");
    for (const tt_node *child = node->first; child; child = child->next)
        tt_yaml_add_tree(indent + 2, child, yaml);
}
