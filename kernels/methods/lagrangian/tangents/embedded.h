/* The derivative of a step of either form of rk8, and its error. */
#ifndef TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_EMBEDDED_H
#define TT_KERNELS_METHODS_LAGRANGIAN_TANGENTS_EMBEDDED_H

#ifdef DIRECTIONS

SHARED void method_vary(const method_state *s, const method_trial *t, tangent *all, lanes error)
{
    for (int d = 0; d < DIRECTIONS; d++) {
        varied_slopes slopes;
        vary_stages(&s->m, &t->stages, all[d], &slopes);
        EACH (i) {
            real mean[PHASE], errors[PHASE];
            sum_varied_slopes(WEIGHT, STAGES, &slopes, i, mean);
            sum_varied_slopes(ERROR_WEIGHT, STAGES, &slopes, i, errors);
            /* Where the slopes are the forces alone, the last stage is at the new position. */
            FOR (j, EQUATIONS == N + HAS_POWER ? POSITIONED : 0)
                mean[j] = slopes.of[STAGES - 1][i][j];
            error[i] = greater(relative_error(&s->m, i, all[d], mean, errors), error[i]);
            move_tangent(&s->m, i, mean, all[d]);
        }
    }
}

#endif
#endif
