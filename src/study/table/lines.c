#include "study/table/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 1 << 16
};

struct tt_line_buffers {
    char raw[BLOCK_SIZE];
    char decoded[BLOCK_SIZE];
    char line[TT_LONGEST_ROW];
};

static const struct {
    const char *signature;
    const char *kind;
} other_formats[] = {
    {"PK\x03\x04", "a workbook (.xlsx, .ods) or a zip archive"},
    {"\xd0\xcf\x11\xe0", "a workbook (.xls)"},
    {"\x1f\x8b", "a gzip archive"},
};

static tt_status fail_to_read(const tt_lines *lines, tt_error *error)
{
    return tt_fail(error, TT_SYSTEM_ERROR, "cannot read the table %s: %s", lines->place.file,
                   strerror(errno));
}

/* ---- Reading ---- */

/* Converts more of the file. False at its end, and at bytes that cannot be converted. */
static bool decode_block(tt_lines *lines)
{
    char *raw = lines->buffers->raw;
    char *out = lines->buffers->decoded;
    char *in = NULL;
    size_t room = BLOCK_SIZE;
    lines->next = out;
    while (out == lines->next && in != raw) {
        in = raw;
        lines->undecoded +=
            fread(raw + lines->undecoded, 1, BLOCK_SIZE - lines->undecoded, lines->file);
        /* With no input, iconv gives up any character that it was holding back. */
        iconv(lines->decoder, lines->undecoded ? &in : NULL, &lines->undecoded, &out, &room);
        memmove(raw, in, lines->undecoded);
    }
    lines->end = out;
    return lines->next < lines->end;
}

static int next_byte(tt_lines *lines)
{
    return lines->next < lines->end || decode_block(lines) ? (unsigned char)*lines->next++ : EOF;
}

static tt_status fail_to_decode(tt_lines *lines, tt_error *error)
{
    lines->invalid = true;
    return tt_fail_at(
        error, lines->place,
        "this line is not valid %s; save the table as CSV in UTF-8, or " TT_NAME_THE_ENCODING,
        lines->encoding.name);
}

tt_status tt_lines_next(tt_lines *lines, tt_error *error)
{
    char *line = lines->buffers->line;
    size_t length = 0;
    lines->place.line++;
    int byte = next_byte(lines);
    if (byte == '\n' && lines->after_return)
        byte = next_byte(lines);
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = next_byte(lines)) {
        if (byte < ' ' && (byte < '\t' || byte > '\r'))
            return tt_fail_at(error, lines->place,
                              "this is binary data, or text with a control code (0x%02x) in it; "
                              "save the table as CSV in UTF-8",
                              (unsigned)byte);
        /* glibc lets through code points past Unicode's last, which is f4 8f bf bf. */
        if (byte > 0xf4 || (byte > 0x8f && length > 0 && line[length - 1] == '\xf4'))
            return fail_to_decode(lines, error);
        if (length + 1 == TT_LONGEST_ROW)
            return tt_fail_at(error, lines->place, "this line is longer than 1 MiB");
        line[length++] = (char)byte;
    }
    if (byte == EOF && ferror(lines->file))
        return fail_to_read(lines, error);
    if (byte == EOF && lines->undecoded > 0)
        return fail_to_decode(lines, error);
    lines->after_return = byte == '\r';
    line[length] = '\n';
    lines->line = (tt_substring){line, byte == EOF && length == 0 ? 0 : length + 1};
    return TT_OK;
}

tt_status tt_lines_seek(tt_lines *lines, uint64_t line, tt_error *error)
{
    if (fseek(lines->file, 0, SEEK_SET) != 0)
        return fail_to_read(lines, error);
    iconv(lines->decoder, NULL, NULL, NULL, NULL);
    lines->undecoded = lines->place.line = 0;
    lines->after_return = lines->invalid = false;
    if (decode_block(lines) && lines->end - lines->next >= 3)
        tt_consume(&lines->next, "\ufeff");
    while (lines->place.line + 1 < line)
        TT_TRY(tt_lines_next(lines, error));
    return TT_OK;
}

/* ---- Opening ---- */

static tt_status open_file(tt_lines *lines, tt_place named_at, tt_error *error)
{
    const char *path = lines->place.file;
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return tt_fail_at(error, named_at, "cannot open the table %s: %s", path, strerror(errno));
    lines->file = fdopen(descriptor, "rb");
    if (!lines->file) {
        close(descriptor);
        return tt_fail_memory(error);
    }
    struct stat info;
    if (fstat(descriptor, &info) != 0)
        return fail_to_read(lines, error);
    if (S_ISDIR(info.st_mode))
        return tt_fail_at(error, named_at, "the table %s is a folder, not a file", path);
    if (!S_ISREG(info.st_mode))
        return tt_fail_at(error, named_at,
                          "the table %s is a pipe or a device, which cannot be read twice; save "
                          "it to a file",
                          path);
    return TT_OK;
}

static tt_status start_decoding(tt_lines *lines, tt_encoding encoding, tt_error *error)
{
    iconv_t decoder = iconv_open("UTF-8", encoding.name);
    if ((intptr_t)decoder == -1)
        return tt_fail_at(error, (tt_place){.file = lines->place.file},
                          "this system cannot convert %s text; save the table as CSV in UTF-8, "
                          "or " TT_NAME_THE_ENCODING,
                          encoding.name);
    if (lines->decoder)
        iconv_close(lines->decoder);
    lines->decoder = decoder;
    lines->encoding = encoding;
    return tt_lines_seek(lines, 1, error);
}

/* Any other fault is left for the reading proper to report. */
static bool decodes_to_the_end(tt_lines *lines)
{
    while (tt_lines_next(lines, NULL) == TT_OK && lines->line.length > 0)
        continue;
    return !lines->invalid;
}

tt_status tt_lines_open(tt_lines *lines, const tt_table_request *request, tt_error *error)
{
    *lines = (tt_lines){.place = {.file = request->path}};
    TT_TRY(open_file(lines, request->named_at, error));
    lines->buffers = calloc(1, sizeof *lines->buffers);
    if (!lines->buffers)
        return tt_fail_memory(error);
    const char *head = lines->buffers->raw;
    const size_t count = fread(lines->buffers->raw, 1, BLOCK_SIZE, lines->file);
    if (ferror(lines->file))
        return fail_to_read(lines, error);
    for (size_t i = 0; i < TT_COUNT(other_formats); i++)
        if (tt_consume(&head, other_formats[i].signature))
            return tt_fail_at(error, lines->place, "this is %s, not text; save the table as CSV",
                              other_formats[i].kind);

    const tt_encoding encoding = tt_encoding_of(request->format.encoding, head, count);
    /* Other text is almost never valid UTF-8 by chance, but uchardet misses it in a short file. */
    if (encoding.guessed) {
        TT_TRY(start_decoding(lines, (tt_encoding){.name = "UTF-8"}, error));
        if (decodes_to_the_end(lines))
            return tt_lines_seek(lines, 1, error);
    }
    return start_decoding(lines, encoding, error);
}

void tt_lines_close(tt_lines *lines)
{
    if (lines->file)
        fclose(lines->file);
    if (lines->decoder)
        iconv_close(lines->decoder);
    free(lines->buffers);
}
