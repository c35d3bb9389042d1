/* The kinds of result file that tt_writer_open_file chooses among, and what writers share. */
#ifndef TT_OUTPUT_FORMATS_H
#define TT_OUTPUT_FORMATS_H

#include "output/writer.h"

tt_status tt_writer_open_csv(const char *path, bool force, const tt_design *design,
                             const tt_plan *plan, tt_writer **writer, tt_error *error);
tt_status tt_writer_open_netcdf(const char *path, bool force, const tt_design *design,
                                const tt_plan *plan, tt_writer **writer, tt_error *error);

/* About what each will take, apart from a table's text. */
double tt_csv_bytes(const tt_design *design, const tt_plan *plan);
double tt_netcdf_bytes(const tt_design *design, const tt_plan *plan);

/* For a path with an ending. NULL if memory runs out. */
const char *tt_csv_trajectory_path(const char *path, tt_arena *arena);

/* Ends an opening: gives the caller the writer if `status` is TT_OK, and otherwise closes it. */
static inline tt_status tt_writer_hand_over(tt_writer *made, tt_status status, tt_writer **writer)
{
    if (status == TT_OK)
        *writer = made;
    else
        made->close(made);
    return status;
}

#endif
