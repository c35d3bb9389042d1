#include "support/number.h"

#include <locale.h>
#include <stdlib.h>

static locale_t enter_plain_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static void leave_plain_locale(locale_t callers)
{
    locale_t plain = uselocale(callers);
    if (plain != callers)
        freelocale(plain);
}

size_t tt_number_read(const char *text, double *value)
{
    const char *digits = text + (*text == '+' || *text == '-');
    const char first = digits[*digits == '.'];
    if (first < '0' || first > '9')
        return 0;
    if (digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'X')) {
        *value = 0;
        return (size_t)(digits + 1 - text);
    }
    locale_t callers = enter_plain_locale();
    char *end = NULL;
    *value = strtod(text, &end);
    leave_plain_locale(callers);
    return (size_t)(end - text);
}
