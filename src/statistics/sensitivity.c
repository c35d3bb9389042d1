#include "statistics/sensitivity.h"

#include "statistics/inference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

/* Fills one output's columns: the variance's, and then a first-order and a total one for each draw.
 */
static void contrast(const tt_design *design, const double *a, size_t count, double *const *columns,
                     bool *counted)
{
    const size_t pitch = design->sensitive_count * count;
    const double *b = a + pitch;
    for (size_t k = 0; k < count; k++)
        columns[0][k] = (a[k] - b[k]) * (a[k] - b[k]);
    for (size_t draw = 0; draw < design->draw_count; draw++) {
        const double *mixed = a + (2 + draw) * pitch;
        for (size_t k = 0; k < count; k++) {
            const double change = mixed[k] - a[k];
            columns[1 + 2 * draw][k] = change * ((b[k] - a[k]) + (b[k] - mixed[k]));
            columns[2 + 2 * draw][k] = change * change;
            counted[k] &= !isnan(change) && !isnan(b[k]);
        }
    }
}

tt_status tt_contrasts_add(tt_tree *contrasts, const tt_design *design, uint64_t first,
                           size_t count, const double *values, tt_error *error)
{
    tt_arena arena = {0};
    double **columns = tt_arena_columns(&arena, tt_contrast_count(design), count);
    bool *counted = tt_arena_alloc(&arena, count, sizeof *counted);
    tt_status status = columns && counted ? TT_OK : tt_fail_memory(error);
    if (status == TT_OK) {
        memset(counted, true, count);
        for (size_t i = 0; i < design->sensitive_count; i++)
            contrast(design, values + i * count, count, columns + i * (1 + 2 * design->draw_count),
                     counted);
        status = tt_tree_add(contrasts, &(tt_observations){first, count, columns, counted}, error);
    }
    tt_arena_free(&arena);
    return status;
}

/* The ratio of two means, and its interval to first order. */
static void divide(const tt_moments *moments, const tt_spread *above, const tt_spread *below,
                   double *ratio, double *interval)
{
    const double variance = below->origin + below->shift;
    *ratio = *interval = (double)NAN;
    if (!(variance > 0 && isfinite(variance)))
        return;
    *ratio = (above->origin + above->shift) / variance;
    double residuals[TT_REPLICATES];
    for (size_t r = 0; r < TT_REPLICATES; r++)
        residuals[r] = (above->residuals[r] - *ratio * below->residuals[r]) / variance;
    *interval = tt_replicate_interval(moments, residuals);
}

/* The largest size among the outputs in this one's unit, if it has a unit. */
static double largest_alike(const tt_summary *summary, size_t output)
{
    const tt_output *outputs = summary->design->outputs;
    const char *unit = outputs[output].label.unit;
    double largest = 0;
    for (size_t i = 0; *unit && strcmp(unit, "1") != 0 && i < summary->design->output_count; i++)
        if (strcmp(outputs[i].label.unit, unit) == 0)
            largest = fmax(largest, fmax(summary->statistics[i].max, -summary->statistics[i].min));
    return largest;
}

/* Whether an output varies only by rounding, which grows as a random walk; or is held at 0 by
 * a stop, as the height of a landing is; or is an energy that varies by no more than its error. */
static bool is_constant(const tt_summary *summary, size_t output)
{
    const tt_output *own = &summary->design->outputs[output];
    const tt_statistic *s = &summary->statistics[output];
    const double epsilon = summary->precision == TT_DOUBLE ? DBL_EPSILON : (double)FLT_EPSILON;
    const double size = fmax(s->max, -s->min);
    const double roundings = 8 + sqrt((double)tt_usual_steps(&summary->plan));
    const bool is_energy = own->kind == TT_OUTPUT_QUANTITY &&
                           summary->design->model->variables[own->quantity].role == TT_ROLE_ENERGY;
    const bool all_stopped = summary->counts[TT_MEMBER_OK] == 0;
    return s->deviation <= roundings * epsilon * size ||
           (all_stopped && size <= 16 * epsilon * largest_alike(summary, output)) ||
           (is_energy && s->max - s->min <= 2 * s[1].max);
}

tt_status tt_infer_indices(const tt_tree *contrasts, tt_summary *summary, tt_error *error)
{
    const tt_design *design = summary->design;
    tt_moments *total = tt_tree_total(contrasts);
    if (!total)
        return tt_fail_memory(error);
    summary->sensitivity_samples = (uint64_t)fmin(fmax(total->count, 0), (double)design->members);
    tt_indices *indices = summary->indices;
    for (size_t output = 0; output < design->sensitive_count; output++) {
        const tt_spread *variance = total->spreads + output * (1 + 2 * design->draw_count);
        const bool constant = is_constant(summary, design->sensitive[output]);
        for (size_t draw = 0; draw < design->draw_count; draw++, indices++) {
            const tt_spread *pair = variance + 1 + 2 * draw;
            divide(total, &pair[0], variance, &indices->first, &indices->first_interval);
            divide(total, &pair[1], variance, &indices->total, &indices->total_interval);
            if (constant)
                *indices = (tt_indices){NAN, NAN, NAN, NAN};
        }
    }
    free(total);
    return TT_OK;
}
