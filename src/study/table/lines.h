/* A text file as lines of UTF-8, whatever its encoding and line ends. */
#ifndef TT_STUDY_TABLE_LINES_H
#define TT_STUDY_TABLE_LINES_H

#include "study/table.h"
#include "study/table/encoding.h"
#include "support/substring.h"

#include <iconv.h>

/* In bytes. Without a bound, one unclosed quote would draw the rest of the file into memory. A
 * fuzzer's inputs are short, so it has a bound that they can reach. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define TT_LONGEST_ROW ((size_t)1 << 9)
#else
#define TT_LONGEST_ROW ((size_t)1 << 20)
#endif

#define TT_NAME_THE_ENCODING \
    "name its encoding in the study, as in `table: {file: ..., encoding: windows-1250}`"

typedef struct tt_lines {
    tt_substring line; /* ends in '\n'; empty at the end of the file */
    tt_place place;    /* of that line */
    tt_encoding encoding;

    FILE *file;
    iconv_t decoder; /* or NULL */
    struct tt_line_buffers *buffers;
    size_t undecoded;       /* bytes that have been read but not converted */
    const char *next, *end; /* of the converted text that is in no line yet */
    bool after_return;
    bool invalid; /* reading failed at bytes that the encoding does not allow */
} tt_lines;

/* Close the lines even if this fails. */
tt_status tt_lines_open(tt_lines *lines, const tt_table_request *request, tt_error *error);

tt_status tt_lines_next(tt_lines *lines, tt_error *error);

/* Makes this line, counted from 1, the next. */
tt_status tt_lines_seek(tt_lines *lines, uint64_t line, tt_error *error);

void tt_lines_close(tt_lines *lines);

#endif
