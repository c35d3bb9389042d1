#include "support/number.h"

#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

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

/* Writing. Every number between the midpoints to a double's two neighbours reads back as that
 * double. We scale this interval by a power of ten, in exact integer arithmetic, until it holds
 * several whole numbers, and then drop digits for as long as it still holds one. Trying lengths
 * with printf and strtod gives the same text, but takes longer than computing the results. */

/* Least significant limb first. The largest needed, 2^55 5^325 2^31, has 841 bits. */
typedef struct natural {
    uint32_t limbs[28];
    int count;
} natural;

enum {
    FIVES_IN_A_LIMB = 13,
    TWOS_IN_A_LIMB = 31
};

static uint32_t power_of_five(int exponent)
{
    static const uint32_t powers[FIVES_IN_A_LIMB + 1] = {
        1,     5,      25,      125,     625,      3125,      15625,
        78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125};
    return powers[exponent < FIVES_IN_A_LIMB ? exponent : FIVES_IN_A_LIMB];
}

static void multiply(natural *n, uint32_t factor)
{
    uint64_t carry = 0;
    for (int i = 0; i < n->count; i++) {
        carry += (uint64_t)n->limbs[i] * factor;
        n->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry > 0)
        n->limbs[n->count++] = (uint32_t)carry;
}

/* Answers the remainder. */
static uint64_t divide(natural *n, uint32_t divisor)
{
    uint64_t rest = 0;
    for (int i = n->count - 1; i >= 0; i--) {
        rest = rest << 32 | n->limbs[i];
        n->limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    return rest;
}

typedef struct scaled {
    uint64_t floor;
    bool exact;
} scaled;

/* x 2^twos 5^fives, which must be below 2^64. */
static scaled scale(uint64_t x, int twos, int fives)
{
    natural n = {{(uint32_t)x, (uint32_t)(x >> 32)}, 2};
    const int fraction_limbs = twos < 0 ? (31 - twos) / 32 : 0;
    uint64_t lost = 0;
    for (int left = fives; left > 0; left -= FIVES_IN_A_LIMB)
        multiply(&n, power_of_five(left));
    for (int left = twos + 32 * fraction_limbs; left > 0; left -= TWOS_IN_A_LIMB)
        multiply(&n, (uint32_t)1 << (left < TWOS_IN_A_LIMB ? left : TWOS_IN_A_LIMB));
    for (int left = -fives; left > 0; left -= FIVES_IN_A_LIMB)
        lost |= divide(&n, power_of_five(left));
    for (int i = 0; i < fraction_limbs; i++)
        lost |= n.limbs[i];
    const uint32_t *whole = n.limbs + fraction_limbs;
    return (scaled){(uint64_t)whole[1] << 32 | whole[0], lost == 0};
}

/* digits 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

/* Of a positive, finite double. */
static decimal shortest(uint64_t bits)
{
    const uint64_t hidden_bit = (uint64_t)1 << 52;
    const int biased = (int)(bits >> 52);
    const uint64_t m = bits % hidden_bit + (biased > 0 ? hidden_bit : 0);
    const int e = (biased > 0 ? biased : 1) - 1075;

    /* The value is m 2^e. This brings the gap to the next double to between 10 and 100. */
    const int tens = 1 - (int)floor(e * (M_LN2 / M_LN10));
    const bool nearer_below = m == hidden_bit && biased > 1;
    const scaled below = scale(4 * m - (nearer_below ? 1 : 2), e - 2 + tens, tens);
    const scaled above = scale(4 * m + 2, e - 2 + tens, tens);
    decimal number = {scale(4 * m, e - 2 + tens, tens).floor, -tens};

    /* A midpoint itself reads as the even one of its two doubles. */
    uint64_t low = below.floor + !(below.exact && m % 2 == 0);
    uint64_t high = above.floor - (above.exact && m % 2 == 1);
    bool round_up = false;
    while ((low + 9) / 10 <= high / 10) {
        low = (low + 9) / 10;
        high /= 10;
        round_up = number.digits % 10 >= 5;
        number.digits /= 10;
        number.exponent++;
    }
    if (number.digits < low || (round_up && number.digits < high))
        number.digits++;
    return number;
}

/* Writes at least one digit before the point, and no point if there are no decimals. */
static char *put_fixed(char *text, uint64_t digits, int count, int decimals)
{
    const int length = decimals > 0 ? (count > decimals ? count : decimals + 1) + 1 : count;
    for (int i = length - 1; i >= 0; i--) {
        if (decimals > 0 && i == length - 1 - decimals)
            text[i--] = '.';
        text[i] = (char)('0' + digits % 10);
        digits /= 10;
    }
    return text + length;
}

/* In the style of printf's %g. */
static void put_decimal(char *text, decimal number)
{
    int count = 1;
    for (uint64_t limit = 10; limit <= number.digits; limit *= 10)
        count++;
    const int magnitude = number.exponent + count - 1;
    if (magnitude >= -4 && magnitude < 16) {
        text = put_fixed(text, number.digits, count, -number.exponent);
        for (int i = 0; i < number.exponent; i++)
            *text++ = '0';
        return;
    }
    text = put_fixed(text, number.digits, count, count - 1);
    *text++ = 'e';
    *text++ = magnitude < 0 ? '-' : '+';
    put_fixed(text, (uint64_t)abs(magnitude), abs(magnitude) < 100 ? 2 : 3, 0);
}

tt_digits tt_number_text(double value)
{
    if (isnan(value))
        return (tt_digits){"nan"};
    if (isinf(value))
        return value > 0 ? (tt_digits){"inf"} : (tt_digits){"-inf"};
    const uint64_t sign = (uint64_t)1 << 63;
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    tt_digits digits = {"-"};
    put_decimal(digits.text + (bits >= sign), bits % sign ? shortest(bits % sign) : (decimal){0});
    return digits;
}
