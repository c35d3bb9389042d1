#include "run/cohorts.h"

static tt_status add_cohort(tt_cohorts *c, const tt_verifier *verifier, const double *levels,
                            size_t level, tt_error *error)
{
    const tt_snapshot *all = &c->all->snapshot;
    size_t count = 0;
    for (size_t lane = 0; lane < all->count; lane++)
        count += levels[lane] == (double)level;
    if (count == 0)
        return TT_OK;
    tt_cohort *cohort = &c->finer[c->count++];
    cohort->lanes = tt_arena_alloc(&c->arena, count, sizeof *cohort->lanes);
    if (!cohort->lanes)
        return tt_fail_memory(error);
    for (size_t lane = 0, k = 0; lane < all->count; lane++)
        if (levels[lane] == (double)level)
            cohort->lanes[k++] = lane;
    TT_TRY(tt_integrator_open(&cohort->integrator, verifier->finer, c->all->design,
                              &verifier->levels.of[level].plan, count, error));
    return tt_integrator_start_from(&cohort->integrator, all, cohort->lanes, count, error);
}

tt_status tt_cohorts_open(tt_cohorts *cohorts, tt_integrator *all, const tt_verifier *verifier,
                          const double *levels, tt_error *error)
{
    cohorts->all = all;
    cohorts->scratch =
        tt_arena_alloc(&cohorts->arena, tt_saved_quantities(all->design), sizeof(double *));
    if (!cohorts->scratch)
        return tt_fail_memory(error);
    for (size_t level = 1; verifier && level < verifier->levels.count; level++)
        TT_TRY(add_cohort(cohorts, verifier, levels, level, error));
    return TT_OK;
}

void tt_cohorts_close(tt_cohorts *cohorts)
{
    for (size_t i = 0; i < cohorts->count; i++)
        tt_integrator_close(&cohorts->finer[i].integrator);
    tt_arena_free(&cohorts->arena);
    *cohorts = (tt_cohorts){0};
}

static tt_integrator *integrator_at(tt_cohorts *c, size_t index)
{
    return index == 0 ? c->all : &c->finer[index - 1].integrator;
}

static tt_status overlay(tt_cohorts *c, tt_cohort *cohort, double **quantities, tt_error *error)
{
    const tt_snapshot *own = &cohort->integrator.snapshot;
    TT_TRY(tt_integrator_read_quantities(&cohort->integrator, c->scratch, error));
    for (size_t k = 0; k < own->count; k++) {
        c->all->snapshot.status[cohort->lanes[k]] = own->status[k];
        for (size_t q = 0; q < tt_saved_quantities(c->all->design); q++)
            quantities[q][cohort->lanes[k]] = c->scratch[q][k];
    }
    return TT_OK;
}

tt_status tt_cohorts_read(tt_cohorts *cohorts, uint64_t time, tt_poll poll, double **quantities,
                          tt_error *error)
{
    tt_cohorts *c = cohorts;
    const tt_times *times = &c->all->plan->save_times;
    tt_side_poll side = {poll, tt_instant_at(c->all->plan, times, time).step};
    for (; c->arrived <= c->count; c->arrived++) {
        tt_integrator *integrator = integrator_at(c, c->arrived);
        TT_TRY(tt_integrator_advance(integrator, tt_instant_at(integrator->plan, times, time),
                                     c->arrived == 0 ? poll : tt_poll_beside(&side), error));
    }
    c->arrived = 0;
    TT_TRY(tt_integrator_read_quantities(c->all, quantities, error));
    for (size_t i = 0; i < c->count; i++)
        TT_TRY(overlay(c, &c->finer[i], quantities, error));
    return TT_OK;
}

tt_status tt_cohorts_pack(tt_cohorts *cohorts, tt_text *bytes, tt_error *error)
{
    for (size_t i = 0; i <= cohorts->count; i++)
        TT_TRY(tt_batch_pack(integrator_at(cohorts, i)->batch, bytes, error));
    return TT_OK;
}

tt_status tt_cohorts_unpack(tt_cohorts *cohorts, tt_reader *reader, tt_error *error)
{
    for (size_t i = 0; i <= cohorts->count; i++)
        TT_TRY(tt_batch_unpack(integrator_at(cohorts, i)->batch, reader, error));
    return TT_OK;
}
