#include "study/axis.h"

#include "kernels/math/elementary.h"
#include "kernels/sampling/inverse.h"
#include "study/fields.h"

#include <string.h>

const char *const tt_axis_keys[] = {"from", "to", "count", "spacing", NULL};

/* ---- Reading ---- */

static size_t sign_length(const char *text)
{
    return *text == '+' ? 1 : tt_dash_length(text);
}

/* [1 -2] is one number to YAML, and two to whoever is used to MATLAB. */
static tt_status check_missing_comma(const tt_node *item, tt_error *error)
{
    long open = 0;
    for (const char *c = item->text; *c; c++) {
        open += (*c == '(') - (*c == ')');
        const size_t spaces = strspn(c + 1, " \t");
        const char *sign = c + 1 + spaces;
        const bool ends_number = strchr("0123456789.", *c) != NULL;
        if (open == 0 && ends_number && spaces > 0 && sign_length(sign) > 0 &&
            sign[sign_length(sign)] != ' ')
            return tt_fail_at(error, item->place,
                              "'%s' may be one number or several; put commas between numbers, or "
                              "a space after a sign that joins them",
                              item->text);
    }
    return TT_OK;
}

/* [0,5, 1,5] is four numbers to YAML, and two to whoever typed it. */
static tt_status check_decimal_commas(const tt_node *list, tt_error *error)
{
    const tt_node *joined = NULL;
    bool spaced = false;
    for (const tt_node *item = list->first; item && item->next; item = item->next) {
        const tt_node *next = item->next;
        if (item->place.line == 0 || item->place.line != next->place.line)
            continue;
        if (next->place.column > item->place.column + tt_characters(item->text) + 1)
            spaced = true;
        else if (!joined && tt_is_digits(item->text + sign_length(item->text)) &&
                 strspn(next->text, "0123456789") > 0 && !strchr(next->text, '.'))
            joined = item;
    }
    if (joined && spaced)
        return tt_fail_at(error, joined->place,
                          "'%s,%s' may be one number or two; write decimals with a point, and put "
                          "a space after each comma",
                          joined->text, joined->next->text);
    return TT_OK;
}

static tt_status read_listed(const tt_node *list, tt_arena *arena, tt_axis *axis, tt_error *error)
{
    const size_t count = tt_node_count(list);
    if (count == 0)
        return tt_fail_at(error, list->place, "the list for %s is empty", list->key);
    double *points = tt_arena_alloc(arena, count, sizeof *points);
    const char *what = tt_arena_print(arena, "a point of %s", list->key);
    if (!points || !what)
        return tt_fail_memory(error);
    size_t i = 0;
    for (const tt_node *item = list->first; item; item = item->next) {
        TT_TRY(tt_read_number(item, what, &points[i++], error));
        TT_TRY(check_missing_comma(item, error));
    }
    *axis = (tt_axis){.count = count, .listed = points, .from = points[0], .to = points[count - 1]};
    return check_decimal_commas(list, error);
}

static tt_status read_spacing(const tt_node *spacing, tt_axis *axis, tt_error *error)
{
    TT_TRY(tt_require_text(spacing, "spacing", "linear or log", error));
    axis->logarithmic = strcmp(spacing->text, "log") == 0;
    if (!axis->logarithmic && strcmp(spacing->text, "linear") != 0)
        return tt_fail_at(error, spacing->place, "spacing must be linear or log, but is '%s'",
                          spacing->text);
    const bool one_sign = (axis->from > 0 && axis->to > 0) || (axis->from < 0 && axis->to < 0);
    if (axis->logarithmic && !one_sign)
        return tt_fail_at(error, spacing->place,
                          "log spacing needs ends that have the same sign and are not 0");
    return TT_OK;
}

tt_status tt_axis_read(const tt_node *value, tt_arena *arena, tt_axis *axis, tt_error *error)
{
    if (value->kind == TT_NODE_LIST)
        return read_listed(value, arena, axis, error);
    const tt_node *part = NULL;
    TT_TRY(tt_require_key(value, "a grid axis", "from", &part, error));
    TT_TRY(tt_read_number(part, "from", &axis->from, error));
    TT_TRY(tt_require_key(value, "a grid axis", "to", &part, error));
    TT_TRY(tt_read_number(part, "to", &axis->to, error));
    TT_TRY(tt_require_key(value, "a grid axis", "count", &part, error));
    TT_TRY(tt_read_count(part, "count", &axis->count, error));
    part = tt_node_find(value, "spacing");
    return part ? read_spacing(part, axis, error) : TT_OK;
}

/* ---- Points ---- */

/* Weighting the ends, rather than adding steps, keeps a symmetric axis symmetric with an exact 0 in
 * the middle, and rounds only once when the ends are whole numbers. */
static double between(double from, double to, double index, double last)
{
    const double sum = from * (last - index) + to * index;
    return isfinite(sum) ? sum / last : from * ((last - index) / last) + to * (index / last);
}

/* People expect 10 and 100 between 1 and 1000, and select results by those numbers. */
static double snap_to_decade(double x, double logarithm)
{
    const double decade = nearbyint(logarithm / M_LN10);
    if (fabs(decade) > 22) /* where powers of ten cease to be exact */
        return x;
    double power = 1;
    for (int i = 0; i < (int)fabs(decade); i++)
        power *= 10;
    if (decade < 0)
        power = 1 / power;
    return fabs(x - power) <= 0x1p-50 * (2 + 2 * fabs(decade)) * power ? power : x;
}

static double between_logarithms(double from, double to, double index, double last)
{
    const double logarithm = between(tt_log(fabs(from)), tt_log(fabs(to)), index, last);
    return copysign(snap_to_decade(tt_exp(logarithm), logarithm), from);
}

double tt_axis_point(const tt_axis *axis, uint64_t index)
{
    if (axis->listed)
        return axis->listed[index];
    const double from = axis->from;
    const double to = axis->to;
    if (index == 0 || index == axis->count - 1)
        return index == 0 ? from : to;
    const double last = (double)(axis->count - 1);
    const double point = axis->logarithmic ? between_logarithms(from, to, (double)index, last)
                                           : between(from, to, (double)index, last);
    return tt_clamp(point, lesser(from, to), greater(from, to));
}
