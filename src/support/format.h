/* Text as printf makes it, but the same in every locale. */
#ifndef TT_SUPPORT_FORMAT_H
#define TT_SUPPORT_FORMAT_H

#include <stdarg.h>
#include <stdbool.h>

#define TT_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* To free(), or NULL if memory runs out. */
char *tt_format(const char *format, ...) TT_PRINTF(1, 2);
char *tt_format_list(const char *format, va_list arguments) TT_PRINTF(1, 0);

/* Whether a byte of UTF-8 is not the first of its character. */
static inline bool tt_continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

#endif
