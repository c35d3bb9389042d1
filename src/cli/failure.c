#include "failure.h"

#include <stdarg.h>
#include <string.h>

void write_message(tt_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void add_to_message(tt_error *error, const char *before, const char *word)
{
    const size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, "%s%s", before, word);
}
