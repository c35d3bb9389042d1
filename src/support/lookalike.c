#include "support/lookalike.h"

#include "support/error.h"

#include <string.h>

#define SPACE(name) " ", name "; write a plain space"
#define INVISIBLE(name) "", "an invisible " name "; delete it"
#define DASH(name) "-", name "; write -"
#define SYMBOL(name, plain) plain, name "; write " plain

static const tt_lookalike lookalikes[] = {
    {"\u00a0", SPACE("a no-break space")},
    {"\u2002", SPACE("a wide space (U+2002)")},
    {"\u2003", SPACE("a wide space (U+2003)")},
    {"\u2007", SPACE("a figure space (U+2007)")},
    {"\u2009", SPACE("a thin space (U+2009)")},
    {"\u200a", SPACE("a thin space (U+200A)")},
    {"\u202f", SPACE("a narrow no-break space")},
    {"\u3000", SPACE("a full-width space")},
    {"\u00ad", INVISIBLE("hyphen (U+00AD)")},
    {"\u200b", INVISIBLE("space (U+200B)")},
    {"\u200e", INVISIBLE("mark (U+200E)")},
    {"\u200f", INVISIBLE("mark (U+200F)")},
    {"\u2060", INVISIBLE("mark (U+2060)")},
    {"\ufeff", INVISIBLE("byte-order mark")},
    {"\u2010", DASH("a typeset hyphen")},
    {"\u2011", DASH("a no-break hyphen")},
    {"\u2013", DASH("an en dash")},
    {"\u2014", DASH("an em dash")},
    {"\u2212", DASH("a typeset minus")},
    {"\u00b4", SYMBOL("an accent", "'")},
    {"\u2018", SYMBOL("a curly quote", "'")},
    {"\u2019", SYMBOL("a curly quote", "'")},
    {"\u2032", SYMBOL("a prime sign", "'")},
    {"\u201c", SYMBOL("a curly quote", "\"")},
    {"\u201d", SYMBOL("a curly quote", "\"")},
    {"\u201e", SYMBOL("a curly quote", "\"")},
    {"\uff08", SYMBOL("a full-width bracket", "(")},
    {"\uff09", SYMBOL("a full-width bracket", ")")},
    {"\uff0c", SYMBOL("a full-width comma", ",")},
    {"\uff1a", SYMBOL("a full-width colon", ":")},
    {"\u00b0", SYMBOL("a degree sign that follows no number", "deg")},
    {"\u00ba", SYMBOL("an ordinal sign", "deg")},
    {"\u00b7", SYMBOL("a multiplication dot", "*")},
    {"\u22c5", SYMBOL("a multiplication dot", "*")},
    {"\u00d7", SYMBOL("a multiplication sign", "*")},
    {"\u2217", SYMBOL("a typeset asterisk", "*")},
    {"\u00f7", SYMBOL("a division sign", "/")},
    {"\u221a", SYMBOL("a root sign", "sqrt(x)")},
    {"\u2260", SYMBOL("a typeset comparison", "!=")},
    {"\u2264", SYMBOL("a typeset comparison", "<=")},
    {"\u2265", SYMBOL("a typeset comparison", ">=")},
};

const tt_lookalike *tt_lookalike_at(const char *text)
{
    for (size_t i = 0; (unsigned char)*text >= 0xc0 && i < TT_COUNT(lookalikes); i++) {
        const char *spelling = lookalikes[i].spelling;
        if (*text == *spelling && strncmp(text, spelling, strlen(spelling)) == 0)
            return &lookalikes[i];
    }
    return NULL;
}

const tt_lookalike *tt_lookalike_in(const char *text)
{
    while (*text && !tt_lookalike_at(text))
        text++;
    return tt_lookalike_at(text);
}
