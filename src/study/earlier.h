/* The result that `start_from` names, while a design is drafted from it.
 *
 * The design keeps its grid, and has a table with a row for each of its members. So shards,
 * resuming and replays need nothing more than they do for any table. */
#ifndef TT_STUDY_EARLIER_H
#define TT_STUDY_EARLIER_H

#include "study/draft.h"
#include "study/result.h"

#define TT_START_TIME_NAME "start_time"

/* A column of the table: an input of the earlier design, or else a column of its results. */
typedef struct tt_inherited {
    size_t input;
    size_t earlier_input;
    const char *output;
} tt_inherited;

typedef struct tt_earlier {
    tt_place place; /* of the key */
    tt_dataset dataset;
    tt_design *design;
    double end;         /* the time that all its sound members reached; NaN if they differ */
    tt_node start_time; /* which stands in for that key */
    tt_inherited *columns;
    size_t column_count;
} tt_earlier;

static inline tt_node tt_earlier_text(const tt_draft *draft, const char *key, const char *text)
{
    const tt_place place = draft->earlier->place;
    return (tt_node){TT_NODE_TEXT, place, text, text, place, .key = key};
}

/* A grid over a start value stays, under another name, since the start itself is now the end. */
const char *tt_earlier_name(tt_draft *draft, size_t earlier_input);

/* So the file that made a result can also continue it, any number of times. This refuses the
 * changes that cannot be made, and fills the design's `earlier_entries`. */
tt_status tt_pass_over_repeats(tt_draft *draft, tt_error *error);
void tt_withdraw_if_repeated(tt_draft *draft, size_t input, const tt_value *was);
tt_status tt_refuse_given(const tt_draft *draft, const char *name, tt_error *error);

/* Whether the study says what an earlier one did; or for the time, what a stored one would. */
bool tt_repeats_table(tt_draft *draft);
bool tt_repeats_start_time(tt_draft *draft, const tt_node *key);
bool tt_drew_attitude(tt_draft *draft);

/* Whether an earlier value is an expression that still means what it did. */
bool tt_stays_derived(tt_draft *draft, size_t input, const tt_value *was);

bool tt_reads_a_start(tt_system *s, const tt_id *roots, size_t count);
tt_status tt_earlier_check_motion(tt_draft *draft, tt_error *error);

tt_status tt_earlier_find_end(tt_earlier *earlier, tt_error *error);

/* Makes the design's table from the columns. A member that failed starts from NaN. */
tt_status tt_earlier_read_table(tt_draft *draft, tt_error *error);

#endif
