#include "ensemble/discrepancy.h"

#include <math.h>
#include <string.h>

/* Beside quantities like it, one that stays this small is zero but for rounding. */
#define NOISE 1e-12

#define RATE_ENDING "_dot"

/* A design's outputs begin with the time and the state. */
enum {
    TIME,
    FIRST_STATE
};

tt_status tt_scales_create(const tt_design *design, size_t members, tt_arena *arena,
                           tt_scales *scales, tt_error *error)
{
    *scales = (tt_scales){design, members,
                          tt_arena_alloc(arena, design->output_count * members, sizeof(double))};
    return scales->largest ? TT_OK : tt_fail_memory(error);
}

void tt_scales_widen(tt_scales *scales, const tt_chunk *look)
{
    for (size_t output = 0; output < scales->design->output_count; output++) {
        double *largest = scales->largest + output * scales->members;
        for (size_t k = 0; k < scales->members; k++)
            largest[k] = fmax(largest[k], fabs(look->outputs[output][k]));
    }
}

static bool is_rate(const tt_label *label)
{
    const char *ending = strrchr(label->name, '_');
    return ending && strcmp(ending, RATE_ENDING) == 0;
}

/* A model need not give units, but its rates can still be told from its coordinates. */
static bool are_alike(const tt_label *a, const tt_label *b)
{
    return strcmp(a->unit, b->unit) == 0 && is_rate(a) == is_rate(b);
}

static bool is_rate_of(const tt_label *rate, const tt_label *of)
{
    const size_t length = strlen(of->name);
    return strncmp(rate->name, of->name, length) == 0 &&
           strcmp(rate->name + length, RATE_ENDING) == 0;
}

/* A quantity that should stay zero, like the nutation rate in steady precession, has no scale of
 * its own, and any error in it would count as total. It borrows the largest among the quantities
 * like it; a rate may also take the one that would cover its coordinate's size in the run. */
static double scale_of(const tt_scales *scales, size_t output, size_t member)
{
    const tt_design *design = scales->design;
    const double *largest = scales->largest + member;
    const double own = largest[output * scales->members];
    if (output == TIME)
        return own;
    const tt_label *label = &design->outputs[output].label;
    double borrowed = 0;
    for (size_t i = FIRST_STATE; i < FIRST_STATE + design->model->state_count; i++) {
        const tt_label *other = &design->outputs[i].label;
        const double size = largest[i * scales->members];
        const double pace = size / design->plan.duration;
        if (own <= NOISE * size && are_alike(label, other))
            borrowed = fmax(borrowed, size);
        if (own <= NOISE * pace && is_rate_of(label, other))
            borrowed = fmax(borrowed, pace);
    }
    return fmax(own, borrowed);
}

static tt_discrepancy compare_member(const tt_scales *scales, const tt_chunk *run,
                                     const tt_chunk *better, size_t k)
{
    if (run->status[k] != better->status[k] || tt_member_failed((tt_member_status)run->status[k]))
        return (tt_discrepancy){NAN, TIME};
    tt_discrepancy worst = {0, FIRST_STATE};
    for (size_t i = TIME; i < FIRST_STATE + scales->design->model->state_count; i++) {
        const double gap = fabs(run->outputs[i][k] - better->outputs[i][k]);
        const double error = gap == 0 ? 0 : gap / scale_of(scales, i, k);
        if (error > worst.error)
            worst = (tt_discrepancy){error, i};
    }
    return worst;
}

void tt_compare_runs(const tt_scales *scales, const tt_chunk *run, const tt_chunk *better,
                     tt_discrepancy *each)
{
    for (size_t k = 0; k < scales->members; k++)
        each[k] = compare_member(scales, run, better, k);
}
