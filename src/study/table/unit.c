#include "study/table/unit.h"

#include <string.h>

static tt_status find_scale_to_si(tt_substring unit, const char *name, tt_place place,
                                  tt_unit_factor *scale, tt_error *error)
{
    tt_unit given;
    /* A lone g may as well be the acceleration of gravity as the gram. */
    if (tt_equals(unit, "g") || !tt_unit_parse(unit, TT_EXACT_SYMBOLS, &given))
        return tt_fail_at(
            error, place,
            "cannot convert '%.*s' to SI; give the unit of %s under 'units:' in the model",
            (int)unit.length, unit.start, name);
    *scale = given.scale;
    return TT_OK;
}

tt_status tt_unit_factor_find(tt_substring unit, const tt_label *input, tt_place place,
                              tt_unit_factor *scale, tt_error *error)
{
    *scale = (tt_unit_factor){1, 1};
    if (unit.length == 0 || tt_equals(unit, input->unit))
        return TT_OK;
    if (!*input->unit)
        return find_scale_to_si(unit, input->name, place, scale, error);
    const int length = (int)unit.length;
    tt_unit given, wanted;
    if (!tt_unit_parse(unit, TT_ANY_CASE, &given))
        return tt_fail_at(error, place, "unknown unit '%.*s'; %s is in %s", length, unit.start,
                          input->name, input->unit);
    if (!tt_unit_parse(tt_substring_of(input->unit), TT_EXACT_SYMBOLS, &wanted) ||
        memcmp(given.powers, wanted.powers, sizeof given.powers) != 0)
        return tt_fail_at(error, place, "the unit '%.*s' does not fit %s, which is in %s", length,
                          unit.start, input->name, input->unit);
    tt_unit_multiply(&given, &wanted, -1);
    if (given.scale.times != given.scale.over)
        *scale = given.scale;
    return TT_OK;
}
