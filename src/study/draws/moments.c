/* Integrals over a draw are taken over its normal score, by the trapezoid rule, which converges
 * very fast under a Gaussian weight. They use the draw's standard form, so that 1e9 +- 1e-3 loses
 * no digits. The results decide draws, so all of it is in our own arithmetic. */
#include "study/draws/moments.h"

#include "kernels/math/exp_log.h"
#include "kernels/sampling/convert.h"

enum {
    NODES_IN_A_UNIT = 128,
    MIDDLE = 8 * NODES_IN_A_UNIT,
    NODES = 2 * MIDDLE + 1
};

static double score_at(int node)
{
    return (double)(node - MIDDLE) / NODES_IN_A_UNIT;
}

static double weight_at(int node)
{
    return tt_exp(-0.5 * score_at(node) * score_at(node)) * (0.3989422804014327 / NODES_IN_A_UNIT);
}

static tt_draw standard_form(tt_draw draw)
{
    const tt_family family = draw.family;
    if (family != TT_WEIBULL)
        draw.parameters[0] = family == TT_RAYLEIGH || family == TT_EXPONENTIAL;
    draw.parameters[1] = draw.parameters[2] = 1;
    draw.bounds[0] = -HUGE_VAL;
    draw.bounds[1] = HUGE_VAL;
    return draw;
}

/* Fills `offsets` with the standard form's distances from its mean, at the nodes. */
static tt_draw_spread tabulate(const tt_draw *draw, double *offsets)
{
    const tt_draw standard = standard_form(*draw);
    for (int i = 0; i < NODES; i++) {
        offsets[i] = score_at(i);
        tt_draw_convert(standard, true, 1, &offsets[i]);
    }
    const double median = offsets[MIDDLE];
    double shift = 0;
    for (int i = 1; i <= MIDDLE; i++) /* in pairs, so that symmetry cancels */
        shift += weight_at(MIDDLE + i) * (offsets[MIDDLE + i] + offsets[MIDDLE - i] - 2 * median);
    double variance = 0;
    for (int i = 0; i < NODES; i++) {
        offsets[i] -= median + shift;
        variance += weight_at(i) * offsets[i] * offsets[i];
    }
    return (tt_draw_spread){median + shift, sqrt(variance)};
}

static tt_draw_spread normal_moments(const tt_draw *draw)
{
    const double *p = draw->parameters;
    if (!draw->bounded)
        return (tt_draw_spread){p[0], p[1]};
    double offsets[NODES];
    const tt_draw_spread standard = tabulate(draw, offsets);
    const bool symmetric = p[0] - draw->bounds[0] == draw->bounds[1] - p[0];
    return (tt_draw_spread){symmetric ? p[0] : p[0] + p[1] * standard.mean, p[1] * standard.sd};
}

/* (exp(x) - 1) / x, without cancellation. */
static double mean_growth(double x)
{
    return x < 1e-4 ? 1 + x / 2 + x * x / 6 : (tt_exp(x) - 1) / x;
}

/* Stirling's series, once the argument has been raised to where that is exact to rounding. */
static double log_gamma(double x)
{
    double product = 1;
    while (x < 20)
        product *= x++;
    const double w = 1 / (x * x);
    const double series = (1.0 / 12 - w * (1.0 / 360 - w * (1.0 / 1260 - w / 1680))) / x;
    return (x - 0.5) * tt_log(x) - x + 0.9189385332046728 + series - tt_log(product);
}

static tt_draw_spread weibull_moments(double shape, double scale)
{
    const double first = log_gamma(1 + 1 / shape);
    const double excess = log_gamma(1 + 2 / shape) - 2 * first;
    const double mean = scale * tt_exp(first);
    return (tt_draw_spread){mean, mean * sqrt(excess * mean_growth(excess))};
}

tt_draw_spread tt_draw_moments(const tt_draw *draw)
{
    const double *p = draw->parameters;
    switch (draw->family) {
    case TT_UNIFORM:
        return (tt_draw_spread){p[0] / 2 + p[1] / 2, (p[1] - p[0]) / sqrt(12)};
    case TT_NORMAL:
        return normal_moments(draw);
    case TT_LOGNORMAL: {
        const double mean = tt_exp(p[0] + p[1] * p[1] / 2);
        return (tt_draw_spread){mean, mean * p[1] * sqrt(mean_growth(p[1] * p[1]))};
    }
    case TT_TRIANGULAR: {
        const double peak = draw->shares[0];
        return (tt_draw_spread){p[1] + ((p[0] - p[1]) + (p[2] - p[1])) / 3,
                                (p[2] - p[0]) * sqrt((1 - peak + peak * peak) / 18)};
    }
    case TT_RAYLEIGH:
        return (tt_draw_spread){p[0] * sqrt(M_PI / 2), p[0] * sqrt(2 - M_PI / 2)};
    case TT_EXPONENTIAL:
        return (tt_draw_spread){p[0], p[0]};
    case TT_WEIBULL:
        return weibull_moments(p[0], p[1]);
    case TT_LISTED:
        return (tt_draw_spread){p[0], p[1]};
    default:
        return (tt_draw_spread){M_PI / 2, sqrt(M_PI * M_PI / 4 - 2)};
    }
}

/* The weight of exp(sigma z) lies beyond any nodes, but its terms are sigma^k / sqrt(k!). A normal
 * has the shape of sigma = 0. */
static void expand_exponential(double sigma, tt_draw_shape *shape)
{
    shape->terms[0] = 1 / sqrt(mean_growth(sigma * sigma));
    for (int k = 1; k < TT_SHAPE_TERMS; k++)
        shape->terms[k] = shape->terms[k - 1] * sigma / sqrt(k + 1);
}

static void expand_by_quadrature(const tt_draw *draw, tt_draw_shape *shape)
{
    double offsets[NODES];
    const double sd = tabulate(draw, offsets).sd;
    for (int i = 0; i < NODES; i++) {
        const double weighted = weight_at(i) * offsets[i] / sd;
        double before = 0;
        double hermite = 1;
        for (int k = 0; k < TT_SHAPE_TERMS; k++) {
            const double next = (score_at(i) * hermite - sqrt(k) * before) / sqrt(k + 1);
            before = hermite;
            hermite = next;
            shape->terms[k] += weighted * hermite;
        }
    }
}

/* By parts, a jump at the score z adds its height times phi(z) h[k - 1](z) / sqrt(k) to term k. */
static void expand_jumps(const tt_value *value, tt_draw_shape *shape)
{
    for (const tt_outcome *o = value->outcomes; o + 1 < value->outcomes + value->outcome_count;
         o++) {
        const double z = tt_normal_quantile(tt_inner_share(o->share));
        const double height = (o[1].value - o->value) / value->draw.parameters[1];
        double before = 0;
        double hermite = height * tt_exp(-0.5 * z * z) * 0.3989422804014327;
        for (int k = 0; k < TT_SHAPE_TERMS; k++) {
            shape->terms[k] += hermite / sqrt(k + 1);
            const double next = (z * hermite - sqrt(k) * before) / sqrt(k + 1);
            before = hermite;
            hermite = next;
        }
    }
}

bool tt_draw_find_shape(const tt_value *value, tt_draw_shape *shape)
{
    const tt_draw *draw = &value->draw;
    *shape = (tt_draw_shape){.jumps = value->outcomes != NULL};
    if (value->outcomes) {
        expand_jumps(value, shape);
        return true;
    }
    if (tt_takes_scores(*draw))
        expand_exponential(draw->family == TT_LOGNORMAL ? draw->parameters[1] : 0, shape);
    else
        expand_by_quadrature(draw, shape);
    const double captured = tt_shapes_correlation(shape, shape, 1);
    if (!(captured > 1 - 1e-6))
        return false;
    for (int k = 0; k < TT_SHAPE_TERMS; k++)
        shape->terms[k] /= sqrt(captured);
    return true;
}

/* Mehler's formula: the polynomials of degree k of two scores have correlation r^k, and those of
 * different degrees none. */
double tt_shapes_correlation(const tt_draw_shape *a, const tt_draw_shape *b, double of_scores)
{
    double sum = 0;
    for (int k = TT_SHAPE_TERMS; k-- > 0;)
        sum = (sum + a->terms[k] * b->terms[k]) * of_scores;
    return sum;
}
