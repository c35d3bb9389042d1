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

tt_status tt_earlier_find_end(tt_earlier *earlier, tt_error *error);

/* Makes the design's table from the columns. A member that failed starts from NaN. */
tt_status tt_earlier_read_table(tt_draft *draft, tt_error *error);

#endif
