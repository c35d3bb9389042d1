/* A motor's thrust from a RASP file: comments after ';', a line about the motor, and then a time
 * and a thrust on each line. The point (0, 0) is implied. */
#include "study/table/lines.h"
#include "study/table/points.h"
#include "support/number.h"

#include <math.h>
#include <string.h>

/* The share of the burn, or the seconds at its start, in which a thrust that the file leaves above
 * 0 there goes to 0. Single precision can just tell the two times apart. */
#define BRIEF 0x1p-22

typedef struct motor {
    tt_lines lines;
    tt_text text;
    bool has_header;
    double last[2];
    tt_place last_place;
} motor;

static bool read_pair(const char *text, double *pair)
{
    for (int k = 0; k < 2; k++) {
        const size_t length = tt_number_read(text, &pair[k]);
        const size_t space = strspn(text + length, " \t");
        if (length == 0 || !isfinite(pair[k]) || (k == 0 && space == 0))
            return false;
        text += length + space;
    }
    return *text == '\0';
}

static tt_status read_line(motor *m, const char *text, tt_points *points, tt_error *error)
{
    const tt_place place = m->lines.place;
    const bool has_ended = points->count > 1 && m->last[1] == 0;
    if (!read_pair(text, m->last)) {
        if (m->has_header)
            return tt_fail_at(error, place, "expected a time and a thrust, as in '0.05 120.5'%s",
                              has_ended ? "; a file may have only one motor" : "");
        m->has_header = true;
        return TT_OK;
    }
    if (!m->has_header)
        return tt_fail_at(error, place,
                          "a RASP file has a line that names the motor before its points");
    if (points->count == 0 && m->last[0] < 0)
        return tt_fail_at(error, place, "a motor's times cannot be negative");
    if (points->count == 0 && (m->last[0] > 0 || m->last[1] != 0))
        TT_TRY(tt_points_add(points, (double[]){m->last[0] > 0 ? 0 : -BRIEF, 0}, 2, place, error));
    m->last_place = place;
    return tt_points_add(points, m->last, 2, place, error);
}

static tt_status read_motor(motor *m, const tt_table_request *request, tt_points *points,
                            tt_error *error)
{
    TT_TRY(tt_lines_open(&m->lines, request, error));
    TT_TRY(tt_lines_seek(&m->lines, 1, error));
    TT_TRY(tt_lines_next(&m->lines, error));
    while (m->lines.line.length > 0) {
        const tt_substring line = m->lines.line;
        const char *comment = memchr(line.start, ';', line.length);
        const size_t length = comment ? (size_t)(comment - line.start) : line.length - 1;
        const tt_substring words = tt_trim((tt_substring){line.start, length});
        m->text.length = 0;
        tt_text_add_bytes(&m->text, words.start, words.length);
        if (m->text.failed)
            return tt_fail_memory(error);
        if (words.length > 0)
            TT_TRY(read_line(m, m->text.data, points, error));
        TT_TRY(tt_lines_next(&m->lines, error));
    }
    if (points->count == 0 || m->last[1] == 0)
        return TT_OK;
    return tt_points_add(points, (double[]){m->last[0] + BRIEF * fmax(m->last[0], BRIEF), 0}, 2,
                         m->last_place, error);
}

tt_status tt_points_from_rasp(const tt_table_request *request, tt_points *points, tt_error *error)
{
    motor m = {.has_header = false};
    const tt_status status = read_motor(&m, request, points, error);
    tt_text_free(&m.text);
    tt_lines_close(&m.lines);
    return status;
}
