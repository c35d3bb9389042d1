#include "study/table/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A byte of Windows-1252 becomes at most three of UTF-8, and nothing else grows more. */
#define DECODED_SIZE (3 * TT_LONGEST_ROW)

static const char *const encoding_names[] = {
    [TT_UTF_8_OR_WINDOWS] = "WINDOWS-1252",
    [TT_UTF_16_LITTLE] = "UTF-16LE",
    [TT_UTF_16_BIG] = "UTF-16BE",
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

/* A table is mostly ASCII, which in UTF-16 has a zero in every other byte. */
static tt_encoding encoding_by_zeros(const char *head, size_t count)
{
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < count; i++)
        zeros[i % 2] += head[i] == '\0';
    if (zeros[1] > count / 8 && zeros[1] > zeros[0])
        return TT_UTF_16_LITTLE;
    return zeros[0] > count / 8 ? TT_UTF_16_BIG : TT_UTF_8_OR_WINDOWS;
}

static tt_status find_encoding(tt_lines *lines, tt_error *error)
{
    char head[1024] = {0};
    const size_t count = fread(head, 1, sizeof head - 1, lines->file);
    if (ferror(lines->file))
        return fail_to_read(lines, error);
    const char *text = head;
    for (size_t i = 0; i < TT_COUNT(other_formats); i++)
        if (tt_skip(&text, other_formats[i].signature))
            return tt_fail_at(error, lines->place, "this is %s, not text; save the table as CSV",
                              other_formats[i].kind);
    if (tt_skip(&text, "\xff\xfe"))
        lines->encoding = TT_UTF_16_LITTLE;
    else if (tt_skip(&text, "\xfe\xff"))
        lines->encoding = TT_UTF_16_BIG;
    else if (!tt_skip(&text, "\xef\xbb\xbf"))
        lines->encoding = encoding_by_zeros(head, count);
    lines->start = text - head;
    return TT_OK;
}

tt_status tt_lines_open(tt_lines *lines, const char *path, tt_place named_at, tt_error *error)
{
    *lines = (tt_lines){.place = {.file = path}};
    TT_TRY(open_file(lines, named_at, error));
    TT_TRY(find_encoding(lines, error));
    lines->raw = malloc(TT_LONGEST_ROW + 1);
    lines->decoded = malloc(DECODED_SIZE + 1);
    if (!lines->raw || !lines->decoded)
        return tt_fail_memory(error);
    return tt_lines_seek(lines, 1, error);
}

void tt_lines_close(tt_lines *lines)
{
    if (lines->file)
        fclose(lines->file);
    if (lines->decoder)
        iconv_close(lines->decoder);
    if (lines->utf8_check)
        iconv_close(lines->utf8_check);
    free(lines->raw);
    free(lines->decoded);
}

/* ---- Decoding ---- */

/* Converters are opened on first need, so that plain ASCII asks nothing of the system. */
static tt_status open_converter(iconv_t *converter, const char *to, const char *from,
                                tt_error *error)
{
    if (*converter)
        return TT_OK;
    iconv_t opened = iconv_open(to, from);
    if ((intptr_t)opened == -1)
        return tt_fail(error, TT_SYSTEM_ERROR, "this system cannot convert %s text to %s: %s", from,
                       to, strerror(errno));
    *converter = opened;
    return TT_OK;
}

/* From `raw` to `decoded`. The length changes only on success. */
static bool convert(tt_lines *lines, iconv_t converter, size_t *length)
{
    char *in = lines->raw;
    char *out = lines->decoded;
    size_t left = *length;
    size_t room = DECODED_SIZE;
    if (iconv(converter, &in, &left, &out, &room) == (size_t)-1)
        return false;
    *length = DECODED_SIZE - room;
    return true;
}

static void set_line(tt_lines *lines, char *text, size_t length)
{
    text[length] = '\n';
    lines->line = (tt_span){text, length + 1};
}

static tt_status decode(tt_lines *lines, size_t length, tt_error *error)
{
    if (lines->encoding == TT_UTF_8_OR_WINDOWS) {
        /* Going to UTF-16 also catches code points past Unicode's last, which glibc lets by. */
        TT_TRY(open_converter(&lines->utf8_check, "UTF-16LE", "UTF-8", error));
        size_t wide_length = length;
        if (convert(lines, lines->utf8_check, &wide_length)) {
            set_line(lines, lines->raw, length);
            return TT_OK;
        }
    }
    TT_TRY(open_converter(&lines->decoder, "UTF-8", encoding_names[lines->encoding], error));
    if (!convert(lines, lines->decoder, &length))
        return tt_fail_at(error, lines->place,
                          "this line is not valid UTF-8, UTF-16 or Windows-1252; save the table as "
                          "CSV in UTF-8");
    set_line(lines, lines->decoded, length);
    return TT_OK;
}

/* ---- Reading ---- */

/* Adds a byte, or two of UTF-16, to `raw` at `*length`, and answers their value or EOF. */
static int read_unit(tt_lines *lines, size_t *length)
{
    const int first = getc_unlocked(lines->file);
    if (first == EOF)
        return EOF;
    lines->raw[(*length)++] = (char)first;
    if (lines->encoding == TT_UTF_8_OR_WINDOWS)
        return first;
    const int second = getc_unlocked(lines->file);
    if (second == EOF)
        return 0xfffd; /* half a character, which decoding will refuse */
    lines->raw[(*length)++] = (char)second;
    return lines->encoding == TT_UTF_16_BIG ? first << 8 | second : second << 8 | first;
}

tt_status tt_lines_next(tt_lines *lines, tt_error *error)
{
    lines->place.line++;
    size_t length = 0;
    size_t end = 0;
    int unit = read_unit(lines, &end);
    if (unit == '\n' && lines->after_return) {
        end = 0;
        unit = read_unit(lines, &end);
    }
    bool plain = lines->encoding == TT_UTF_8_OR_WINDOWS;
    for (; unit != EOF && unit != '\n' && unit != '\r'; unit = read_unit(lines, &end)) {
        if (unit < ' ' && (unit < '\t' || unit > '\r'))
            return tt_fail_at(error, lines->place,
                              "this is binary data, or text with a control code (0x%02x) in it; "
                              "save the table as CSV in UTF-8",
                              (unsigned)unit);
        if (end >= TT_LONGEST_ROW)
            return tt_fail_at(error, lines->place, "this line is longer than 1 MiB");
        plain &= unit < 0x80;
        length = end;
    }
    lines->after_return = unit == '\r';
    if (unit == EOF && ferror(lines->file))
        return fail_to_read(lines, error);
    if (unit == EOF && length == 0)
        lines->line = (tt_span){lines->raw, 0};
    else if (plain)
        set_line(lines, lines->raw, length);
    else
        return decode(lines, length, error);
    return TT_OK;
}

tt_status tt_lines_seek(tt_lines *lines, uint64_t line, tt_error *error)
{
    if (fseek(lines->file, lines->start, SEEK_SET) != 0)
        return fail_to_read(lines, error);
    lines->after_return = false;
    lines->place.line = 0;
    while (lines->place.line + 1 < line)
        TT_TRY(tt_lines_next(lines, error));
    return TT_OK;
}
