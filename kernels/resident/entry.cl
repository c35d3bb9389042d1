/* Sampling and statistics on a device, so that a member need never cross to the host. */
#define TT_AT_ONCE 1

#include "kernels/precision.h"
#include "kernels/resident/arguments.h"
#include "kernels/statistics/bins.h"

typedef struct {
    GLOBAL double *first;
    tt_u64 stride;
} columns;

INLINE GLOBAL double *column_of(columns all, tt_u64 input)
{
    return all.first + input * all.stride;
}

#include "kernels/sampling/sample.h"

/* ---- Before the start. A work-item takes a lane. ---- */

__kernel void draw(tt_resident_arguments e, GLOBAL const tt_draw *draws,
                   GLOBAL const tt_sobol *sobol, GLOBAL const tt_copula *copula,
                   GLOBAL double *inputs)
{
    const tt_u64 lane = get_global_id(0);
    inputs[TT_IN_STEP * e.stride + lane] = tt_step_of_lane(e.clock.step, lane, e.count);
    inputs[TT_IN_START_TIME * e.stride + lane] = 0;
    const recipe r = {e.sampling, draws, sobol, copula};
    const columns mine = {inputs + TT_IN_MODEL * e.stride + lane, e.stride};
    draw_samples(r, TT_OWN_VALUES, (e.first + lane) % e.sampling.samples, 1, mine);
}

__kernel void split(tt_resident_arguments e, GLOBAL const double *inputs, GLOBAL float *halves)
{
    const tt_u64 lane = get_global_id(0);
    for (tt_u64 row = 0; row < TT_IN_MODEL + e.input_count; row++) {
        const tt_halves x = tt_split(inputs[row * e.stride + lane]);
        halves[2 * row * e.stride + lane] = x.high;
        halves[(2 * row + 1) * e.stride + lane] = x.low;
    }
}

/* ---- After the report. A work-item takes a member. ---- */

typedef struct {
    GLOBAL const double *outputs;
    tt_u64 place, stride;
    bool single;
} reported;

INLINE double output_of(reported member, tt_u64 output)
{
    if (!member.single)
        return member.outputs[output * member.stride + member.place];
    GLOBAL const float *high = (GLOBAL const float *)member.outputs + 2 * output * member.stride;
    return tt_join(high[member.place], high[member.stride + member.place]);
}

/* Puts the study's columns in the members' own order. */
__kernel void gather(tt_resident_arguments e, GLOBAL const double *inputs,
                     GLOBAL const float *halves, GLOBAL const double *outputs,
                     GLOBAL const tt_column_source *sources, GLOBAL const double *places,
                     GLOBAL double *values)
{
    const tt_u64 i = get_global_id(0);
    if (i >= e.count)
        return;
    const reported member = {outputs, e.moved ? (tt_u64)places[i] : i, e.stride, e.single};
    const double status = output_of(member, TT_OUT_STATUS);
    const double time = tt_time_of_end(e.clock, status, output_of(member, TT_OUT_STEPS),
                                       output_of(member, TT_OUT_FRACTION));
    values[TT_VALUE_STATUS * e.stride + i] = status;
    values[TT_VALUE_WEIGHT * e.stride + i] = !TT_HAS_FAILED(status);
    for (tt_u64 c = 0; c < e.column_count; c++) {
        const tt_column_source source = sources[c];
        double x = source.output == TT_OUT_STEPS ? time : output_of(member, source.output);
        if (source.rate != 0)
            x = tt_mean_rate(inputs[(TT_IN_MODEL + source.start) * e.stride + i], x,
                             output_of(member, source.rate), time);
        values[(TT_VALUE_COLUMNS + c) * e.stride + i] = x;
    }
}

/* Only the host makes bins. A value that finds none is listed for it, in any order. */
__kernel void count(tt_resident_arguments e, GLOBAL const double *values,
                    GLOBAL const tt_bin_layout *layouts, GLOBAL const tt_bin *tables,
                    GLOBAL tt_u32 *hits, GLOBAL tt_u32 *miss_counts, GLOBAL double *misses)
{
    const tt_u64 i = get_global_id(0);
    if (i >= e.count || values[TT_VALUE_WEIGHT * e.stride + i] == 0)
        return;
    for (tt_u64 c = 0; c < e.column_count; c++) {
        const double x = values[(TT_VALUE_COLUMNS + c) * e.stride + i];
        const tt_u64 key = tt_bin_key(layouts[c], tt_ordinal_of(x));
        const tt_u64 slot = c * e.slots + tt_find_slot(tables + c * e.slots, layouts[c], key);
        if (tables[slot].key == key)
            atomic_inc(&hits[slot]);
        else
            misses[c * e.stride + atomic_inc(&miss_counts[c])] = x;
    }
}

/* ---- Then a work-item takes one sum of one leaf. ---- */

INLINE tt_leaf leaf_from(tt_resident_arguments e, GLOBAL const double *values, tt_u64 start)
{
    return (tt_leaf){e.first + start, (int)min(e.leaf, e.count - start), e.replicate_samples,
                     values + TT_VALUE_WEIGHT * e.stride + start};
}

INLINE GLOBAL tt_leaf_head *head_of(tt_resident_arguments e, GLOBAL double *sums, tt_u64 start)
{
    return (GLOBAL tt_leaf_head *)(sums + start / e.leaf * tt_leaf_bytes(e.column_count) / 8);
}

/* One for each column, which leaves departures in place of its values, and one for the head. */
__kernel void spread(tt_resident_arguments e, GLOBAL double *values, GLOBAL double *sums)
{
    const tt_u64 start = get_global_id(0) / (e.column_count + 1) * e.leaf;
    const tt_u64 c = get_global_id(0) % (e.column_count + 1);
    if (start >= e.count)
        return;
    const tt_leaf leaf = leaf_from(e, values, start);
    GLOBAL tt_leaf_head *head = head_of(e, sums, start);
    if (c == e.column_count) {
        tt_count_statuses(values + TT_VALUE_STATUS * e.stride + start, leaf.first, leaf.size,
                          &head->by_status);
        tt_sum_replicates(leaf, leaf.weights, head->counts);
        return;
    }
    GLOBAL double *x = values + (TT_VALUE_COLUMNS + c) * e.stride + start;
    const double counted = tt_count_leaf(leaf);
    if (counted > 0)
        tt_spread_leaf(leaf, counted, x, x, (GLOBAL tt_spread *)(head + 1) + c);
}

/* One for each column with each column, of which half have nothing to do. */
__kernel void multiply(tt_resident_arguments e, GLOBAL const double *values, GLOBAL double *sums)
{
    const tt_u64 early = get_global_id(0) % e.column_count;
    const tt_u64 late = get_global_id(0) / e.column_count % e.column_count;
    const tt_u64 start = get_global_id(0) / e.column_count / e.column_count * e.leaf;
    if (start >= e.count || early >= late)
        return;
    GLOBAL const double *departures = values + TT_VALUE_COLUMNS * e.stride + start;
    GLOBAL tt_spread *spreads = (GLOBAL tt_spread *)(head_of(e, sums, start) + 1);
    GLOBAL double *products = (GLOBAL double *)(spreads + e.column_count);
    products[tt_pair_place(late, early)] =
        tt_sum_products(departures + late * e.stride, departures + early * e.stride,
                        leaf_from(e, values, start).size);
}
