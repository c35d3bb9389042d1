#include "analysis/converge/findings.h"

#include <float.h>
#include <math.h>

/* An error this many times its floor is known to 5%, and an order from two such to about 0.1. */
#define CLEARANCE 20
#define LARGE_ERROR 0.25
/* Growth is fitted over the last stretch that is clear, once the start has been forgotten. These
 * are ratios of its last time to its first. */
#define WIDEST_FIT 8
#define NARROWEST_FIT 2
/* No regular motion's error grows faster than this power of time. */
#define STEEPEST_POWER 2

/* A look at a run, and at the others that judge it. Those are NULL if they did not get so far. */
typedef struct evidence {
    const tt_course *course;
    const tt_chunk *look, *unrounded, *reference;
    double doubt;
} evidence;

const char *tt_verdict_name(tt_verdict verdict)
{
    static const char *const names[TT_VERDICTS] = {
        [TT_CLEAR] = "clear", [TT_FLOOR] = "floor",       [TT_LARGE] = "large",
        [TT_LOST] = "lost",   [TT_MISMATCH] = "mismatch", [TT_FAILED] = "failed",
    };
    return names[verdict];
}

/* The output before it is the energy. */
static size_t energy_error_output(const tt_design *design)
{
    size_t output = 0;
    while (design->outputs[output].kind != TT_OUTPUT_ENERGY_ERROR)
        output++;
    return output;
}

tt_reading tt_reading_of(const tt_design *design, const tt_course *course, const tt_chunk *look)
{
    const bool failed = tt_member_failed(tt_look_status(look));
    return (tt_reading){
        .step = course->plan.step,
        .t = tt_time_reached(look),
        .status = tt_look_status(look),
        .verdict = failed ? TT_FAILED : TT_LOST,
        .error = NAN,
        .quantity = "",
        .floor = NAN,
        .energy_error = failed ? (double)NAN : look->outputs[energy_error_output(design)][0],
        .energy_floor = NAN,
        .order = NAN,
        .time_error = NAN,
        .largest_error = NAN,
    };
}

/* Double precision's rounding, as a random walk. What the motion makes of it is in the doubt. */
static double least_rounding(const tt_reading *r)
{
    return DBL_EPSILON * sqrt(1 + r->t / r->step);
}

/* The reference's energy error shows the rounding in terms that cancel in the total. */
static double energy_floor(const tt_reference *reference, const evidence *e, const tt_reading *r)
{
    const size_t output = energy_error_output(reference->scales.design);
    const tt_chunk *better = e->reference ? e->reference : &reference->course.end;
    const double rounding =
        e->unrounded ? fabs(r->energy_error - e->unrounded->outputs[output][0]) : 0;
    return least_rounding(r) * reference->scales.largest[output - 1] + better->outputs[output][0] +
           rounding;
}

static tt_verdict judge(double error, double floor)
{
    if (!(error > CLEARANCE * floor))
        return TT_FLOOR;
    return error > LARGE_ERROR ? TT_LARGE : TT_CLEAR;
}

static tt_reading measure(const tt_reference *reference, const evidence *e)
{
    const tt_design *design = reference->scales.design;
    tt_reading r = tt_reading_of(design, e->course, e->look);
    if (r.verdict == TT_FAILED)
        return r;
    r.energy_floor = energy_floor(reference, e, &r);
    if (!e->reference && reference->end_doubt <= TT_MOST_DOUBT)
        r.verdict = TT_MISMATCH;
    if (!e->reference || e->doubt > TT_MOST_DOUBT)
        return r;

    tt_discrepancy gap;
    tt_compare_runs(&reference->scales, e->look, e->reference, &gap);
    if (isnan(gap.error)) {
        r.verdict = TT_MISMATCH;
        return r;
    }
    tt_discrepancy rounding = {.error = NAN};
    if (e->unrounded)
        tt_compare_runs(&reference->scales, e->look, e->unrounded, &rounding);
    r.error = gap.error;
    r.quantity = gap.quantity;
    r.floor = e->doubt + least_rounding(&r) + rounding.error;
    r.verdict = judge(r.error, r.floor);
    if (r.status == TT_MEMBER_STOPPED)
        r.time_error = r.t - tt_time_reached(e->reference);
    return r;
}

static void read_steps(const tt_reference *reference, const tt_ladder *ladder,
                       const tt_ladder *unrounded, tt_findings *findings)
{
    for (size_t i = 0; i < ladder->count; i++) {
        const evidence e = {&ladder->rungs[i], &ladder->rungs[i].end, &unrounded->rungs[i].end,
                            &reference->course.end, reference->end_doubt};
        tt_reading *r = &findings->by_step[findings->step_count++];
        *r = measure(reference, &e);
        if (i > 0 && r[-1].verdict == TT_CLEAR && r->verdict == TT_CLEAR)
            r->order = log(r[-1].error / r->error) / log(r[-1].step / r->step);
    }
}

static const tt_chunk *seen_at(const tt_course *course, size_t look)
{
    return look < course->seen_count ? &course->seen[look] : NULL;
}

static void read_times(const tt_reference *reference, const tt_course *course,
                       const tt_course *unrounded, tt_reading *readings)
{
    double largest = 0;
    for (size_t i = 0; i < course->seen_count; i++) {
        const evidence e = {course, &course->seen[i], seen_at(unrounded, i),
                            seen_at(&reference->course, i), reference->doubts[i]};
        tt_reading *r = &readings[i];
        *r = measure(reference, &e);
        if (i > 0) {
            r->energy_error = fmax(r->energy_error, r[-1].energy_error);
            r->energy_floor = fmax(r->energy_floor, r[-1].energy_floor);
        }
        if (isnan(r->error))
            continue;
        r->largest_error = largest = fmax(largest, r->error);
        r->floor = i > 0 ? fmax(r->floor, r[-1].floor) : r->floor;
        r->verdict = judge(largest, r->floor);
    }
}

/* The last reading, and those at about a half of its time, a quarter and so on. */
static void choose_times(const tt_reading *readings, size_t count, tt_findings *findings)
{
    size_t chosen[TT_MOST_TIMES];
    size_t taken = 0;
    for (size_t i = count; i-- > 1 && taken < TT_MOST_TIMES;)
        if (readings[i].t - readings[i].step / 2 <= ldexp(readings[count - 1].t, -(int)taken))
            chosen[taken++] = i;
    while (taken > 0)
        findings->by_time[findings->time_count++] = readings[chosen[--taken]];
}

/* The number to fit, or NaN if it is not clear. */
typedef double sample_fn(const tt_reading *r);

static double clear_error(const tt_reading *r)
{
    return r->verdict == TT_CLEAR ? r->largest_error : (double)NAN;
}

static double clear_energy_error(const tt_reading *r)
{
    return r->energy_error > CLEARANCE * r->energy_floor ? r->energy_error : (double)NAN;
}

typedef struct line {
    double slope;
    double explained; /* the part of the sum of squares that it accounts for */
} line;

/* Least squares for the logarithm of the samples, against time or its logarithm. */
static line fit_line(const tt_reading *readings, size_t count, sample_fn *sample, bool log_time)
{
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += (log_time ? log(readings[i].t) : readings[i].t) / (double)count;
    double xx = 0;
    double xy = 0;
    for (size_t i = 0; i < count; i++) {
        const double x = (log_time ? log(readings[i].t) : readings[i].t) - mean;
        xx += x * x;
        xy += x * log(sample(&readings[i]) / sample(&readings[0]));
    }
    return (line){xy / xx, xy * xy / xx};
}

static tt_growth fit_growth(const tt_reading *readings, size_t count, sample_fn *sample)
{
    const tt_growth unknown = {NAN, NAN, NAN, NAN};
    while (count > 0 && isnan(sample(&readings[count - 1])))
        count--;
    if (count < 2)
        return unknown;
    const tt_reading *last = &readings[count - 1];
    const tt_reading *first = last;
    while (first > readings && first[-1].t * WIDEST_FIT >= last->t && !isnan(sample(first - 1)))
        first--;
    if (first->t * NARROWEST_FIT > last->t)
        return unknown;

    const size_t length = (size_t)(last - first) + 1;
    const line power = fit_line(first, length, sample, true);
    const line exponential = fit_line(first, length, sample, false);
    if (power.slope > STEEPEST_POWER && exponential.explained > power.explained)
        return (tt_growth){NAN, first->t, last->t, 1 / exponential.slope};
    return (tt_growth){power.slope, first->t, last->t, NAN};
}

tt_status tt_findings_draw(tt_subject *subject, const tt_reference *reference,
                           const tt_ladder *ladder, const tt_ladder *unrounded,
                           tt_findings *findings, tt_error *error)
{
    const tt_course *own = &ladder->rungs[ladder->own];
    *findings = (tt_findings){.method = own->method, .own = ladder->own};
    read_steps(reference, ladder, unrounded, findings);

    tt_reading *readings = tt_arena_alloc(&subject->arena, subject->look_count, sizeof *readings);
    if (!readings)
        return tt_fail_memory(error);
    read_times(reference, own, &unrounded->rungs[ladder->own], readings);
    choose_times(readings, own->seen_count, findings);
    findings->error_growth = fit_growth(readings, own->seen_count, clear_error);
    findings->energy_growth = fit_growth(readings, own->seen_count, clear_energy_error);
    return TT_OK;
}
