#include "analysis/discrepancy.h"

#include "analysis/attitude.h"
#include "kernels/platform.h"
#include "model/system.h"
#include "support/sizes.h"

#include <string.h>

/* Beside quantities like it, one that stays this small is zero but for rounding. */
#define NOISE 1e-12
/* Of an output's scale over its input's: the least scale of a derivative. */
#define SLIGHT_DERIVATIVE 1e-3

enum {
    PIECE = 256,
    OTHER_ROWS = 3, /* of the scales, before `largest` */
    QUATERNION_PARTS = 4,
    EULER_PARTS = 6,
    NUTATION_RATE = 4 /* among those */
};

/* Of one output. The others are outputs too, and 0 stands for none. */
typedef struct tt_relatives {
    size_t alike;      /* the first part of the state that is like it */
    size_t next_alike; /* of a part of the state: the next that is like it */
    size_t coordinate, rate;
    size_t recorded; /* the quantity of which it is a record, or that an event has kept in it */
} tt_relatives;

/* Some of the members of two runs. */
typedef struct comparison {
    const tt_scales *scales;
    const tt_snapshot *run, *better;
    size_t first, end;
    tt_discrepancy *each;
} comparison;

/* ---- Scales ---- */

static size_t recorded_quantity(const tt_output *outputs, size_t record)
{
    const char *inside = strchr(outputs[record].formula, '(') + 1;
    for (size_t i = TT_FIRST_STATE_OUTPUT; !tt_is_record(&outputs[i]); i++) {
        const size_t length = strlen(outputs[i].label.name);
        if (strncmp(inside, outputs[i].label.name, length) == 0 &&
            strcmp(inside + length, ")") == 0)
            return i;
    }
    return 0;
}

static size_t kept_quantity(const tt_design *design, size_t column)
{
    const tt_output *outputs = design->outputs;
    size_t count = column;
    while (outputs[count].kind != TT_OUTPUT_FIRING_COUNT)
        count--;
    const size_t stem = strlen(outputs[count].label.name) - strlen("count");
    for (size_t i = TT_FIRST_STATE_OUTPUT; i < count; i++)
        if (strcmp(outputs[i].label.name, outputs[column].label.name + stem) == 0)
            return i;
    return 0;
}

/* A model need not give units, but its rates can still be told from its coordinates. */
static tt_relatives relatives_of(const tt_design *design, size_t index)
{
    const tt_model *model = design->model;
    const tt_output *output = &design->outputs[index];
    const tt_variable own =
        output->kind == TT_OUTPUT_QUANTITY ? model->variables[output->quantity] : (tt_variable){0};
    const bool is_rate = own.role == TT_ROLE_RATE;
    tt_relatives kin = {0, 0, is_rate ? TT_FIRST_STATE_OUTPUT + own.coordinate : 0,
                        own.rate > 0 ? TT_FIRST_STATE_OUTPUT + own.rate : 0,
                        tt_is_record(output) ? recorded_quantity(design->outputs, index)
                        : output->kind == TT_OUTPUT_LAST_FIRING ? kept_quantity(design, index)
                                                                : 0};
    for (size_t i = index == TT_TIME_OUTPUT ? 0 : model->state_count; i-- > 0;) {
        if (strcmp(output->label.unit, model->variables[i].label.unit) != 0 ||
            is_rate != (model->variables[i].role == TT_ROLE_RATE))
            continue;
        kin.alike = TT_FIRST_STATE_OUTPUT + i;
        kin.next_alike = kin.alike > index ? kin.alike : kin.next_alike;
    }
    return kin;
}

/* After the outputs come the sizes of the inputs by which there are derivatives. */
static size_t row_count(const tt_design *design)
{
    return OTHER_ROWS + design->output_count + design->by_count;
}

static void lay_out(tt_scales *scales, size_t members)
{
    scales->members = members;
    scales->along = scales->across + members;
    scales->state = scales->along + members;
    scales->largest = scales->state + members;
}

tt_status tt_scales_create(const tt_design *design, size_t members, double duration,
                           tt_arena *arena, tt_scales *scales, tt_error *error)
{
    double *rows = tt_arena_alloc(arena, row_count(design) * members, sizeof *rows);
    tt_relatives *kin = tt_arena_alloc(arena, design->output_count, sizeof *kin);
    if (!rows || !kin)
        return tt_fail_memory(error);
    for (size_t i = 0; i < design->output_count; i++)
        kin[i] = relatives_of(design, i);
    *scales = (tt_scales){design, .duration = duration, .across = rows, .kin = kin};
    lay_out(scales, members);
    return TT_OK;
}

size_t tt_scales_bytes(const tt_scales *scales)
{
    return row_count(scales->design) * scales->members * sizeof(double);
}

static void widen(double *largest, const double *values, size_t first, size_t end)
{
#pragma omp simd
    for (size_t k = first; k < end; k++)
        largest[k] = greater(absolute(values[k]), largest[k]);
}

static void widen_state(tt_scales *scales, double *const *state, size_t first, size_t end)
{
    const tt_model *model = scales->design->model;
    for (size_t i = 0; i < model->state_count; i++) {
        widen(scales->largest + (TT_FIRST_STATE_OUTPUT + i) * scales->members, state[i], first,
              end);
        widen(scales->state, state[i], first, end);
    }
    if (model->attitude != TT_EULER_ANGLES)
        return;
    tt_spin spins[PIECE];
    tt_euler_spins((tt_attitudes){state, first, end - first, scales->design->avx2}, spins);
    for (size_t k = first; k < end; k++) {
        scales->across[k] = greater(spins[k - first].across, scales->across[k]);
        scales->along[k] = greater(spins[k - first].along, scales->along[k]);
    }
}

void tt_scales_start(tt_scales *scales, double *const *inputs, size_t members)
{
    const tt_model *model = scales->design->model;
    double *state[TT_MOST_STARTS];
    for (size_t i = 0; i < model->state_count; i++)
        state[i] = inputs[model->variables[i].start];
    lay_out(scales, members);
    memset(scales->across, 0, tt_scales_bytes(scales));
    for (size_t d = 0; d < scales->design->by_count; d++)
        widen(scales->largest + (scales->design->output_count + d) * members,
              inputs[scales->design->by[d]], 0, members);
#pragma omp parallel for if (members > PIECE)
    for (size_t first = 0; first < members; first += PIECE)
        widen_state(scales, state, first, tt_least(first + PIECE, members));
}

void tt_scales_widen(tt_scales *scales, const tt_snapshot *snapshot)
{
    const tt_design *design = scales->design;
#pragma omp parallel for if (scales->members > PIECE)
    for (size_t first = 0; first < scales->members; first += PIECE) {
        const size_t end = tt_least(first + PIECE, scales->members);
        widen(scales->largest, snapshot->outputs[TT_TIME_OUTPUT], first, end);
        widen_state(scales, snapshot->outputs + TT_FIRST_STATE_OUTPUT, first, end);
        for (size_t i = TT_FIRST_STATE_OUTPUT + design->model->state_count;
             i < design->output_count; i++)
            widen(scales->largest + i * scales->members, snapshot->outputs[i], first, end);
    }
}

void tt_scales_widen_part(tt_scales *scales, size_t part, const double *values)
{
    widen(scales->largest + (TT_FIRST_STATE_OUTPUT + part) * scales->members, values, 0,
          scales->members);
    widen(scales->state, values, 0, scales->members);
    if (scales->design->model->attitude == TT_EULER_ANGLES && part == NUTATION_RATE)
        widen(scales->across, values, 0, scales->members);
}

static double largest_of(const tt_scales *scales, size_t output, size_t member)
{
    return scales->largest[output * scales->members + member];
}

/* A quantity that should stay zero, like the nutation rate in steady precession, has no scale of
 * its own, and any error in it would count as total. It borrows the largest among the quantities
 * like it. A rate may also take the one that would cover its coordinate's size in the run; and a
 * coordinate that is seen only at 0, like the height of a short flight, what its rate would give.
 */
static double borrowed_scale(const tt_scales *scales, size_t output, size_t member)
{
    const tt_relatives *kin = &scales->kin[output];
    double sizes[] = {
        0, kin->coordinate ? largest_of(scales, kin->coordinate, member) / scales->duration : 0,
        kin->rate ? largest_of(scales, kin->rate, member) * scales->largest[member] / 4 : 0};
    for (size_t like = kin->alike; like > 0; like = scales->kin[like].next_alike)
        sizes[0] = fmax(sizes[0], largest_of(scales, like, member));
    const double own = largest_of(scales, output, member);
    double scale = own;
    for (size_t i = 0; i < TT_COUNT(sizes); i++)
        if (own <= NOISE * sizes[i])
            scale = fmax(scale, sizes[i]);
    return scale;
}

/* `reach` is a factor by which no scale that can be borrowed exceeds the state's. */
static inline double scale_of(const tt_scales *scales, size_t output, size_t member, double reach)
{
    const double own = largest_of(scales, output, member);
    return own > NOISE * reach * scales->state[member] ? own
                                                       : borrowed_scale(scales, output, member);
}

/* ---- Comparing ---- */

static inline void note(tt_discrepancy *worst, double difference, double scale, size_t quantity)
{
    if (difference > 0 && difference / scale > worst->error)
        *worst = (tt_discrepancy){difference / scale, quantity};
}

/* An event that has fired in only one of the runs makes all the difference. */
static inline double difference_in(const comparison *c, size_t output, size_t member)
{
    const double own = c->run->outputs[output][member];
    const double better = c->better->outputs[output][member];
    return isnan(own) != isnan(better) ? HUGE_VAL : absolute(own - better);
}

static tt_attitudes attitudes_of(const comparison *c)
{
    return (tt_attitudes){c->run->outputs + TT_FIRST_STATE_OUTPUT, c->first, c->end - c->first,
                          c->scales->design->avx2};
}

static void compare_quaternions(const comparison *c)
{
    double angles[PIECE];
    tt_quaternion_angles(attitudes_of(c), c->better->outputs + TT_FIRST_STATE_OUTPUT, angles);
    for (size_t k = c->first; k < c->end; k++)
        note(&c->each[k], angles[k - c->first], 1, TT_ATTITUDE_ERROR);
}

static void compare_euler_angles(const comparison *c)
{
    tt_euler_gap gaps[PIECE];
    tt_euler_gaps(attitudes_of(c), c->better->outputs + TT_FIRST_STATE_OUTPUT, gaps);
    const double slowest = 1 / c->scales->duration;
    for (size_t k = c->first; k < c->end; k++) {
        const tt_euler_gap *gap = &gaps[k - c->first];
        const double across = c->scales->across[k];
        const double whole = greater(across, c->scales->along[k]);
        const double usual = greater(whole, slowest);
        note(&c->each[k], gap->angle, 1, TT_ATTITUDE_ERROR);
        note(&c->each[k], gap->spin.across, across > NOISE * usual ? across : usual,
             TT_OMEGA_ERROR);
        note(&c->each[k], gap->spin.along, whole > NOISE * usual ? whole : usual, TT_OMEGA_ERROR);
    }
}

/* A record of a quantity has that quantity's scale, since a mean may be near zero. The time of a
 * firing has the member's whole time, which is the output before all others. */
static void compare_output(const comparison *c, size_t output)
{
    const tt_scales *scales = c->scales;
    const size_t recorded = scales->kin[output].recorded;
    const bool is_time =
        scales->design->outputs[output - (output > 0)].kind == TT_OUTPUT_FIRING_COUNT &&
        scales->design->outputs[output].kind == TT_OUTPUT_LAST_FIRING;
    const double reach = fmax(scales->duration, 1 / scales->duration);
    for (size_t k = c->first; k < c->end; k++) {
        double scale = scale_of(scales, output, k, reach);
        if (recorded || is_time)
            scale = greater(scale_of(scales, recorded, k, reach), scale);
        note(&c->each[k], absolute(c->run->outputs[output][k] - c->better->outputs[output][k]),
             scale, output);
    }
}

/* An exponent is the logarithm of a stretch over the time, so it is never finer than a stretch by
 * e. */
static void compare_tangent_output(const comparison *c, size_t output)
{
    const tt_scales *scales = c->scales;
    const tt_output *own = &scales->design->outputs[output];
    const double reach = fmax(scales->duration, 1 / scales->duration);
    for (size_t k = c->first; k < c->end; k++) {
        double scale = largest_of(scales, output, k);
        if (own->kind == TT_OUTPUT_DERIVATIVE) {
            const double input =
                largest_of(scales, scales->design->output_count + own->direction, k);
            const double usual = scale_of(scales, own->of, k, reach) / (input > 0 ? input : 1);
            scale = greater(SLIGHT_DERIVATIVE * usual, scale);
        } else {
            scale = greater(absolute(c->better->outputs[output][k]), 1 / scales->duration);
        }
        note(&c->each[k], difference_in(c, output, k), scale, output);
    }
}

static void compare_relatively(const comparison *c)
{
    const tt_design *design = c->scales->design;
    size_t first = TT_FIRST_STATE_OUTPUT;
    if (design->model->attitude == TT_QUATERNION) {
        compare_quaternions(c);
        first += QUATERNION_PARTS;
    } else if (design->model->attitude == TT_EULER_ANGLES) {
        compare_euler_angles(c);
        first += EULER_PARTS;
    }
    const size_t end = TT_FIRST_STATE_OUTPUT + design->model->state_count;
    for (size_t i = TT_TIME_OUTPUT; i < design->output_count; i++)
        if (i == TT_TIME_OUTPUT || (i >= first && i < end) || tt_is_record(&design->outputs[i]) ||
            tt_is_of_events(&design->outputs[i]))
            compare_output(c, i);
        else if (tt_is_of_tangents(&design->outputs[i]) &&
                 design->outputs[i].kind != TT_OUTPUT_MEGNO)
            compare_tangent_output(c, i);
}

static void compare_with_bounds(const comparison *c)
{
    const tt_design *design = c->scales->design;
    for (size_t i = 0; i < design->output_count; i++)
        for (size_t k = c->first; design->bounds[i] > 0 && k < c->end; k++)
            note(&c->each[k], difference_in(c, i, k), design->bounds[i], i);
}

static void compare(comparison all, void (*compare_piece)(const comparison *))
{
#pragma omp parallel for if (all.scales->members > PIECE)
    for (size_t first = 0; first < all.scales->members; first += PIECE) {
        comparison c = all;
        c.first = first;
        c.end = tt_least(first + PIECE, all.scales->members);
        for (size_t k = c.first; k < c.end; k++)
            c.each[k] = (tt_discrepancy){0, TT_FIRST_STATE_OUTPUT};
        compare_piece(&c);
        for (size_t k = c.first; k < c.end; k++)
            if (c.run->status[k] != c.better->status[k] || tt_member_failed(tt_status_at(c.run, k)))
                c.each[k] = (tt_discrepancy){NAN, TT_STATUS_ERROR};
    }
}

void tt_compare_runs(const tt_scales *scales, const tt_snapshot *run, const tt_snapshot *better,
                     tt_discrepancy *each)
{
    compare((comparison){scales, run, better, .each = each}, compare_relatively);
}

void tt_compare_for_tolerance(const tt_scales *scales, const tt_snapshot *run,
                              const tt_snapshot *better, tt_discrepancy *each)
{
    compare((comparison){scales, run, better, .each = each},
            scales->design->bounds ? compare_with_bounds : compare_relatively);
}
