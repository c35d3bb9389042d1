#include "study/draws/copula.h"

#include <math.h>
#include <string.h>

/* A score with less variance of its own than this is wholly decided by those before it. */
#define NO_VARIANCE 1e-12

size_t tt_copula_position(const tt_copula *copula, size_t input)
{
    size_t i = 0;
    while (i < copula->count && copula->inputs[i] != input)
        i++;
    return i;
}

double tt_copula_parameter(const tt_draw_shape *a, const tt_draw_shape *b, double of_values)
{
    if (fabs(of_values) == 1 || tt_shapes_correlation(a, b, of_values) == of_values)
        return of_values;
    double low = -tt_shapes_reach(a, b);
    double high = tt_shapes_reach(a, b);
    for (int i = 0; i < 60; i++) {
        const double middle = (low + high) / 2;
        if (tt_shapes_correlation(a, b, middle) < of_values)
            low = middle;
        else
            high = middle;
    }
    return high;
}

static void lay_out(tt_copula *c, const tt_correlation *pairs, size_t count)
{
    memset(c->factor, 0, sizeof c->factor);
    for (size_t k = 0; k < count; k++) {
        const size_t i = tt_copula_position(c, pairs[k].first);
        const size_t j = tt_copula_position(c, pairs[k].second);
        if (i < c->count && j < c->count)
            c->factor[i > j ? i : j][i > j ? j : i] = pairs[k].value;
    }
}

static bool factor_row(tt_copula *c, size_t i)
{
    double *row = c->factor[i];
    double variance = 1;
    for (size_t j = 0; j < i; j++) {
        const double *earlier = c->factor[j];
        for (size_t k = 0; k < j; k++)
            row[j] -= row[k] * earlier[k];
        if (earlier[j] == 0 && row[j] * row[j] > NO_VARIANCE)
            return false;
        row[j] = earlier[j] == 0 ? 0 : row[j] / earlier[j];
        variance -= row[j] * row[j];
    }
    row[i] = variance > NO_VARIANCE ? sqrt(variance) : 0;
    return variance >= -NO_VARIANCE;
}

static bool factor(tt_copula *c, const tt_correlation *pairs, size_t count)
{
    lay_out(c, pairs, count);
    for (size_t i = 0; i < c->count; i++)
        if (!factor_row(c, i))
            return false;
    return true;
}

bool tt_copula_factor(tt_copula *copula, const tt_correlation *pairs, size_t count)
{
    if (factor(copula, pairs, count))
        return true;
    for (size_t i = copula->count; i-- > 0;) {
        uint64_t *at = &copula->inputs[i];
        const uint64_t input = *at;
        const size_t after = (--copula->count - i) * sizeof *at;
        memmove(at, at + 1, after);
        if (factor(copula, pairs, count)) {
            memmove(at + 1, at, after);
            *at = input;
            copula->count++;
        }
    }
    return false;
}
