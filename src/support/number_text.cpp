/* C's library cannot write the shortest digits of a double, but C++'s can. */
extern "C" {
#include "support/number.h"
}

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

/* 2^50 + 1/4 is as near to ...624.2 as to ...624.3, and both read back. to_chars takes the even
 * digit, but checkpoints hold a hash of text that has the larger. A tie needs an exact value with
 * one more decimal than is written. That ends in 25 or 75, so only a last digit of 2 can differ. */
static void round_tie_up(double size, char *text, char *end)
{
    char *exponent = std::find(text, end, 'e');
    const char *point = std::find(text, exponent, '.');
    if (point == exponent || exponent[-1] != '2')
        return;
    const int power = exponent == end ? 0 : std::atoi(exponent + 1);
    const int decimals = static_cast<int>(exponent - point - 1) - power;
    if (decimals > 0 && std::fmod(std::ldexp(size, decimals + 1), 2) == 1)
        exponent[-1] = '3';
}

tt_digits tt_number_text(double value)
{
    if (std::isnan(value))
        return {"nan"};
    const double size = std::fabs(value);
    const bool fixed = size == 0 || (size >= 1e-4 && size < 1e16);
    const auto format = fixed ? std::chars_format::fixed : std::chars_format::scientific;
    tt_digits digits = {};
    char *end = std::to_chars(digits.text, digits.text + sizeof digits.text - 1, value, format).ptr;
    round_tie_up(size, digits.text, end);
    return digits;
}
