/* The key `save`: whose trajectories are kept, and at what times. */
#include "model/values.h"
#include "study/draft.h"
#include "support/sizes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_SAVED = 16
};

static tt_status read_listed(tt_design *design, const tt_node *list, tt_error *error)
{
    uint64_t *members = tt_arena_alloc(&design->arena, tt_node_count(list), sizeof *members);
    if (!members)
        return tt_fail_memory(error);
    size_t count = 0;
    for (const tt_node *item = list->first; item; item = item->next, count++) {
        TT_TRY(tt_read_whole(item, "a member's number", &members[count], error));
        if (members[count] >= design->members)
            return tt_fail_at(error, item->place,
                              "there is no member %" PRIu64 "; members are 0 to %" PRIu64,
                              members[count], design->members - 1);
    }
    if (count == 0)
        return tt_fail_at(error, list->place, "the list of members to save is empty");
    qsort(members, count, sizeof *members, tt_compare_u64);
    for (size_t i = 1; i < count; i++)
        if (members[i] == members[i - 1])
            return tt_fail_at(error, list->place, "member %" PRIu64 " is listed twice", members[i]);
    design->save.listed = members;
    design->save.count = count;
    return TT_OK;
}

static tt_status read_members(tt_design *design, const tt_node *members, tt_error *error)
{
    uint64_t count = DEFAULT_SAVED;
    if (members && members->kind == TT_NODE_LIST)
        return read_listed(design, members, error);
    if (members && strcmp(members->text, "all") == 0) {
        count = design->members;
    } else if (members) {
        TT_TRY(tt_require_text(members, "members", "a count, a list or 'all'", error));
        TT_TRY(tt_read_count(members, "members", &count, error));
    }
    design->save.count = count < design->members ? count : design->members;
    return TT_OK;
}

tt_status tt_draft_save(tt_draft *draft, tt_error *error)
{
    static const char *const keys[] = {"every", "members", NULL};
    tt_design *design = draft->design;
    const tt_node *save = tt_draft_key(draft, "save");
    if (!tt_is_given(save))
        return TT_OK;
    if (save->kind != TT_NODE_MAPPING)
        return tt_fail_at(error, save->place, "expected save: {every: TIME, members: COUNT}");
    TT_TRY(tt_check_keys(save, "save", keys, error));

    const tt_node *every = NULL;
    TT_TRY(tt_require_key(save, "save", "every", &every, error));
    if (tt_uses_values(&draft->system, every)) {
        TT_TRY(tt_read_value(&draft->system, every, "every", &(tt_id){0}, error));
        return tt_fail_at(error, every->place,
                          "all members are saved at the same times, so this cannot use values; an "
                          "event can, as in 'events: {sample: {every: ..., save: 100}}'");
    }
    TT_TRY(tt_read_number(every, "every", &design->save.every, error));
    return read_members(design, tt_node_find(save, "members"), error);
}
