/* Solving one_segment.h's equation by Newton's method. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_SEGMENT_NEWTON_H
#define TT_KERNELS_METHODS_LAGRANGIAN_SEGMENT_NEWTON_H

/* One Newton iteration. The forces follow the update to first order, which spares an evaluation.
 * All but the first give the Jacobian's diagonal. */
INLINE void iterate(const motion *m, int i, attempt *a, bool first, real *diagonal)
{
    linearization l[NODES];
    real jacobian[N * N];
    real update[N];
    FOR (j, N)
        update[j] = m->p[j].high[i];
    FOR (k, NODES) {
        linearize(m, i, &a->nodes[k], a->guess, splat(NODE[k]) * m->step[i], &l[k]);
        if (!first)
            drop_infinite_derivatives(&l[k]);
        add_node(&l[k], k, m->step[i], update, jacobian);
    }
    FOR (j, N) {
        update[j] += m->p[j].low[i];
        if (!first)
            diagonal[j] = jacobian[j * N + j];
    }
#if COORDINATES == 3 && !TT_SINGLE
    solve_three(jacobian, update);
#else
    solve(jacobian, update, N);
#endif

    FOR (j, N) {
        a->update[j] = update[j];
        a->by.velocity[j] = a->guess[j] + update[j];
        FOR (k, NODES) {
            real force = l[k].forces[j];
            FOR (by, N)
                if (!is_steady(j))
                    force = mul_add(l[k].d_forces[j * N + by], update[by], force);
            a->by.force[j] = k == 0 ? splat(WEIGHT[k]) * force
                                    : mul_add(splat(WEIGHT[k]), force, a->by.force[j]);
        }
    }
    a->by.power = K(0.0);
    FOR (k, NODES)
        a->by.power += splat(WEIGHT[k]) * power_at(m, i, &a->nodes[k], a->by.velocity);
}

/* Few iterations need the residual, so it is found again here rather than kept by them all. */
OUT_OF_LINE void find_residual(const motion *m, int i, const attempt *a, misfit *fit)
{
    const real h = m->step[i];
    real jacobian[N * N];
    real terms[N];
    for (int j = 0; j < N; j++) {
        fit->residual[j] = dd_value(&m->p[j], i);
        terms[j] = absolute(fit->residual[j]);
    }
    for (int k = 0; k < NODES; k++) {
        linearization l;
        linearize_out_of_line(m, i, &a->nodes[k], a->guess, splat(NODE[k]) * h, &l);
        add_node(&l, k, h, fit->residual, jacobian);
        add_impulse_terms(m, i, &a->nodes[k], a->guess, splat(WEIGHT[k] * (1 - NODE[k])) * h,
                          terms);
    }
    find_rounding(m, i, a->guess, jacobian, terms, N, fit);
}

/* A lane that is mispredicted starts afresh from its last velocity, lest a wild guess lead to
 * another root. */
OUT_OF_LINE bool iterate_to_convergence(const motion *m, int i, attempt *a, mask pending,
                                        real *status)
{
    const mask mispredicted = pending & is_mispredicted(m, i, a->update, MOST_MISPREDICTION);
    for (int j = 0; j < N; j++)
        a->guess[j] =
            pick(pending, pick(mispredicted, m->recent[j][i], a->by.velocity[j]), a->guess[j]);
    newton n;
    begin_newton(&n, pending, 2);
    do {
        place_nodes(m, i, a);
        iterate(m, i, a, false, n.fit.diagonal);
        if (needs_residual(&n))
            find_residual(m, i, a, &n.fit);
    } while (next_guess(m, i, &n, a->guess, a->update, N));
    const mask suspect = mispredicted | n.restarted;
    const mask coarse = any_lane(suspect) ? suspect & is_segment_too_coarse(m, i, &a->by) : suspect;
    return flag_failures(&a->by, pending, n.failed, coarse, status);
}

/* The loops are short so that the processor can overlap the packs' long chains of operations. */
INLINE bool method_solve(const method_state *s, const masks live, method_trial *t, lanes status)
{
    EACH (i) {
        FOR (j, N)
            t->pack[i].guess[j] = s->predicted[j][i];
        place_nodes(&s->m, i, &t->pack[i]);
    }
    EACH (i)
        iterate(&s->m, i, &t->pack[i], true, 0);
    bool failed = false;
    EACH (i) {
        attempt *a = &t->pack[i];
        const mask pending = live[i] & is_mispredicted(&s->m, i, a->update, NEWTON_TOLERANCE);
        if (!any_lane(pending))
            continue;
        real outcome = status[i];
        COPY_OF(const motion, from, &s->m);
        COPY_OF(attempt, solved, a);
        failed |= iterate_to_convergence(from, i, solved, pending, &outcome);
        *a = *solved;
        status[i] = outcome;
    }
    return failed;
}

#endif
