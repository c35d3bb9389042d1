#include "ensemble/statistics/moments.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARTIAL_SUMS = 8
};

/* The members of a leaf that count. */
typedef struct chosen {
    size_t count;
    uint16_t places[TT_LARGEST_LEAF];
    uint8_t replicates[TT_LARGEST_LEAF];
} chosen;

static size_t pairs_before(size_t column)
{
    return column * (column - 1) / 2;
}

static double *products_of(tt_moments_shape shape, const tt_moments *moments)
{
    return (double *)(moments->spreads + shape.columns);
}

size_t tt_moments_bytes(tt_moments_shape shape)
{
    const size_t products = shape.covariance ? pairs_before(shape.columns) : 0;
    return sizeof(tt_moments) + shape.columns * sizeof(tt_spread) + products * sizeof(double);
}

double tt_moments_product(tt_moments_shape shape, const tt_moments *moments, size_t a, size_t b)
{
    if (a == b)
        return moments->spreads[a].squares;
    return products_of(shape, moments)[a > b ? pairs_before(a) + b : pairs_before(b) + a];
}

/* ---- A leaf ---- */

/* Partial sums in a fixed order, which the compiler can vectorize without changing the bits. */
static double dot(const double *a, const double *b, size_t count)
{
    double sums[PARTIAL_SUMS] = {0};
    size_t i = 0;
    for (; i + PARTIAL_SUMS <= count; i += PARTIAL_SUMS)
        for (size_t k = 0; k < PARTIAL_SUMS; k++)
            sums[k] += a[i + k] * b[i + k];
    double sum = 0;
    for (; i < count; i++)
        sum += a[i] * b[i];
    for (size_t k = 0; k < PARTIAL_SUMS; k++)
        sum += sums[k];
    return sum;
}

static void choose(const bool *counted, size_t count, uint64_t first, uint64_t samples,
                   chosen *kept)
{
    uint64_t sample = first % samples;
    kept->count = 0;
    for (size_t i = 0; i < count; i++) {
        kept->places[kept->count] = (uint16_t)i;
        kept->replicates[kept->count] = (uint8_t)(sample % TT_REPLICATES);
        kept->count += counted[i];
        sample = sample + 1 == samples ? 0 : sample + 1;
    }
}

/* Also leaves each member's departure from the mean in `departures`. */
static tt_spread spread_of(const double *values, const chosen *kept, uint64_t first,
                           double *departures)
{
    size_t lowest = kept->places[0];
    size_t highest = lowest;
    tt_spread s = {.origin = values[lowest], .min = values[lowest], .max = values[lowest]};
    double sum = 0;
    for (size_t k = 0; k < kept->count; k++) {
        const size_t i = kept->places[k];
        if (values[i] < s.min)
            s.min = values[i], lowest = i;
        if (values[i] > s.max)
            s.max = values[i], highest = i;
        departures[k] = values[i] - s.origin;
        sum += departures[k];
    }
    s.min_member = first + lowest;
    s.max_member = first + highest;
    s.shift = sum / (double)kept->count;
    for (size_t k = 0; k < kept->count; k++) {
        departures[k] -= s.shift;
        s.residuals[kept->replicates[k]] += departures[k];
    }
    s.squares = dot(departures, departures, kept->count);
    return s;
}

tt_moments *tt_moments_of(tt_moments_shape shape, const tt_observations *seen, size_t start,
                          size_t count)
{
    tt_moments *moments = calloc(1, tt_moments_bytes(shape));
    const size_t pitch = shape.covariance ? count : 0;
    double *departures = malloc((shape.columns * pitch + count) * sizeof *departures);
    if (!moments || !departures) {
        free(moments);
        free(departures);
        return NULL;
    }
    chosen kept = {0};
    choose(seen->counted + start, count, seen->first + start, shape.samples, &kept);
    moments->count = (double)kept.count;
    for (size_t k = 0; k < kept.count; k++)
        moments->counts[kept.replicates[k]]++;
    double *product = products_of(shape, moments);
    for (size_t a = 0; a < shape.columns && kept.count > 0; a++) {
        double *own = departures + a * pitch;
        moments->spreads[a] = spread_of(seen->columns[a] + start, &kept, seen->first + start, own);
        for (size_t b = 0; b < a && shape.covariance; b++)
            *product++ = dot(own, departures + b * pitch, kept.count);
    }
    free(departures);
    return moments;
}

/* ---- Joining, by the pairwise update of Chan, Golub and LeVeque ---- */

static double gap_in(size_t column, const tt_moments *early, const tt_moments *late)
{
    const tt_spread *a = &early->spreads[column];
    const tt_spread *b = &late->spreads[column];
    return (b->origin - a->origin) + (b->shift - a->shift);
}

static void join_spreads(size_t column, tt_moments *early, const tt_moments *late, double weight)
{
    tt_spread *s = &early->spreads[column];
    const tt_spread *other = &late->spreads[column];
    const double gap = gap_in(column, early, late);
    const double moved = gap * (late->count / (early->count + late->count));
    s->shift += moved;
    s->squares += other->squares + gap * gap * weight;
    for (size_t r = 0; r < TT_REPLICATES; r++)
        s->residuals[r] +=
            other->residuals[r] + late->counts[r] * (gap - moved) - early->counts[r] * moved;
    if (other->min < s->min)
        s->min = other->min, s->min_member = other->min_member;
    if (other->max > s->max)
        s->max = other->max, s->max_member = other->max_member;
}

static void join_counted(tt_moments_shape shape, tt_moments *early, const tt_moments *late)
{
    const double weight = early->count * late->count / (early->count + late->count);
    double *product = products_of(shape, early);
    const double *other = products_of(shape, late);
    for (size_t a = 0; a < shape.columns && shape.covariance; a++)
        for (size_t b = 0; b < a; b++)
            *product++ += *other++ + gap_in(a, early, late) * gap_in(b, early, late) * weight;
    for (size_t column = 0; column < shape.columns; column++)
        join_spreads(column, early, late, weight);
    early->count += late->count;
    for (size_t r = 0; r < TT_REPLICATES; r++)
        early->counts[r] += late->counts[r];
}

void tt_moments_join(tt_moments_shape shape, tt_moments *early, const tt_moments *late)
{
    const uint64_t first_leaf = early->first_leaf;
    const uint64_t leaves = early->leaves + late->leaves;
    if (early->count == 0)
        memcpy(early, late, tt_moments_bytes(shape));
    else if (late->count > 0)
        join_counted(shape, early, late);
    early->first_leaf = first_leaf;
    early->leaves = leaves;
}
