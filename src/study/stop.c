/* The key `stop`. */
#include "study/draft.h"
#include "support/lookalike.h"

#include <string.h>

const char *tt_draft_one_line(tt_draft *draft, const char *text, size_t length)
{
    char *line = tt_arena_alloc(&draft->design->arena, length + 1, 1);
    size_t kept = 0;
    bool after_space = false;
    for (size_t i = 0; line && i < length; i++) {
        const tt_lookalike *odd = tt_lookalike_at(text + i);
        const bool is_wide_space = odd && *odd->replacement == ' ';
        const bool is_space = is_wide_space || (unsigned char)text[i] <= ' ';
        i += is_wide_space ? strlen(odd->spelling) - 1 : 0;
        if (!is_space && after_space && kept > 0)
            line[kept++] = ' ';
        if (!is_space)
            line[kept++] = text[i];
        after_space = is_space;
    }
    return line;
}

tt_status tt_draft_stop(tt_draft *draft, tt_formulas *formulas, tt_error *error)
{
    const tt_node *stop = tt_draft_key(draft, "stop");
    if (!tt_is_given(stop))
        return TT_OK;
    TT_TRY(tt_require_text(stop, "stop", "one condition, like x > 1 or y < 0", error));
    tt_id condition = TT_ZERO;
    TT_TRY(tt_scope_read(&formulas->scope, stop->text, stop->place, &condition, error));
    TT_TRY(tt_formulas_stop(formulas, condition, stop->place, error));
    draft->design->stop = tt_draft_one_line(draft, stop->text, strlen(stop->text));
    return draft->design->stop ? TT_OK : tt_fail_memory(error);
}
