/* A text file as lines of UTF-8, whatever its encoding and line ends. */
#ifndef TT_STUDY_TABLE_LINES_H
#define TT_STUDY_TABLE_LINES_H

#include "study/table/spelling.h"
#include "support/error.h"

#include <iconv.h>

/* In bytes. Without a bound, one unclosed quote would draw the rest of the file into memory. A
 * fuzzer's inputs are short, so it has a bound that they can reach. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define TT_LONGEST_ROW ((size_t)1 << 9)
#else
#define TT_LONGEST_ROW ((size_t)1 << 20)
#endif

typedef enum tt_encoding {
    TT_UTF_8_OR_WINDOWS, /* Windows-1252 for each line that is not UTF-8 */
    TT_UTF_16_LITTLE,
    TT_UTF_16_BIG
} tt_encoding;

typedef struct tt_lines {
    tt_span line;   /* ends in '\n'; empty at the end of the file */
    tt_place place; /* of that line */

    FILE *file;
    tt_encoding encoding;
    long start; /* of the text, after any byte-order mark */
    bool after_return;
    char *raw, *decoded;
    iconv_t decoder;    /* from the encoding, or NULL */
    iconv_t utf8_check; /* fails on what is not UTF-8; or NULL */
} tt_lines;

/* Close the lines even if this fails. */
tt_status tt_lines_open(tt_lines *lines, const char *path, tt_place named_at, tt_error *error);

tt_status tt_lines_next(tt_lines *lines, tt_error *error);

/* Makes this line, counted from 1, the next. */
tt_status tt_lines_seek(tt_lines *lines, uint64_t line, tt_error *error);

void tt_lines_close(tt_lines *lines);

#endif
