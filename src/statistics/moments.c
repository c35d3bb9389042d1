#include "statistics/moments.h"

#include "host/avx2_function.h"
#include "kernels/statistics/leaf.h"
#include "support/sizes.h"

#include <stdlib.h>
#include <string.h>

/* With no draws there are no intervals, and members may as well take the replicates in turn. */
tt_moments_shape tt_moments_shape_of(const tt_design *design, size_t columns, bool covariance)
{
    const uint64_t samples = tt_is_random(design) ? design->samples : TT_REPLICATES;
    return (tt_moments_shape){columns, covariance, samples, design->avx2};
}

static double *products_of(tt_moments_shape shape, const tt_moments *moments)
{
    return (double *)(moments->spreads + shape.columns);
}

size_t tt_moments_bytes(tt_moments_shape shape)
{
    const size_t products = shape.covariance ? tt_pair_place(shape.columns, 0) : 0;
    return sizeof(tt_moments) + shape.columns * sizeof(tt_spread) + products * sizeof(double);
}

double tt_moments_product(tt_moments_shape shape, const tt_moments *moments, size_t a, size_t b)
{
    if (a == b)
        return moments->spreads[a].squares;
    return products_of(shape, moments)[a > b ? tt_pair_place(a, b) : tt_pair_place(b, a)];
}

/* ---- A leaf ---- */

/* `departures` has room for each column, or without covariance for one. */
INLINE void sum_leaf(tt_moments_shape shape, tt_leaf leaf, double *const *columns, size_t start,
                     double *departures, tt_moments *moments)
{
    const size_t pitch = shape.covariance ? (size_t)leaf.size : 0;
    double *product = products_of(shape, moments);
    moments->count = tt_count_leaf(leaf);
    tt_sum_replicates(leaf, leaf.weights, moments->counts);
    for (size_t a = 0; a < shape.columns && moments->count > 0; a++) {
        double *own = departures + a * pitch;
        tt_spread_leaf(leaf, moments->count, columns[a] + start, own, &moments->spreads[a]);
        for (size_t b = 0; b < a && shape.covariance; b++)
            *product++ = tt_sum_products(own, departures + b * pitch, leaf.size);
    }
}

TT_AVX2_FUNCTION void sum_leaf_avx2(tt_moments_shape shape, tt_leaf leaf, double *const *columns,
                                    size_t start, double *departures, tt_moments *moments)
{
    sum_leaf(shape, leaf, columns, start, departures, moments);
}

tt_moments *tt_moments_of(tt_moments_shape shape, const tt_observations *seen, size_t start,
                          size_t count)
{
    const size_t bytes = (1 + (shape.covariance ? shape.columns : 1)) * count * sizeof(double);
    tt_moments *moments = calloc(1, tt_moments_bytes(shape));
    double *weights = aligned_alloc(TT_CACHE_LINE, tt_round_up(bytes, TT_CACHE_LINE));
    if (!moments || !weights) {
        free(moments);
        free(weights);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = seen->counted[start + i];
    const tt_leaf leaf = {seen->first + start, (int)count, shape.samples, weights};
    if (shape.avx2)
        sum_leaf_avx2(shape, leaf, seen->columns, start, weights + count, moments);
    else
        sum_leaf(shape, leaf, seen->columns, start, weights + count, moments);
    free(weights);
    return moments;
}

tt_moments *tt_moments_from(tt_moments_shape shape, const double *sums)
{
    tt_moments *moments = calloc(1, tt_moments_bytes(shape));
    if (!moments)
        return NULL;
    for (size_t r = 0; r < TT_REPLICATES; r++)
        moments->count += sums[r];
    if (moments->count > 0)
        memcpy((char *)moments + offsetof(tt_moments, counts), sums,
               tt_moments_bytes(shape) - offsetof(tt_moments, counts));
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
