#include "analysis/discrepancy.h"

#include "analysis/attitude.h"

#include <math.h>
#include <string.h>

/* Beside quantities like it, one that stays this small is zero but for rounding. */
#define NOISE 1e-12

#define RATE_ENDING "_dot"

tt_status tt_scales_create(const tt_design *design, size_t members, double duration,
                           tt_arena *arena, tt_scales *scales, tt_error *error)
{
    double *rows = tt_arena_alloc(arena, (2 + design->output_count) * members, sizeof *rows);
    if (!rows)
        return tt_fail_memory(error);
    *scales = (tt_scales){design,         members,
                          duration,       .largest = rows + 2 * members,
                          .across = rows, .along = rows + members};
    return TT_OK;
}

static tt_euler euler_of(const tt_snapshot *snapshot, size_t k)
{
    double *const *state = snapshot->outputs + TT_FIRST_STATE_OUTPUT;
    return (tt_euler){state[0][k], state[1][k], state[2][k], state[3][k], state[4][k], state[5][k]};
}

static tt_quaternion quaternion_of(const tt_snapshot *snapshot, size_t k)
{
    double *const *state = snapshot->outputs + TT_FIRST_STATE_OUTPUT;
    return (tt_quaternion){state[0][k], state[1][k], state[2][k], state[3][k]};
}

void tt_scales_widen(tt_scales *scales, const tt_snapshot *snapshot)
{
    for (size_t output = 0; output < scales->design->output_count; output++) {
        double *largest = scales->largest + output * scales->members;
        for (size_t k = 0; k < scales->members; k++)
            largest[k] = fmax(largest[k], fabs(snapshot->outputs[output][k]));
    }
    if (scales->design->model->attitude != TT_EULER_ANGLES)
        return;
    for (size_t k = 0; k < scales->members; k++) {
        const tt_spin spin = tt_euler_spin(euler_of(snapshot, k));
        scales->across[k] = fmax(scales->across[k], spin.across);
        scales->along[k] = fmax(scales->along[k], spin.along);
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
    if (output == TT_TIME_OUTPUT)
        return own;
    const tt_label *label = &design->outputs[output].label;
    double borrowed = 0;
    for (size_t i = TT_FIRST_STATE_OUTPUT; i < TT_FIRST_STATE_OUTPUT + design->model->state_count;
         i++) {
        const tt_label *other = &design->outputs[i].label;
        const double size = largest[i * scales->members];
        const double pace = size / scales->duration;
        if (own <= NOISE * size && are_alike(label, other))
            borrowed = fmax(borrowed, size);
        if (own <= NOISE * pace && is_rate_of(label, other))
            borrowed = fmax(borrowed, pace);
    }
    return fmax(own, borrowed);
}

/* A record of a quantity, like the mean of one that swings about zero, has that quantity's scale.
 */
static double scale_of_record(const tt_scales *scales, size_t record, size_t member)
{
    const tt_output *outputs = scales->design->outputs;
    const char *inside = strchr(outputs[record].formula, '(') + 1;
    const double own = scale_of(scales, record, member);
    for (size_t i = TT_FIRST_STATE_OUTPUT; !tt_is_record(&outputs[i]); i++) {
        const size_t length = strlen(outputs[i].label.name);
        if (strncmp(inside, outputs[i].label.name, length) == 0 &&
            strcmp(inside + length, ")") == 0)
            return fmax(own, scale_of(scales, i, member));
    }
    return own;
}

static void note(tt_discrepancy *worst, double difference, double scale, const char *quantity)
{
    if (difference > 0 && difference / scale > worst->error)
        *worst = (tt_discrepancy){difference / scale, quantity};
}

/* Returns how many of the state's quantities it has dealt with. */
static size_t compare_attitudes(const tt_scales *scales, const tt_snapshot *run,
                                const tt_snapshot *better, size_t k, tt_discrepancy *worst)
{
    const tt_attitude attitude = scales->design->model->attitude;
    if (attitude == TT_NO_ATTITUDE)
        return 0;
    if (attitude == TT_QUATERNION) {
        note(worst, tt_quaternion_angle(quaternion_of(run, k), quaternion_of(better, k)), 1,
             "attitude");
        return sizeof(tt_quaternion) / sizeof(double);
    }
    note(worst, tt_euler_angle(euler_of(run, k), euler_of(better, k)), 1, "attitude");
    const tt_spin difference = tt_euler_spin_gap(euler_of(run, k), euler_of(better, k));
    const double across = scales->across[k];
    const double whole = fmax(across, scales->along[k]);
    const double default_scale = fmax(whole, 1 / scales->duration);
    note(worst, difference.across, across > NOISE * default_scale ? across : default_scale,
         "omega");
    note(worst, difference.along, whole > NOISE * default_scale ? whole : default_scale, "omega");
    return sizeof(tt_euler) / sizeof(double);
}

static tt_discrepancy compare_member(const tt_scales *scales, const tt_snapshot *run,
                                     const tt_snapshot *better, size_t k)
{
    const tt_design *design = scales->design;
    if (run->status[k] != better->status[k] || tt_member_failed(tt_status_at(run, k)))
        return (tt_discrepancy){NAN, "status"};
    tt_discrepancy worst = {0, design->outputs[TT_FIRST_STATE_OUTPUT].label.name};
    const size_t first = TT_FIRST_STATE_OUTPUT + compare_attitudes(scales, run, better, k, &worst);
    const size_t end = TT_FIRST_STATE_OUTPUT + design->model->state_count;
    for (size_t i = TT_TIME_OUTPUT; i < design->output_count; i++) {
        const double difference = fabs(run->outputs[i][k] - better->outputs[i][k]);
        const char *name = design->outputs[i].label.name;
        if (tt_is_record(&design->outputs[i]))
            note(&worst, difference, scale_of_record(scales, i, k), name);
        else if (i == TT_TIME_OUTPUT || (i >= first && i < end))
            note(&worst, difference, scale_of(scales, i, k), name);
    }
    return worst;
}

void tt_compare_runs(const tt_scales *scales, const tt_snapshot *run, const tt_snapshot *better,
                     tt_discrepancy *each)
{
    for (size_t k = 0; k < scales->members; k++)
        each[k] = compare_member(scales, run, better, k);
}
