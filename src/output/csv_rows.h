/* Results as lines of CSV. Several threads may make lines at once, each in its own text. */
#ifndef TT_OUTPUT_CSV_ROWS_H
#define TT_OUTPUT_CSV_ROWS_H

#include "output/snapshot.h"

void tt_csv_member_header(const tt_design *design, tt_text *csv);
void tt_csv_trajectory_header(const tt_design *design, tt_text *csv);

/* Adds the rows from `begin` to before `end`. */
typedef tt_status tt_csv_rows_fn(const tt_design *design, const void *source, size_t begin,
                                 size_t end, tt_text *csv, tt_error *error);

/* The source is a tt_snapshot, with a row for each member. */
tt_csv_rows_fn tt_csv_member_rows;

/* The source is a tt_window, with a row for each member and time. Those after a member's end are
 * passed over. */
tt_csv_rows_fn tt_csv_trajectory_rows;

/* The source of these rows, which are numbered by member and then by occurrence. */
typedef struct tt_firings_of {
    const tt_snapshot *snapshot;
    const tt_event *event;
} tt_firings_of;

void tt_csv_firing_header(const tt_design *design, tt_text *csv);
tt_csv_rows_fn tt_csv_firing_rows;

#endif
