#include "support/units.h"

#include "support/error.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum {
    MASS,
    LENGTH,
    TIME,
    ANGLE
};

/* Headers may use any letter case, so there are none such as mg and mN, which that would change. */
static const struct {
    const char *names[6];
    tt_unit value;
} known[] = {
    {{"%"}, {{1, 100}, {0}}},
    {{"rad", "radian", "radians"}, {{1, 1}, {[ANGLE] = 1}}},
    {{"mrad"}, {{1, 1000}, {[ANGLE] = 1}}},
    {{"deg", "degree", "degrees", "\u00b0", "\u00ba"}, {{TT_DEGREE, 1}, {[ANGLE] = 1}}},
    {{"rev", "turn", "turns"}, {{2 * TT_PI, 1}, {[ANGLE] = 1}}},
    {{"rpm"}, {{TT_RPM, 1}, {[ANGLE] = 1, [TIME] = -1}}},
    {{"s", "sec"}, {{1, 1}, {[TIME] = 1}}},
    {{"ms"}, {{1, 1000}, {[TIME] = 1}}},
    {{"min"}, {{60, 1}, {[TIME] = 1}}},
    {{"h"}, {{3600, 1}, {[TIME] = 1}}},
    {{"m"}, {{1, 1}, {[LENGTH] = 1}}},
    {{"mm"}, {{1, 1000}, {[LENGTH] = 1}}},
    {{"cm"}, {{1, 100}, {[LENGTH] = 1}}},
    {{"km"}, {{1000, 1}, {[LENGTH] = 1}}},
    {{"in"}, {{254, 10000}, {[LENGTH] = 1}}},
    {{"ft"}, {{3048, 10000}, {[LENGTH] = 1}}},
    {{"kg"}, {{1, 1}, {[MASS] = 1}}},
    {{"g"}, {{1, 1000}, {[MASS] = 1}}},
    {{"lb"}, {{45359237, 1e8}, {[MASS] = 1}}},
    {{"N"}, {{1, 1}, {[MASS] = 1, [LENGTH] = 1, [TIME] = -2}}},
    {{"kN"}, {{1000, 1}, {[MASS] = 1, [LENGTH] = 1, [TIME] = -2}}},
    {{"J"}, {{1, 1}, {[MASS] = 1, [LENGTH] = 2, [TIME] = -2}}},
};

static bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static bool is_spelt(tt_substring word, const char *name, tt_letter_case rule)
{
    const bool exact = rule == TT_EXACT_SYMBOLS && word.length <= 2;
    return exact ? tt_equals(word, name) : tt_equals_in_any_case(word, name);
}

const tt_unit *tt_unit_take_name(const char **text, tt_letter_case rule)
{
    size_t letters = 0;
    while (is_letter((*text)[letters]))
        letters++;
    for (size_t i = 0; i < TT_COUNT(known); i++) {
        for (const char *const *name = known[i].names; *name; name++) {
            if (letters > 0 ? is_spelt((tt_substring){*text, letters}, *name, rule)
                            : tt_consume(text, *name)) {
                *text += letters;
                return &known[i].value;
            }
        }
    }
    return NULL;
}

/* As in s^2, s**2, s2, s-1 and their superscript forms; 1 if there is none. */
static int take_power(const char **text)
{
    static const char *const superscripts[] = {"\u00b9", "\u00b2", "\u00b3"};
    const char *after = *text;
    if (!tt_consume(&after, "^"))
        tt_consume(&after, "**");
    const int sign = tt_consume_like(&after, "-") || tt_consume(&after, "\u207b") ? -1 : 1;
    int power = 0;
    if (isdigit((unsigned char)*after))
        power = *after++ - '0';
    for (int i = 0; power == 0 && i < (int)TT_COUNT(superscripts); i++)
        if (tt_consume(&after, superscripts[i]))
            power = i + 1;
    if (power == 0 || isdigit((unsigned char)*after))
        return 1;
    *text = after;
    return sign * power;
}

void tt_unit_multiply(tt_unit *product, const tt_unit *factor, int power)
{
    for (int i = 0; i < abs(power); i++) {
        product->scale.times *= power > 0 ? factor->scale.times : factor->scale.over;
        product->scale.over *= power > 0 ? factor->scale.over : factor->scale.times;
    }
    for (int i = 0; i < TT_DIMENSIONS; i++)
        product->powers[i] += power * factor->powers[i];
}

static bool skip_product_sign(const char **text)
{
    return tt_consume_space(text) || tt_consume_like(text, "*") || tt_consume(text, ".") ||
           tt_consume(text, "-");
}

bool tt_unit_parse(tt_substring unit, tt_letter_case rule, tt_unit *product)
{
    *product = (tt_unit){.scale = {1, 1}};
    const char *end = unit.start + unit.length;
    int side = 1;
    const char *text = unit.start;
    if (tt_equals(unit, "1"))
        return true;
    if (tt_consume(&text, "1/"))
        side = -1;
    while (text < end) {
        if (tt_consume(&text, "/")) {
            side = -1;
        } else if (!skip_product_sign(&text)) {
            const tt_unit *factor = tt_unit_take_name(&text, rule);
            if (!factor)
                return false;
            tt_unit_multiply(product, factor, side * take_power(&text));
        }
    }
    return isfinite(product->scale.times * product->scale.over) && product->scale.times > 0 &&
           product->scale.over > 0;
}
