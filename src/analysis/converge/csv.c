/* The errors as one table. Its only words are ours and the names of quantities, which are
 * identifiers, so no cell needs quotes. */
#include "analysis/converge/convergence.h"
#include "support/number.h"

#include <inttypes.h>
#include <math.h>

static void add_row(const tt_convergence *c, const char *table, const tt_method *method,
                    const tt_measurement *r, const tt_method_errors *fitted, tt_text *csv)
{
    const double numbers[] = {r->step,
                              r->t,
                              r->error,
                              r->floor,
                              r->order,
                              r->time_error,
                              r->largest_error,
                              r->energy_error,
                              fitted ? fitted->error_growth.exponent : (double)NAN,
                              fitted ? fitted->energy_growth.exponent : (double)NAN};
    tt_text_add(csv, "%" PRIu64 ",%s,%s", c->member.analysis->member, table, method->name);
    for (size_t i = 0; i < TT_COUNT(numbers); i++)
        tt_text_add(csv, ",%s", tt_number_text(numbers[i]).text);
    tt_text_add(csv, ",%s,%s,%s\n", r->quantity, tt_member_status_name(r->status),
                tt_verdict_name(r->verdict));
}

static void add_reference(const tt_convergence *c, tt_text *csv)
{
    const tt_member_run *run = &c->reference.run;
    tt_measurement r = tt_measurement_of(c->member.analysis->design, run, &run->end);
    r.floor = c->reference.end_uncertainty;
    if (r.floor <= TT_MOST_UNCERTAINTY)
        r.verdict = TT_CLEAR;
    add_row(c, "reference", run->plan.method, &r, NULL, csv);
}

void tt_convergence_csv(const tt_convergence *convergence, tt_text *csv)
{
    tt_text_add(csv, "member,table,method,step,t,error,floor,order,time_error,largest_error,"
                     "energy_error,error_exponent,energy_exponent,quantity,status,verdict\n");
    add_reference(convergence, csv);
    for (size_t m = 0; m < convergence->method_count; m++) {
        const tt_method_errors *f = &convergence->errors[m];
        for (size_t i = 0; i < f->step_count; i++)
            add_row(convergence, "step", f->method, &f->by_step[i], NULL, csv);
        for (size_t i = 0; i < f->time_count; i++)
            add_row(convergence, "time", f->method, &f->by_time[i], f, csv);
    }
}
