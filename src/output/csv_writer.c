/* CSV results, in files or on a stream. */
#include "output/csv_rows.h"
#include "output/firings.h"
#include "output/staged.h"
#include "output/writer.h"
#include "support/sizes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Threads format a round of pieces at once, which are then written in order. */
enum {
    PIECE_ROWS = 256,
    ROUND_PIECES = 64
};

/* The members' part is followed by any for trajectories, and then by those for firings. */
enum {
    MEMBERS,
    TRAJECTORIES,
    PARTS = 2 + TT_MOST_EVENTS
};

typedef struct piece {
    tt_text text;
    tt_status status;
    tt_error error;
} piece;

typedef struct part {
    FILE *stream;
    const char *name;
    /* Written with the first rows, so that a run refused before them leaves a stream empty. */
    tt_text header;
} part;

typedef struct csv_writer {
    tt_writer base;
    const tt_design *design;
    part parts[PARTS];
    tt_staged files[PARTS];
    size_t file_count;
    const char *outdated; /* the trajectories of the result that this one replaces, or NULL */
    piece pieces[ROUND_PIECES];
} csv_writer;

/* Leaves the text empty, with its memory. */
static tt_status drain(tt_text *text, const part *to, tt_error *error)
{
    if (text->failed)
        return tt_fail_memory(error);
    errno = EIO;
    if (text->length > 0 && fwrite(text->data, 1, text->length, to->stream) != text->length)
        return tt_fail_writing(error, to->name, errno);
    text->length = 0;
    return TT_OK;
}

static void format_piece(csv_writer *self, size_t index, tt_csv_rows_fn *format, const void *source,
                         size_t first, size_t rows)
{
    piece *made = &self->pieces[index];
    const size_t begin = first + index * PIECE_ROWS;
    made->status = format(self->design, source, begin, tt_least(begin + PIECE_ROWS, rows),
                          &made->text, &made->error);
}

static tt_status write_rows(csv_writer *self, part *to, tt_csv_rows_fn *format, const void *source,
                            size_t rows, tt_error *error)
{
    TT_TRY(drain(&to->header, to, error));
    for (size_t first = 0; first < rows; first += ROUND_PIECES * PIECE_ROWS) {
        const size_t count = tt_least(ROUND_PIECES, (rows - first + PIECE_ROWS - 1) / PIECE_ROWS);
#pragma omp parallel for schedule(dynamic) if (count > 1)
        for (size_t i = 0; i < count; i++)
            format_piece(self, i, format, source, first, rows);
        for (size_t i = 0; i < count; i++) {
            piece *made = &self->pieces[i];
            if (made->status != TT_OK)
                return tt_fail(error, made->status, "%s", made->error.message);
            TT_TRY(drain(&made->text, to, error));
        }
    }
    return TT_OK;
}

static tt_status write_members(tt_writer *writer, const tt_snapshot *snapshot, tt_error *error)
{
    csv_writer *self = (csv_writer *)writer;
    TT_TRY(write_rows(self, &self->parts[MEMBERS], tt_csv_member_rows, snapshot, snapshot->count,
                      error));
    size_t next = self->base.trajectories ? TRAJECTORIES + 1 : TRAJECTORIES;
    TT_EACH_SAVING_EVENT (event, self->design->model)
        if (next < self->file_count)
            TT_TRY(write_rows(self, &self->parts[next++], tt_csv_firing_rows,
                              &(tt_firings_of){snapshot, event}, snapshot->count * event->saves,
                              error));
    return TT_OK;
}

static tt_status write_trajectories(tt_writer *writer, const tt_window *window, tt_error *error)
{
    csv_writer *self = (csv_writer *)writer;
    return write_rows(self, &self->parts[TRAJECTORIES], tt_csv_trajectory_rows, window,
                      window->member_count * window->time_count, error);
}

static tt_status finish_csv(tt_writer *writer, const tt_summary *summary, tt_error *error)
{
    (void)summary;
    csv_writer *self = (csv_writer *)writer;
    for (size_t i = 0; i < PARTS && self->parts[i].stream; i++) {
        part *each = &self->parts[i];
        TT_TRY(drain(&each->header, each, error));
        errno = EIO;
        if (fflush(each->stream) != 0 || ferror(each->stream))
            return tt_fail_writing(error, each->name, errno);
    }
    TT_TRY(tt_staged_publish(self->files, self->file_count, error));
    if (self->outdated && unlink(self->outdated) != 0 && errno != ENOENT)
        return tt_fail(error, TT_SYSTEM_ERROR,
                       "cannot remove %s, which belongs to the replaced result: %s", self->outdated,
                       strerror(errno));
    return TT_OK;
}

static void close_csv(tt_writer *writer)
{
    csv_writer *self = (csv_writer *)writer;
    for (size_t i = 0; i < PARTS; i++) {
        tt_staged_discard(&self->files[i]);
        tt_text_free(&self->parts[i].header);
    }
    for (size_t i = 0; i < ROUND_PIECES; i++)
        tt_text_free(&self->pieces[i].text);
    free(self);
}

static csv_writer *create(const tt_design *design)
{
    csv_writer *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->base = (tt_writer){write_members, NULL, finish_csv, close_csv};
    self->design = design;
    tt_csv_member_header(design, &self->parts[MEMBERS].header);
    return self;
}

tt_status tt_writer_open_stream(FILE *stream, const tt_design *design, tt_writer **writer,
                                tt_error *error)
{
    csv_writer *self = create(design);
    if (!self)
        return tt_fail_memory(error);
    self->parts[MEMBERS].stream = stream;
    self->parts[MEMBERS].name = "the CSV output";
    *writer = &self->base;
    return TT_OK;
}

/* A computed number takes 17 to 23 bytes with its comma. Inputs and times are often round. Erring
 * low, we refuse only what will not fit; a disk that fills later is reported then. */
static double likely_bytes(double rows, size_t computed, size_t others)
{
    return rows * (double)(17 * computed + 3 * others);
}

static double member_bytes(const tt_design *design)
{
    return likely_bytes((double)design->members, design->column_count - 1,
                        design->input_columns + 3);
}

static double trajectory_bytes(const tt_design *design, const tt_plan *plan)
{
    const double points = (double)design->save.count * (double)plan->save_times.count;
    return likely_bytes(points, tt_saved_quantities(design), 2);
}

double tt_csv_bytes(const tt_design *design, const tt_plan *plan)
{
    return member_bytes(design) + trajectory_bytes(design, plan);
}

const char *tt_csv_sibling_path(const char *path, const char *name, tt_arena *arena)
{
    const char *ending = strrchr(path, '.');
    return tt_arena_print(arena, "%.*s.%s%s", (int)(ending - path), path, name, ending);
}

static tt_status open_part(csv_writer *self, const char *path, bool force, double bytes,
                           double beside, tt_error *error)
{
    tt_staged *staged = &self->files[self->file_count];
    TT_TRY(tt_staged_open(staged, path, force, self->design, error));
    self->parts[self->file_count].stream = staged->stream;
    self->parts[self->file_count].name = staged->name;
    self->file_count++;
    return tt_staged_check_room(staged, bytes, beside, error);
}

static tt_status open_sibling(csv_writer *self, const char *path, const char *name, bool force,
                              double bytes, tt_error *error)
{
    const tt_staged *added = &self->files[self->file_count];
    const char *sibling = tt_csv_sibling_path(path, name, &self->files[MEMBERS].arena);
    if (!sibling)
        return tt_fail_memory(error);
    TT_TRY(open_part(self, sibling, force, bytes, 0, error));
    for (const tt_staged *earlier = self->files; earlier < added; earlier++)
        if (strcmp(earlier->target, added->target) == 0)
            return tt_fail(error, TT_INPUT_ERROR, "%s and %s are the same file", earlier->name,
                           sibling);
    return TT_OK;
}

static tt_status open_files(csv_writer *self, const tt_plan *plan, const char *path, bool force,
                            tt_error *error)
{
    const tt_design *design = self->design;
    const double trajectories = trajectory_bytes(design, plan);
    TT_TRY(open_part(self, path, force, member_bytes(design), trajectories, error));
    if (design->save.count > 0) {
        self->base.trajectories = write_trajectories;
        tt_csv_trajectory_header(design, &self->parts[TRAJECTORIES].header);
        TT_TRY(open_sibling(self, path, "trajectory", force, trajectories, error));
    } else if (access(path, F_OK) == 0) {
        self->outdated = tt_csv_sibling_path(path, "trajectory", &self->files[MEMBERS].arena);
    }
    TT_EACH_SAVING_EVENT (event, design->model) {
        tt_csv_firing_header(design, &self->parts[self->file_count].header);
        TT_TRY(open_sibling(self, path, event->name, force, 0, error));
    }
    return TT_OK;
}

tt_status tt_writer_open_csv(const char *path, bool force, const tt_design *design,
                             const tt_plan *plan, tt_writer **writer, tt_error *error)
{
    csv_writer *self = create(design);
    if (!self)
        return tt_fail_memory(error);
    return tt_writer_hand_over(&self->base, open_files(self, plan, path, force, error), writer);
}
