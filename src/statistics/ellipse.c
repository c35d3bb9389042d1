#include "statistics/ellipse.h"

#include "kernels/math/exp_log.h"
#include "kernels/math/inverse_trig.h"

#include <math.h>
#include <stdlib.h>

#define NONE ((double)NAN)

tt_status tt_cloud_add(tt_cloud *cloud, const tt_design *design, const tt_observations *outputs,
                       tt_error *error)
{
    double *const columns[] = {outputs->columns[design->ellipse[0]],
                               outputs->columns[design->ellipse[1]]};
    bool *counted = malloc(outputs->count * sizeof *counted);
    if (!counted)
        return tt_fail_memory(error);
    for (size_t i = 0; i < outputs->count; i++)
        counted[i] = outputs->counted[i] && isfinite(columns[0][i]) && isfinite(columns[1][i]);
    const tt_observations seen = {outputs->first, outputs->count, columns, counted};
    tt_plane_add(&cloud->plane, &seen);
    const tt_status status =
        cloud->plane.failed ? tt_fail_memory(error) : tt_tree_add(&cloud->tree, &seen, error);
    free(counted);
    return status;
}

void tt_cloud_pack(const tt_cloud *cloud, tt_text *bytes)
{
    tt_tree_pack(&cloud->tree, bytes);
    tt_plane_pack(&cloud->plane, bytes);
}

tt_status tt_cloud_absorb(tt_cloud *cloud, tt_reader *reader, tt_error *error)
{
    TT_TRY(tt_tree_absorb(&cloud->tree, reader, error));
    tt_plane_absorb(&cloud->plane, reader);
    return cloud->plane.failed ? tt_fail_memory(error) : TT_OK;
}

void tt_cloud_clear(tt_cloud *cloud)
{
    tt_tree_clear(&cloud->tree);
    tt_plane_clear(&cloud->plane);
}

/* ---- Finishing ---- */

/* The covariance's eigenvalues, and the unit vector of the larger. */
typedef struct principal_axes {
    double major, minor;
    double along[2];
} principal_axes;

static principal_axes axes_of(tt_moments_shape shape, const tt_moments *total)
{
    const double xx = tt_moments_product(shape, total, 0, 0) / (total->count - 1);
    const double yy = tt_moments_product(shape, total, 1, 1) / (total->count - 1);
    const double xy = tt_moments_product(shape, total, 0, 1) / (total->count - 1);
    const double half = (xx - yy) / 2;
    const double root = sqrt(half * half + xy * xy);
    const double major = (xx + yy) / 2 + root;
    if (root == 0)
        return (principal_axes){major, major, {1, 0}};
    const double x = half >= 0 ? root + half : fabs(xy);
    const double y = half >= 0 ? xy : xy < 0 ? half - root : root - half;
    const double length = sqrt(x * x + y * y);
    return (principal_axes){major, fmax(xx * yy - xy * xy, 0) / major, {x / length, y / length}};
}

/* Some members, at one distance from the centre. */
typedef struct ring {
    double radius, count;
} ring;

static int by_radius(const void *left, const void *right)
{
    const double a = ((const ring *)left)->radius;
    const double b = ((const ring *)right)->radius;
    return (a > b) - (a < b);
}

static double radius_at(const ring *rings, size_t count, double rank)
{
    size_t i = 0;
    for (double below = rings[0].count; below <= rank && i + 1 < count;)
        below += rings[++i].count;
    return rings[i].radius;
}

/* A cloud on a line has no width to be outside of. */
static bool is_inside(const tt_ellipse *e, size_t level, const principal_axes *axes,
                      const double offset[2])
{
    const double along = offset[0] * axes->along[0] + offset[1] * axes->along[1];
    const double across = offset[1] * axes->along[0] - offset[0] * axes->along[1];
    const double u = e->semi_major[level] > 0 ? along / e->semi_major[level] : 0;
    const double v =
        e->semi_minor[level] > 1e-7 * e->semi_major[level] ? across / e->semi_minor[level] : 0;
    return u * u + v * v <= 1;
}

/* Each member is taken to be at the middle of its cell. */
static void measure(const tt_plane *plane, const principal_axes *axes, ring *rings, tt_ellipse *e)
{
    const double side = tt_plane_side(plane);
    double inside[TT_ELLIPSES] = {0};
    size_t count = 0;
    for (const tt_cell *cell = plane->slots; cell < plane->slots + TT_CELL_SLOTS; cell++) {
        if (cell->count == 0)
            continue;
        const double offset[] = {((double)cell->index[0] + 0.5) * side - e->centre[0],
                                 ((double)cell->index[1] + 0.5) * side - e->centre[1]};
        rings[count++] =
            (ring){sqrt(offset[0] * offset[0] + offset[1] * offset[1]), (double)cell->count};
        for (size_t k = 0; k < TT_ELLIPSES; k++)
            inside[k] += is_inside(e, k, axes, offset) ? (double)cell->count : 0;
    }
    qsort(rings, count, sizeof *rings, by_radius);
    for (size_t k = 0; k < TT_ELLIPSES; k++) {
        const double rank = tt_ellipse_probabilities[k] * (double)(e->count - 1);
        const double below = radius_at(rings, count, floor(rank));
        const double above = radius_at(rings, count, ceil(rank));
        e->radius[k] = axes->major > 0 ? below + (rank - floor(rank)) * (above - below) : 0;
        e->inside[k] = inside[k] / (double)e->count;
    }
    e->cep = e->radius[0];
    e->radius_error = side * M_SQRT1_2;
}

static tt_status describe(const tt_cloud *cloud, const tt_moments *total, tt_ellipse *e,
                          tt_error *error)
{
    e->count = (uint64_t)fmin(fmax(total->count, 0), (double)TT_MOST_MEMBERS);
    for (size_t i = 0; i < 2 && e->count > 0; i++)
        e->centre[i] = total->spreads[i].origin + total->spreads[i].shift;
    if (e->count < 2 || cloud->plane.used == 0)
        return TT_OK;
    const principal_axes axes = axes_of(cloud->tree.shape, total);
    if (!isfinite(axes.major + axes.minor))
        return TT_OK;
    e->angle = tt_atan2(axes.along[1], axes.along[0]);
    for (size_t k = 0; k < TT_ELLIPSES; k++) {
        const double chi_squared = -2 * tt_log(1 - tt_ellipse_probabilities[k]);
        e->semi_major[k] = sqrt(chi_squared * axes.major);
        e->semi_minor[k] = sqrt(chi_squared * axes.minor);
    }
    ring *rings = calloc(cloud->plane.used, sizeof *rings);
    if (!rings)
        return tt_fail_memory(error);
    measure(&cloud->plane, &axes, rings, e);
    free(rings);
    return TT_OK;
}

tt_status tt_infer_ellipse(const tt_cloud *cloud, tt_ellipse *ellipse, tt_error *error)
{
    tt_ellipse *e = ellipse;
    *e = (tt_ellipse){.centre = {NONE, NONE}, .angle = NONE, .cep = NONE, .radius_error = NONE};
    for (size_t k = 0; k < TT_ELLIPSES; k++)
        e->semi_major[k] = e->semi_minor[k] = e->inside[k] = e->radius[k] = NONE;
    tt_moments *total = tt_tree_total(&cloud->tree);
    const tt_status status = total ? describe(cloud, total, e, error) : tt_fail_memory(error);
    free(total);
    return status;
}
