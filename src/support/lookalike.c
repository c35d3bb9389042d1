#include "support/lookalike.h"

#include "support/error.h"

#include <string.h>

static const tt_lookalike lookalikes[] = {
    {"\u00a0", TT_LIKE_SPACE, "a no-break space; use a plain one"},
    {"\u2002", TT_LIKE_SPACE, "a wide space (U+2002); use a plain one"},
    {"\u2003", TT_LIKE_SPACE, "a wide space (U+2003); use a plain one"},
    {"\u2007", TT_LIKE_SPACE, "a figure space (U+2007); use a plain one"},
    {"\u2009", TT_LIKE_SPACE, "a thin space (U+2009); use a plain one"},
    {"\u200a", TT_LIKE_SPACE, "a thin space (U+200A); use a plain one"},
    {"\u202f", TT_LIKE_SPACE, "a narrow no-break space; use a plain one"},
    {"\u3000", TT_LIKE_SPACE, "a full-width space; use a plain one"},
    {"\u00ad", TT_LIKE_NOTHING, "an invisible hyphen (U+00AD); delete it"},
    {"\u200b", TT_LIKE_NOTHING, "an invisible space (U+200B); delete it"},
    {"\u200e", TT_LIKE_NOTHING, "an invisible mark (U+200E); delete it"},
    {"\u200f", TT_LIKE_NOTHING, "an invisible mark (U+200F); delete it"},
    {"\u2060", TT_LIKE_NOTHING, "an invisible mark (U+2060); delete it"},
    {"\ufeff", TT_LIKE_NOTHING, "an invisible byte-order mark; delete it"},
    {"\u00b4", TT_LIKE_QUOTE, "an accent; write a straight '"},
    {"\u2018", TT_LIKE_QUOTE, "a curly quote; write a straight '"},
    {"\u2019", TT_LIKE_QUOTE, "a curly quote; write a straight '"},
    {"\u2032", TT_LIKE_QUOTE, "a prime sign; write a straight '"},
    {"\u201c", TT_LIKE_QUOTE, "a curly quote; write a straight \""},
    {"\u201d", TT_LIKE_QUOTE, "a curly quote; write a straight \""},
    {"\u201e", TT_LIKE_QUOTE, "a curly quote; write a straight \""},
    {"\uff08", TT_LIKE_PUNCTUATION, "a full-width bracket; write ("},
    {"\uff09", TT_LIKE_PUNCTUATION, "a full-width bracket; write )"},
    {"\uff0c", TT_LIKE_PUNCTUATION, "a full-width comma; write a plain one"},
    {"\uff1a", TT_LIKE_PUNCTUATION, "a full-width colon; write a plain one"},
    {"\u2010", TT_LIKE_DASH, "a typeset hyphen; write -"},
    {"\u2011", TT_LIKE_DASH, "a no-break hyphen; write -"},
    {"\u2013", TT_LIKE_DASH, "an en dash; write -"},
    {"\u2014", TT_LIKE_DASH, "an em dash; write -"},
    {"\u2212", TT_LIKE_DASH, "a typeset minus; write -"},
    {"\u00b0", TT_LIKE_OPERATOR, "a degree sign, which must follow a number"},
    {"\u00ba", TT_LIKE_OPERATOR, "an ordinal sign; write deg"},
    {"\u00b7", TT_LIKE_OPERATOR, "a multiplication dot; write *"},
    {"\u22c5", TT_LIKE_OPERATOR, "a multiplication dot; write *"},
    {"\u00d7", TT_LIKE_OPERATOR, "a multiplication sign; write *"},
    {"\u2217", TT_LIKE_OPERATOR, "a typeset asterisk; write *"},
    {"\u00f7", TT_LIKE_OPERATOR, "a division sign; write /"},
    {"\u221a", TT_LIKE_OPERATOR, "a root sign; write sqrt(x)"},
    {"\u2260", TT_LIKE_OPERATOR, "a typeset comparison; write !="},
    {"\u2264", TT_LIKE_OPERATOR, "a typeset comparison; write <="},
    {"\u2265", TT_LIKE_OPERATOR, "a typeset comparison; write >="},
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
