#include "output/grid_statistics.h"

#include "study/grid.h"
#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOMENTS = 2,
    AXIS_PIECE = 1024
};

/* About the first value, so that a large mean costs no digits. */
typedef struct tt_point_sums {
    double count, origin, sum, squares;
    double failures;
} sums;

static bool samples_meet_a_grid(const tt_design *design)
{
    return design->samples > 1 && design->members > design->samples;
}

double tt_grid_statistics_bytes(const tt_design *design)
{
    if (!samples_meet_a_grid(design))
        return 0;
    const double points = (double)design->members / (double)design->samples;
    const double variables = (double)(design->output_count + design->axis_count + 2);
    return variables * (2048 + points * MOMENTS * sizeof(double));
}

static void put_axis(const tt_grid_statistics *grid, tt_dataset *dataset, size_t index,
                     int dimension)
{
    const tt_axis *axis = &grid->design->values[grid->design->varying[index]].axis;
    const int id = tt_dataset_define(dataset, grid->group, tt_varying_label(grid->design, index),
                                     NC_DOUBLE, 1, &dimension);
    for (size_t first = 0; first < axis->count; first += AXIS_PIECE) {
        double points[AXIS_PIECE];
        const size_t count = tt_least(axis->count - first, AXIS_PIECE);
        for (size_t i = 0; i < count; i++)
            points[i] = tt_axis_point(axis, first + i);
        TT_NC(dataset, nc_put_vara(grid->group, id, &first, &count, points));
    }
}

void tt_grid_statistics_define(tt_grid_statistics *grid, tt_dataset *dataset,
                               const tt_design *design)
{
    static const char *const moments[MOMENTS] = {"mean", "std"};
    static const tt_label moment = {"moment", "", "statistic over the samples that did not fail"};
    static const tt_label failures = {"failure_share", "1", "share of the samples that failed"};
    if (!samples_meet_a_grid(design))
        return;
    const size_t rank = tt_grid_rank(design) - 1;
    const int group =
        tt_dataset_group(dataset, tt_dataset_group(dataset, dataset->root, "statistics"), "grid");
    *grid = (tt_grid_statistics){.design = design, .group = group};
    grid->sums = tt_arena_alloc(&grid->arena, design->output_count, sizeof(sums));
    if (!grid->sums)
        tt_dataset_note(dataset, NC_ENOMEM);

    int dimensions[TT_MOST_DIMENSIONS] = {0};
    for (size_t d = 0; d < rank; d++) {
        const tt_dimension dimension = tt_grid_dimension(design, d);
        dimensions[d] = tt_dataset_dimension(dataset, group, dimension.name, dimension.length);
        if (d < design->axis_count)
            put_axis(grid, dataset, d, dimensions[d]);
    }
    dimensions[rank] = tt_dataset_dimension(dataset, group, moment.name, MOMENTS);
    const int names = tt_dataset_define(dataset, group, &moment, NC_STRING, 1, &dimensions[rank]);
    TT_NC(dataset, nc_put_var(group, names, moments));
    grid->failure_share = tt_dataset_define(dataset, group, &failures, NC_DOUBLE, rank, dimensions);
    grid->first_output = grid->failure_share + 1;
    for (size_t i = 0; i < design->output_count; i++)
        tt_dataset_define(dataset, group, &design->outputs[i].label, NC_DOUBLE, rank + 1,
                          dimensions);
}

/* Writes `width` numbers for each of some consecutive points. */
static void put_points(const tt_grid_statistics *grid, tt_dataset *dataset, int variable,
                       uint64_t first, size_t count, size_t width, const double *values)
{
    const uint64_t samples = grid->design->samples;
    for (size_t done = 0; done < count;) {
        size_t corner[TT_MOST_DIMENSIONS] = {0};
        size_t extent[TT_MOST_DIMENSIONS] = {0};
        const size_t held = tt_grid_box(grid->design, (first + done) * samples,
                                        (count - done) * samples, corner, extent);
        extent[tt_grid_rank(grid->design) - 1] = width;
        TT_NC(dataset, nc_put_vara(grid->group, variable, corner, extent, values + done * width));
        done += held / samples;
    }
}

/* Returns how many points end in the snapshot, and gives each its moments and its share of
 * failures.
 */
static size_t sum_output(sums *open, const tt_snapshot *snapshot, size_t output, uint64_t samples,
                         double *moments, double *failures)
{
    const double *values = snapshot->outputs[output];
    sums s = *open;
    size_t ended = 0;
    uint64_t left = samples - snapshot->first % samples;
    for (size_t i = 0; i < snapshot->count; i++) {
        const bool failed = tt_member_failed(tt_status_at(snapshot, i));
        s.failures += failed;
        if (!failed && !isnan(values[i])) {
            if (s.count++ == 0)
                s.origin = values[i];
            s.sum += values[i] - s.origin;
            s.squares += (values[i] - s.origin) * (values[i] - s.origin);
        }
        if (--left > 0)
            continue;
        const double variance = (s.squares - s.sum * (s.sum / s.count)) / (s.count - 1);
        moments[MOMENTS * ended] = s.count > 0 ? s.origin + s.sum / s.count : (double)NAN;
        moments[MOMENTS * ended + 1] =
            s.count > 1 && !isnan(variance) ? sqrt(fmax(variance, 0)) : (double)NAN;
        failures[ended++] = s.failures / (double)samples;
        s = (sums){0};
        left = samples;
    }
    *open = s;
    return ended;
}

void tt_grid_statistics_put(tt_grid_statistics *grid, tt_dataset *dataset,
                            const tt_snapshot *snapshot)
{
    const tt_design *design = grid->design;
    if (!design)
        return;
    const uint64_t first = snapshot->first / design->samples;
    const size_t most = snapshot->count / design->samples + 1;
    double *failures = calloc((1 + MOMENTS) * most, sizeof *failures);
    if (!failures) {
        tt_dataset_note(dataset, NC_ENOMEM);
        return;
    }
    size_t ended = 0;
    for (size_t i = 0; i < design->output_count; i++) {
        ended = sum_output(&grid->sums[i], snapshot, i, design->samples, failures + most, failures);
        put_points(grid, dataset, grid->first_output + (int)i, first, ended, MOMENTS,
                   failures + most);
    }
    put_points(grid, dataset, grid->failure_share, first, ended, 1, failures);
    free(failures);
}
