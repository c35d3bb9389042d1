/* Logarithms are whole exponents, since the C library's differ between machines. */
#include "analysis/verify/levels.h"

#include "analysis/discrepancy.h"
#include "support/sizes.h"

#include <math.h>

enum {
    BITS_BETWEEN_LEVELS = 4,
    /* An adaptive twin has about half the steps, and 256 times the error. */
    TWIN_BITS = 8,
    /* From here on rounding may matter, which both runs have alike. So the twin is closer, and the
     * two must agree better than the tolerance. */
    ROUNDING_BITS = 40,
    /* Below this, runs may part only because they are loose. */
    TRUSTED_BITS = 28,
    MOST_DOUBLINGS = 6,

    /* A check costs about two steps. A member that is run again may have failed only because too
     * few of them understated its scales. */
    STEPS_FOR_A_CHECK = 128,
    LEAST_LATER_CHECKS = 2,
    MOST_CHECKS = 16,

    /* Of a reference for equal steps. Its stages should be about as dense as they are, or it could
     * step over a brief force that they resolve; and it gives way where the motion is stiff. */
    REFERENCE_BITS = 24,
    STEPS_FOR_A_REFERENCE_STEP = 4,
    DENSE_REFERENCE_STEPS = 4096,
    STEPS_FOR_A_SPARSE_STEP = 64,
    LEAST_REFERENCE_LIMIT = 1 << 16
};

/* Members are run again because they are hard, and hard ones converge less regularly. */
#define FIRST_FACTOR (1.0 / 64)
#define LATER_FACTOR (1.0 / 16)
#define CAUTIOUS_FACTOR 4.0
#define RICHARDSON_MARGIN 2.5
#define INDEPENDENT_FACTOR 2.0
/* An adaptive twin of equal steps may cost as much as they do. At a tolerance so tight that a
 * solver's bias counts, it may cost this many times as much. */
#define TIGHT_TOLERANCE 1e-8
#define TIGHT_ALLOWANCE 4

static uint64_t at_least(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static uint64_t common_factor(uint64_t a, uint64_t b)
{
    return b == 0 ? a : common_factor(b, a % b);
}

/* A method is often near the longest step that it can take, so the twin has only a fifth fewer.
 * They share no factor, for the reason that tt_finer_steps gives. */
static tt_level equal_level(const tt_design *design, const tt_plan *plan, int bits)
{
    uint64_t steps = plan->steps > 1 ? plan->steps * 4 / 5 : 2;
    while (common_factor(plan->steps, steps) > 1)
        steps--;
    double gain = 1;
    for (int i = 0; i < plan->method->order; i++)
        gain *= (double)plan->steps / (double)steps;
    const double factor = RICHARDSON_MARGIN / fabs(gain - 1);
    return (tt_level){*plan, tt_plan_with_steps(plan, steps),
                      design->smooth ? factor : fmax(factor, CAUTIOUS_FACTOR), .bits = bits};
}

/* Two runs of one method share any bias in how it solves its steps, and can skip an encounter
 * together. So where it is affordable, the twin is adaptive. */
static tt_level independent_level(const tt_design *design, const tt_plan *plan,
                                  tt_step_control control, int bits)
{
    if (control.bits == 0)
        return equal_level(design, plan, bits);
    const tt_plan twin = tt_plan_adapted(design, plan, control);
    const bool affordable = twin.method != plan->method &&
                            twin.method->cost * (double)control.usual_steps <=
                                (design->tolerance < TIGHT_TOLERANCE ? TIGHT_ALLOWANCE : 1) *
                                    plan->method->cost * (double)plan->steps;
    return affordable ? (tt_level){*plan, twin, INDEPENDENT_FACTOR, .bits = bits}
                      : equal_level(design, plan, bits);
}

static tt_level adaptive_level(const tt_design *design, const tt_plan *plan,
                               tt_step_control control, bool first)
{
    const bool rounds = control.bits >= ROUNDING_BITS;
    tt_step_control looser = control;
    looser.bits = (int)at_least((uint64_t)control.bits, TWIN_BITS + 1) - TWIN_BITS / (1 + rounds);
    looser.least_steps = at_least(control.least_steps / 2, 1);
    const double factor = rounds ? CAUTIOUS_FACTOR : first ? FIRST_FACTOR : LATER_FACTOR;
    return (tt_level){tt_plan_adapted(design, plan, control), tt_plan_adapted(design, plan, looser),
                      design->smooth ? factor : fmax(factor, 1), .bits = control.bits};
}

/* The longest step shrinks as the others do, for the sake of records that the control cannot see.
 */
static void add_adaptive_levels(const tt_design *design, const tt_plan *plan,
                                tt_step_control control, bool skips_first, tt_levels *levels)
{
    for (int more = skips_first ? BITS_BETWEEN_LEVELS : 0;
         control.bits + more < TT_MOST_BITS + BITS_BETWEEN_LEVELS; more += BITS_BETWEEN_LEVELS) {
        tt_step_control finer = control;
        finer.bits = (int)tt_least((uint64_t)control.bits + (uint64_t)more, TT_MOST_BITS);
        finer.least_steps = tt_least(control.least_steps << (more / TWIN_BITS), TT_MOST_STEPS);
        levels->of[levels->count++] = adaptive_level(design, plan, finer, false);
    }
}

static tt_plan doubled(const tt_plan *plan)
{
    return tt_plan_with_steps(plan, tt_finer_steps(plan->steps));
}

/* After adaptive levels, equal steps serve the members that those failed, and need their own twins.
 */
static void plan_refining(const tt_design *design, const tt_plan *plan, tt_levels *levels)
{
    const bool adapts = plan->adaptive || tt_hands_over(design, plan);
    levels->of[levels->count++] = plan->adaptive
                                      ? adaptive_level(design, plan, plan->control, true)
                                      : independent_level(design, plan, plan->control, 0);
    if (adapts)
        add_adaptive_levels(design, plan, plan->control, plan->adaptive, levels);
    levels->first_equal = levels->count;
    tt_plan finer = *plan;
    tt_step_control control = adapts ? (tt_step_control){0} : plan->control;
    for (int i = 0; !plan->adaptive && i < MOST_DOUBLINGS && finer.steps < TT_MOST_STEPS / 4; i++) {
        finer = doubled(&finer);
        if (control.bits > 0)
            control.bits = (int)tt_least((uint64_t)control.bits + TWIN_BITS, TT_MOST_BITS);
        levels->of[levels->count++] =
            independent_level(design, &finer, control, TRUSTED_BITS + i * plan->method->order);
    }
}

tt_step_control tt_reference_control(const tt_plan *plan)
{
    if (plan->adaptive)
        return plan->control;
    const uint64_t dense = at_least(DENSE_REFERENCE_STEPS, plan->steps / STEPS_FOR_A_SPARSE_STEP);
    const uint64_t least = at_least(tt_least(plan->steps / STEPS_FOR_A_REFERENCE_STEP, dense), 8);
    return (tt_step_control){REFERENCE_BITS, least,
                             at_least(LEAST_REFERENCE_LIMIT, 8 * plan->steps), least};
}

/* Where the adaptive method fails, Richardson's estimate from twice the steps has to serve. */
static void plan_measuring(const tt_design *design, const tt_plan *plan, tt_levels *levels)
{
    const tt_step_control control = tt_reference_control(plan);
    levels->of[levels->count++] = (tt_level){.plan = *plan};
    add_adaptive_levels(design, plan, control, plan->adaptive && control.bits < TT_MOST_BITS,
                        levels);
    levels->first_equal = levels->count;
    if (!plan->adaptive)
        levels->of[levels->count++] =
            (tt_level){doubled(plan), .factor = tt_richardson_factor(plan->method)};
}

void tt_levels_plan(const tt_design *design, const tt_plan *plan, tt_verifying mode,
                    tt_levels *levels)
{
    levels->count = 0;
    if (mode == TT_REFINING)
        plan_refining(design, plan, levels);
    else
        plan_measuring(design, plan, levels);
    const size_t affordable = tt_least(tt_usual_steps(plan) / STEPS_FOR_A_CHECK, MOST_CHECKS);
    const size_t least = mode == TT_MEASURING ? MOST_CHECKS : LEAST_LATER_CHECKS;
    for (size_t i = 1; i < levels->count; i++)
        levels->of[i].checks = at_least(affordable, least);
    levels->of[0].checks = mode == TT_MEASURING ? 1 : at_least(affordable, 1);
}

/* The first after this one that has so many bits. Adaptive levels are never left for equal steps,
 * and the finest of them is worth a try if it falls only a little short. */
static size_t level_with(const tt_levels *levels, size_t level, double bits)
{
    const bool adaptive = level < levels->first_equal && levels->first_equal > 1;
    const size_t end =
        adaptive || levels->of[level].plan.adaptive ? levels->first_equal : levels->count;
    for (size_t next = level + 1; next < end; next++) {
        const int grace = adaptive && next + 1 == end ? BITS_BETWEEN_LEVELS : 0;
        if (levels->of[next].bits + grace >= bits)
            return next;
    }
    return TT_NO_LEVEL;
}

size_t tt_level_after_excess(const tt_levels *levels, size_t level, double excess)
{
    const tt_level *own = &levels->of[level];
    const int lacking = ilogb(fmin(excess, 0x1p100)) + 2;
    if (own->plan.adaptive) {
        const int dearer = own->factor < LATER_FACTOR ? 2 : 0;
        return level_with(levels, level, own->bits + 7.0 / 8 * (lacking + dearer));
    }
    if (level > 0)
        return level_with(levels, level, own->bits + lacking);
    const int worth = TRUSTED_BITS - own->plan.method->order;
    return level_with(levels, level, levels->first_equal > 1 ? 0 : worth + lacking);
}

/* An error that grew from the twin's tolerance to a tenth in that share of the time will have grown
 * by as many powers of two again in each further share. */
size_t tt_level_after_parting(const tt_levels *levels, size_t level, double share, double wanted)
{
    const int bits = levels->of[level].bits;
    if (bits < TRUSTED_BITS)
        return level_with(levels, level, TRUSTED_BITS);
    const double growth = (bits - TWIN_BITS + ilogb(TT_DECORRELATED)) / share;
    return level_with(levels, level, TWIN_BITS - ilogb(4 * wanted) + growth);
}

size_t tt_level_after_failure(const tt_levels *levels, size_t level, bool run_failed)
{
    const tt_level *own = &levels->of[level];
    if (own->plan.adaptive && run_failed)
        return levels->first_equal < levels->count ? levels->first_equal : TT_NO_LEVEL;
    const int more = own->plan.adaptive ? TWIN_BITS : 2 * own->plan.method->order;
    return level_with(levels, level, own->bits + more);
}
