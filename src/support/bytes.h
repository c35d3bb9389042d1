/* Packing state into a tt_text, in this machine's byte order, and reading it back. */
#ifndef TT_SUPPORT_BYTES_H
#define TT_SUPPORT_BYTES_H

#include "support/text.h"

#include <string.h>

static inline void tt_pack(tt_text *bytes, const void *from, size_t count)
{
    if (count > 0)
        tt_text_add_bytes(bytes, from, count);
}

static inline void tt_pack_word(tt_text *bytes, uint64_t word)
{
    tt_pack(bytes, &word, sizeof word);
}

/* After a failure it gives nothing more, so callers check once, at the end. */
typedef struct tt_reader {
    const char *at;
    size_t left;
    bool failed;
} tt_reader;

static inline tt_reader tt_reader_of(const tt_text *bytes)
{
    return (tt_reader){.at = bytes->data, .left = bytes->length};
}

/* The next bytes where they lie, which may be unaligned; or NULL. */
static inline const char *tt_skip(tt_reader *reader, size_t count)
{
    reader->failed |= count > reader->left;
    if (reader->failed || count == 0)
        return NULL;
    reader->left -= count;
    reader->at += count;
    return reader->at - count;
}

static inline void tt_unpack(tt_reader *reader, void *to, size_t count)
{
    const char *from = tt_skip(reader, count);
    if (from)
        memcpy(to, from, count);
}

/* Fails, and returns 0, if the word is above `most`. */
static inline uint64_t tt_unpack_word(tt_reader *reader, uint64_t most)
{
    uint64_t word = 0;
    tt_unpack(reader, &word, sizeof word);
    reader->failed |= word > most;
    return reader->failed ? 0 : word;
}

static inline tt_status tt_reader_check(const tt_reader *reader, tt_error *error)
{
    return reader->failed ? tt_fail(error, TT_INPUT_ERROR, "the saved state does not fit the study")
                          : TT_OK;
}

#endif
