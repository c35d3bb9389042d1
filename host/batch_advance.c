/* Advancing a batch: how long its launches are, and when its members are repacked. */
#include "host/batch_parts.h"

#include "support/clock.h"
#include "support/sizes.h"

#include <math.h>
#include <string.h>

enum {
    LAUNCH_GROWTH = 8,
    LEAST_STEPS_BETWEEN_REPACKS = 32,
    MOST_STEPS_BETWEEN_REPACKS = 2048,
    REPACK_GROWTH = 16,
    CATCHING_UP = 3,
    /* Adaptive members are repacked after this many steps, and one more for each so many before. */
    STEPS_BETWEEN_REFILLS = 8,
};

/* Rounded up, so that a member with the plan's steps finds this very step and fraction again. */
static tt_fixed_time fixed_time_of(uint64_t step, double fraction, uint64_t steps)
{
    const __uint128_t time = (__uint128_t)step * TT_WHOLE + (uint64_t)(fraction * (double)TT_WHOLE);
    return (tt_fixed_time){(uint64_t)(time / steps),
                           (uint64_t)(((time % steps << 64) + steps - 1) / steps)};
}

/* Time decides only where launches end, and no result depends on that. */
static uint64_t next_launch_steps(uint64_t steps, double seconds, double wanted)
{
    if (seconds * LAUNCH_GROWTH < wanted)
        return steps * LAUNCH_GROWTH;
    return (uint64_t)((double)steps * wanted / seconds) + 1;
}

/* Where members may stop, no launch is long beside the run so far, which bounds the share of the
 * work that is spent on members that have stopped since the last repacking. Until some have, the
 * launches grow faster. */
static tt_status launch_towards(tt_batch *batch, uint64_t step, tt_error *error)
{
    const uint64_t more =
        batch->repacker.active < batch->count ? batch->done / 2 : (LAUNCH_GROWTH - 1) * batch->done;
    if (tt_stepping_stops(&batch->stepping))
        batch->launch_steps = tt_least(batch->launch_steps, LEAST_STEPS_BETWEEN_REPACKS + more);
    batch->launch.work = tt_least(step - batch->done, batch->launch_steps);
    const double began = tt_now();
    TT_TRY(tt_batch_launch(batch, "advance", TT_BATCH_OUTPUTS, batch->repacker.active, error));
    if (batch->launch.work == batch->launch_steps)
        batch->launch_steps =
            next_launch_steps(batch->launch_steps, tt_now() - began, batch->device->launch_seconds);
    batch->done += batch->launch.work;
    return TT_OK;
}

/* Reading the statuses costs the host a pass over the members. With no `stop` they end only by
 * failing, which most often is early, so the readings grow rare. */
static bool is_repack_due(const tt_batch *batch)
{
    const uint64_t rare = tt_least(REPACK_GROWTH * batch->repacked_at, MOST_STEPS_BETWEEN_REPACKS);
    const uint64_t gap =
        LEAST_STEPS_BETWEEN_REPACKS + (tt_stepping_stops(&batch->stepping) ? 0 : rare);
    return batch->repacker.active > 0 && batch->done >= batch->repacked_at + gap;
}

static tt_status read_row(const tt_batch *batch, size_t row, void *to, tt_error *error)
{
    return tt_device_read(batch->device, batch->buffers[TT_STATE], row * tt_state_row_bytes(batch),
                          to, batch->repacker.active * tt_number_bytes(batch->device->precision),
                          error);
}

static tt_status repack(tt_batch *batch, tt_error *error)
{
    tt_repacker *repacker = &batch->repacker;
    batch->repacked_at = batch->done;
    TT_TRY(read_row(batch, TT_STATUS_ROW, repacker->statuses, error));
    if (repacker->shortfalls)
        TT_TRY(read_row(batch, TT_SHORTFALL_ROW, repacker->shortfalls, error));
    const size_t count = tt_repacker_plan(repacker);
    if (count == 0)
        return TT_OK;
    TT_TRY(tt_device_write(batch->device, batch->buffers[TT_BATCH_SWAPS], 0, repacker->swaps,
                           count * sizeof(tt_swap), error));
    batch->launch.work = count;
    TT_TRY(tt_batch_launch(batch, "swap_members", TT_BATCH_SWAPS, count, error));
    return batch->own ? tt_batch_send_steps(batch, error) : TT_OK;
}

static tt_status step_in_lockstep(tt_batch *batch, uint64_t step, tt_error *error)
{
    if (is_repack_due(batch))
        TT_TRY(repack(batch, error));
    if (batch->repacker.active > 0)
        return launch_towards(batch, step, error);
    batch->done = step;
    return TT_OK;
}

/* Members that get there give up their lanes to others. No launch is long beside the work so far,
 * which bounds the share of the time for which lanes are idle. */
static tt_status step_adaptively(tt_batch *batch, uint64_t step, tt_error *error)
{
    const uint64_t work =
        tt_least(STEPS_BETWEEN_REFILLS + batch->tried / STEPS_BETWEEN_REFILLS, batch->launch_steps);
    const double began = tt_now();
    batch->launch.work = work;
    TT_TRY(tt_batch_launch(batch, "advance", TT_BATCH_OUTPUTS, batch->repacker.active, error));
    batch->launch_steps = next_launch_steps(work, tt_now() - began, batch->device->launch_seconds);
    batch->tried += work;
    TT_TRY(repack(batch, error));
    batch->done = (uint64_t)fmax((double)step - ceil(batch->repacker.mean_shortfall), 0);
    return TT_OK;
}

/* A member that has restarted may be a step behind the count, and any may have an event in the step
 * that holds the time. */
static tt_status catch_up(tt_batch *batch, tt_error *error)
{
    if (!tt_stepping_has_triggers(&batch->stepping) || batch->repacker.active == 0)
        return TT_OK;
    batch->launch.work = CATCHING_UP;
    return tt_batch_launch(batch, "advance", TT_BATCH_OUTPUTS, batch->repacker.active, error);
}

static bool is_same_time(tt_fixed_time a, tt_fixed_time b)
{
    return a.high == b.high && a.low == b.low;
}

static void note_new_goal(tt_batch *batch)
{
    if (!batch->kernel->shape.adaptive)
        return;
    batch->repacker.active = batch->count;
    batch->tried = 0;
}

/* Rounded down, which may leave it one short. */
static uint64_t steps_before(const tt_member_steps *own)
{
    return (uint64_t)((__uint128_t)own->until.high * own->steps / TT_WHOLE);
}

/* With no `goals`, all go to the launch's time. The count is put back by as far as any has to go.
 */
static tt_status set_own_goals(tt_batch *batch, const tt_own_goal *goals, tt_error *error)
{
    uint64_t furthest = 0, longest = 0;
    for (size_t i = 0; i < batch->count; i++) {
        tt_member_steps *own = &batch->own[i];
        const tt_member_steps was = *own;
        own->until = goals ? fixed_time_of(goals[i].step, goals[i].fraction, own->steps)
                           : batch->launch.until;
        const uint64_t goal = steps_before(own) + 1;
        furthest = goal > furthest ? goal : furthest;
        if (!is_same_time(was.until, own->until) && goal > steps_before(&was) + longest)
            longest = goal - steps_before(&was);
    }
    if (longest == 0)
        return TT_OK;
    const uint64_t left = batch->goal > batch->done ? batch->goal - batch->done : 0;
    batch->goal = furthest;
    batch->done = furthest - tt_least(longest + left, furthest);
    batch->repacked_at = tt_least(batch->repacked_at, batch->done);
    note_new_goal(batch);
    return tt_batch_send_steps(batch, error);
}

/* `step` is the plan's count at the goal. */
static tt_status reach_goal(tt_batch *batch, uint64_t step, tt_poll poll, tt_error *error)
{
    const bool adaptive = batch->kernel->shape.adaptive;
    const double scale = batch->own && batch->goal > 0 ? (double)step / (double)batch->goal : 1;
    while (!poll.should_continue ||
           poll.should_continue(poll.context, (uint64_t)(scale * (double)batch->done))) {
        if (adaptive ? batch->repacker.active == 0 : batch->done >= batch->goal)
            return catch_up(batch, error);
        TT_TRY(adaptive ? step_adaptively(batch, batch->goal, error)
                        : step_in_lockstep(batch, batch->goal, error));
    }
    return tt_fail(error, TT_CANCELLED, "interrupted");
}

tt_status tt_batch_advance(tt_batch *batch, uint64_t step, double fraction, tt_poll poll,
                           tt_error *error)
{
    const tt_fixed_time last = batch->launch.until;
    batch->launch.until = fixed_time_of(step, fraction, batch->stepping.steps);
    if (batch->own)
        TT_TRY(set_own_goals(batch, NULL, error));
    else
        batch->goal = step;
    if (!is_same_time(last, batch->launch.until))
        note_new_goal(batch);
    return reach_goal(batch, step, poll, error);
}

tt_status tt_batch_advance_each(tt_batch *batch, const tt_own_goal *goals, uint64_t step,
                                tt_poll poll, tt_error *error)
{
    TT_TRY(set_own_goals(batch, goals, error));
    return reach_goal(batch, step, poll, error);
}

tt_status tt_batch_abandon(tt_batch *batch, const bool *abandoned, tt_error *error)
{
    const size_t size = tt_number_bytes(batch->device->precision);
    const double wide = TT_STATUS_UNRESOLVED;
    const float narrow = TT_STATUS_UNRESOLVED;
    char *statuses = batch->repacker.statuses;
    tt_buffer state = batch->buffers[TT_STATE];
    TT_TRY(tt_device_read(batch->device, state, 0, statuses, batch->count * size, error));
    for (size_t column = 0; column < batch->count; column++)
        if (abandoned[tt_member_in(&batch->repacker, column)])
            memcpy(statuses + column * size, size == sizeof wide ? (const void *)&wide : &narrow,
                   size);
    TT_TRY(tt_device_write(batch->device, state, 0, statuses, batch->count * size, error));
    return batch->repacker.active > 0 ? repack(batch, error) : TT_OK;
}
