/* Naming a file's encoding. */
#ifndef TT_STUDY_TABLE_ENCODING_H
#define TT_STUDY_TABLE_ENCODING_H

#include <stdbool.h>
#include <stddef.h>

typedef struct tt_encoding {
    char name[48]; /* for iconv */
    bool guessed;  /* it is neither Unicode nor the study's own word */
} tt_encoding;

/* The one that is given; or, if that is NULL, the likeliest for a file that starts so. */
tt_encoding tt_encoding_of(const char *given, const char *head, size_t count);

#endif
