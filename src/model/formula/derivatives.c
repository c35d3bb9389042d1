/* The derivatives that a study reports, among which those of its records take the most work.
 *
 * An extreme varies as its signal does at the peak. That may lie within a smooth piece of the
 * motion, where the monitor searches for it, or at an edge of one, whose time may vary. A mean
 * varies by the mean of its signal's variation, and by the signal times the delay at each edge
 * (Leibniz's rule). A deviation follows from the means of the signal and of its square. */
#include "model/formula/tangents.h"

#include "expression/algebra.h"

#include <math.h>

/* An extreme's registers come in these sets. Each is a number, and then one for each direction. The
 * kernel knows the first two. */
enum {
    BEST_PEAK,
    LATEST_PEAK,
    BEST_EDGE,
    LEFT_SIDE, /* the rate and the variations, just before the latest peak */
    PEAK_SETS
};

/* The mean of a signal's variation: a hidden record and a register, for each direction. */
typedef struct varied_mean {
    tt_id signal;
    int records, edges;
} varied_mean;

typedef struct tt_varied_record {
    tt_id signal; /* a minimum's is negated */
    int peaks;    /* 0 for an average */
    int mean;     /* the record that has the signal's */
    size_t mean_count;
    varied_mean means[2]; /* of the signal, and for a deviation of half its square */
} varied_record;

static bool is_extreme(tt_record record)
{
    return record.kind == TT_RECORD_MIN || record.kind == TT_RECORD_MAX;
}

/* ---- Laying out ---- */

/* A plain extreme may take parabolas, so it needs a twin that is always searched. */
static size_t count_hidden(tt_record record, size_t directions)
{
    if (is_extreme(record))
        return record.plain ? 1 : 0;
    return record.kind == TT_RECORD_STD ? 1 + 2 * directions : directions;
}

static tt_status add_hidden(tt_program *p, tt_record of, tt_place place, tt_error *error)
{
    if (p->record_count == TT_MOST_SIGNALS)
        return tt_fail_at(error, place,
                          "with their derivatives this is beyond the limit of %d records",
                          TT_MOST_SIGNALS);
    p->record[p->record_count++] =
        is_extreme(of) ? (tt_record){of.kind, (short)p->saved_state_count++, .hidden = true}
                       : (tt_record){TT_RECORD_MEAN, .hidden = true};
    return TT_OK;
}

static size_t add_results(tt_formulas *f, size_t count)
{
    const size_t first = f->system->discretes->count;
    for (size_t k = 0; k < count; k++)
        tt_add_discrete(f->graph, f->system->discretes, TT_ZERO);
    return first;
}

tt_status tt_reserve_tangents(tt_formulas *f, tt_place place, tt_error *error)
{
    tt_tangent_request *request = &f->tangents;
    const size_t directions = tt_direction_count(request);
    for (const tt_differentiated *of = request->of; of && of < request->of + request->of_count;
         of++) {
        const tt_record record = f->program->record[of->record];
        for (size_t k = 0; of->is_record && k < count_hidden(record, directions); k++)
            TT_TRY(add_hidden(f->program, record, place, error));
    }
    request->first_derivative = add_results(f, request->of_count * directions);
    request->first_exponent = add_results(f, request->exponents + (request->exponents > 0));
    return TT_OK;
}

static size_t direction_count(const tt_tangents *t)
{
    return tt_direction_count(&t->formulas->tangents);
}

/* Among all the tangents. */
static size_t first_direction(const tt_tangents *t)
{
    return t->formulas->tangents.exponents;
}

static tt_id at(tt_tangents *t, int first, size_t offset)
{
    return tt_register_symbol(t->formulas, first + (int)offset);
}

static tt_id peak_register(tt_tangents *t, const varied_record *r, size_t set, size_t offset)
{
    return at(t, r->peaks, set * (1 + direction_count(t)) + offset);
}

static void store(tt_tangents *t, int routine, tt_id symbol, tt_id condition, tt_id value)
{
    tt_add_store(t->graph, &t->formulas->stores, routine, (int)tt_graph_at(t->graph, symbol).index,
                 tt_if(t->graph, condition, value, symbol));
}

static void follow(tt_tangents *t, int *hidden, tt_id signal)
{
    t->formulas->signals[*hidden] = signal;
    tt_write_record(t->formulas, (*hidden)++);
}

/* ---- Between crossings ---- */

/* Where the rate changes its sign, the variations are interpolated to where it is 0. That is what a
 * kink needs. */
static void write_peak(tt_tangents *t, const varied_record *r, int record)
{
    tt_graph *g = t->graph;
    const tt_id acting = tt_binary(g, TT_EQUAL, at(t, TT_ACTING, 0), tt_number(g, record + 1));
    const tt_id left = peak_register(t, r, LEFT_SIDE, 0);
    const tt_id right = tt_vary(t, r->signal, tt_flow(t));
    const tt_id turns = tt_unary(g, TT_POSITIVE_SIGN, tt_negate(g, tt_multiply(g, left, right)));
    const tt_id share =
        tt_if(g, turns, tt_divide(g, left, tt_subtract(g, left, right)), tt_number(g, 0.5));
    store(t, TT_PEAK, left, acting, right);
    for (size_t d = 0; d < direction_count(t); d++) {
        const tt_id before = peak_register(t, r, LEFT_SIDE, 1 + d);
        const tt_id after = tt_vary(t, r->signal, tt_stored_tangent(t, first_direction(t) + d));
        store(t, TT_PEAK, before, acting, after);
        store(t, TT_PEAK, peak_register(t, r, LATEST_PEAK, 1 + d), acting,
              tt_add(g, before, tt_multiply(g, share, tt_subtract(g, after, before))));
    }
}

static void vary_extreme(tt_tangents *t, varied_record *r, int record, int *hidden)
{
    tt_program *p = t->formulas->program;
    if (p->record[record].plain) {
        record = *hidden;
        follow(t, hidden, r->signal);
    }
    if (p->record[record].kind == TT_RECORD_MIN)
        r->signal = tt_negate(t->graph, r->signal);
    p->record[record].peaks = r->peaks = tt_new_registers(t, PEAK_SETS * (1 + direction_count(t)));
    write_peak(t, r, record);
}

static void vary_average(tt_tangents *t, varied_record *r, int record, int *hidden)
{
    tt_graph *g = t->graph;
    const bool is_deviation = t->formulas->program->record[record].kind == TT_RECORD_STD;
    t->formulas->program->samples_tangents = true;
    r->mean = is_deviation ? *hidden : record;
    if (is_deviation)
        follow(t, hidden, r->signal);
    r->mean_count = is_deviation ? 2 : 1;
    for (size_t k = 0; k < r->mean_count; k++) {
        const tt_id factor = k == 0 ? TT_ONE : tt_multiply(g, tt_number(g, 0.5), r->signal);
        r->means[k] = (varied_mean){tt_multiply(g, factor, r->signal), *hidden,
                                    tt_new_registers(t, direction_count(t))};
        for (size_t d = 0; d < direction_count(t); d++)
            follow(t, hidden,
                   tt_vary(t, r->means[k].signal, tt_stored_tangent(t, first_direction(t) + d)));
    }
}

tt_status tt_vary_records(tt_tangents *t, tt_error *error)
{
    tt_formulas *f = t->formulas;
    t->records = tt_arena_alloc(&f->scope.arena, f->tangents.of_count + 1, sizeof *t->records);
    if (!t->records)
        return tt_fail_memory(error);
    t->began = tt_new_registers(t, 1 + direction_count(t));
    int hidden = 0;
    while (hidden < f->program->record_count && !f->program->record[hidden].hidden)
        hidden++;
    for (size_t k = 0; k < f->tangents.of_count; k++) {
        const tt_differentiated *of = &f->tangents.of[k];
        if (!of->is_record)
            continue;
        t->records[k].signal = f->signals[of->record];
        (is_extreme(f->program->record[of->record]) ? vary_extreme : vary_average)(
            t, &t->records[k], of->record, &hidden);
    }
    return TT_OK;
}

/* ---- At the edges ---- */

/* Where the motion is known only by its state. */
static tt_id of_state(tt_tangents *t, tt_id id)
{
    tt_expand(t->formulas, t->formulas->system->model->state_count, &id, 1);
    return id;
}

typedef struct edge {
    int routine;
    tt_id *const *tangents; /* of the derivatives */
    tt_id acting, fresh;
    double sign; /* 1 at the end of a piece, and -1 at the beginning */
} edge;

static void note_extreme(tt_tangents *t, const varied_record *r, const edge *e)
{
    tt_graph *g = t->graph;
    const tt_id value = of_state(t, r->signal);
    const tt_id best = peak_register(t, r, BEST_EDGE, 0);
    const tt_id higher =
        tt_if(g, e->fresh, TT_ONE, tt_unary(g, TT_POSITIVE_SIGN, tt_subtract(g, value, best)));
    const tt_id taken = tt_if(g, e->acting, higher, TT_ZERO);
    store(t, e->routine, peak_register(t, r, BEST_PEAK, 0), tt_if(g, e->acting, e->fresh, TT_ZERO),
          tt_number(g, -HUGE_VAL));
    store(t, e->routine, best, taken, value);
    for (size_t d = 0; d < direction_count(t); d++)
        store(t, e->routine, peak_register(t, r, BEST_EDGE, 1 + d), taken,
              tt_vary(t, r->signal, e->tangents[d]));
}

static tt_id edge_term(tt_tangents *t, const varied_mean *mean, const tt_id *tangent)
{
    return tt_multiply(t->graph, of_state(t, mean->signal), tangent[t->width]);
}

static void note_mean(tt_tangents *t, const varied_mean *mean, const edge *e)
{
    tt_graph *g = t->graph;
    for (size_t d = 0; d < direction_count(t); d++) {
        const tt_id sum = at(t, mean->edges, d);
        const tt_id term =
            tt_multiply(g, tt_number(g, e->sign), edge_term(t, mean, e->tangents[d]));
        store(t, e->routine, sum, e->acting, tt_add(g, tt_if(g, e->fresh, TT_ZERO, sum), term));
    }
}

static void note_edge(tt_tangents *t, const edge *e)
{
    for (const varied_record *r = t->records; r < t->records + t->formulas->tangents.of_count;
         r++) {
        if (r->peaks)
            note_extreme(t, r, e);
        for (size_t k = 0; k < r->mean_count; k++)
            note_mean(t, &r->means[k], e);
    }
}

void tt_close_varied_records(tt_tangents *t, tt_id *const *tangents)
{
    note_edge(t, &(edge){TT_ENTER, tangents + first_direction(t), at(t, TT_ACTING, 0), TT_ZERO, 1});
}

void tt_open_varied_records(tt_tangents *t, int routine, tt_id *const *tangents, tt_id fresh)
{
    const edge e = {routine, tangents + first_direction(t),
                    routine == TT_SEED ? TT_ONE : at(t, TT_ACTING, 0), fresh, -1};
    const tt_id begins = tt_if(t->graph, e.acting, fresh, TT_ZERO);
    note_edge(t, &e);
    store(t, routine, at(t, t->began, 0), begins, t->symbols[t->width]);
    for (size_t d = 0; d < direction_count(t); d++)
        store(t, routine, at(t, t->began, 1 + d), begins, e.tangents[d][t->width]);
}

/* ---- In a report ---- */

static tt_id finished(tt_tangents *t, int record)
{
    return at(t, t->formulas->program->records + record * TT_RECORD_REGISTERS, TT_RECORD_NEXT);
}

static tt_id extreme_derivative(tt_tangents *t, const varied_record *r, size_t d,
                                const tt_id *tangent)
{
    static const size_t sets[] = {BEST_EDGE, BEST_PEAK, LATEST_PEAK};
    tt_graph *g = t->graph;
    tt_id best = of_state(t, r->signal), derivative = tt_vary(t, r->signal, tangent);
    for (size_t k = 0; k < TT_COUNT(sets); k++) {
        const tt_id value = peak_register(t, r, sets[k], 0);
        const tt_id higher = tt_binary(g, TT_GREATER, value, best);
        derivative = tt_if(g, higher, peak_register(t, r, sets[k], 1 + d), derivative);
        best = tt_if(g, higher, value, best);
    }
    return derivative;
}

static tt_id mean_derivative(tt_tangents *t, const varied_mean *mean, tt_id value, size_t d,
                             const tt_id *tangent)
{
    tt_graph *g = t->graph;
    const tt_id span = tt_subtract(g, t->symbols[t->width], at(t, t->began, 0));
    const tt_id longer = tt_subtract(g, tangent[t->width], at(t, t->began, 1 + d));
    const tt_id edges = tt_add(g, at(t, mean->edges, d), edge_term(t, mean, tangent));
    const tt_id gain = tt_subtract(g, edges, tt_multiply(g, value, longer));
    return tt_if(g, span, tt_add(g, finished(t, mean->records + (int)d), tt_divide(g, gain, span)),
                 tt_vary(t, mean->signal, tangent));
}

static tt_id record_derivative(tt_tangents *t, const varied_record *r, int record, size_t d,
                               const tt_id *tangent)
{
    tt_graph *g = t->graph;
    if (r->peaks) {
        const tt_id derivative = extreme_derivative(t, r, d, tangent);
        return t->formulas->program->record[record].kind == TT_RECORD_MIN ? tt_negate(g, derivative)
                                                                          : derivative;
    }
    const tt_id mean = finished(t, r->mean), deviation = finished(t, record);
    const tt_id of_mean = mean_derivative(t, &r->means[0], mean, d, tangent);
    if (r->mean_count == 1)
        return of_mean;
    const tt_id square =
        tt_add(g, tt_multiply(g, mean, mean), tt_multiply(g, deviation, deviation));
    const tt_id of_half_square =
        mean_derivative(t, &r->means[1], tt_multiply(g, tt_number(g, 0.5), square), d, tangent);
    return tt_divide(g, tt_subtract(g, of_half_square, tt_multiply(g, mean, of_mean)), deviation);
}

/* NaN unless both are finite. x - x is not simplified here. */
static tt_id if_finite(tt_graph *g, tt_id derivative, tt_id value)
{
    const tt_id both = tt_graph_add(g, TT_ADD, derivative, value, TT_ZERO);
    return tt_graph_add(g, TT_ADD, derivative, tt_graph_add(g, TT_SUBTRACT, both, both, TT_ZERO),
                        TT_ZERO);
}

void tt_write_derivatives(tt_tangents *t, tt_id *const *tangents)
{
    tt_formulas *f = t->formulas;
    int result = f->program->discretes + (int)f->tangents.first_derivative;
    for (size_t k = 0; k < f->tangents.of_count; k++) {
        const tt_differentiated *of = &f->tangents.of[k];
        for (size_t d = 0; d < direction_count(t); d++) {
            const tt_id *tangent = tangents[first_direction(t) + d];
            const tt_id derivative =
                of->is_record ? record_derivative(t, &t->records[k], of->record, d, tangent)
                              : tt_vary(t, of->id, tangent);
            tt_add_store(t->graph, &f->stores, TT_DIFFERENTIATE, result++,
                         if_finite(t->graph, derivative, of->is_record ? TT_ZERO : of->id));
        }
    }
}
