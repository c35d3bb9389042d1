#include "expression/linear.h"

#include "expression/algebra.h"
#include "support/sizes.h"

static tt_id less_product(tt_graph *g, tt_id from, tt_id a, tt_id b)
{
    return tt_subtract(g, from, tt_multiply(g, a, b));
}

void tt_solve_symmetric(tt_graph *g, tt_matrix a, size_t n, bool must_be_positive, tt_id *b)
{
    const size_t coupled = tt_least(n, TT_MOST_COUPLED);
    tt_id inverse[TT_MOST_COORDINATES];
    for (size_t k = 0; k < n; k++) {
        const tt_id pivot = TT_DIAGONAL(a, k);
        inverse[k] =
            tt_divide(g, TT_ONE, must_be_positive ? tt_binary(g, TT_MAX, TT_ZERO, pivot) : pivot);
        for (size_t i = k + 1; i < coupled; i++) {
            a.at[i][k] = tt_multiply(g, a.at[k][i], inverse[k]);
            for (size_t j = i; j < coupled; j++)
                a.at[i][j] = less_product(g, a.at[i][j], a.at[i][k], a.at[k][j]);
            b[i] = less_product(g, b[i], a.at[i][k], b[k]);
        }
    }
    for (size_t k = n; k-- > 0;) {
        b[k] = tt_multiply(g, b[k], inverse[k]);
        for (size_t i = k + 1; i < coupled; i++)
            b[k] = less_product(g, b[k], a.at[i][k], b[i]);
    }
}

tt_id tt_inner_product(tt_graph *g, const tt_id *a, const tt_id *b, size_t n)
{
    tt_id sum = TT_ZERO;
    for (size_t i = 0; i < n; i++)
        sum = tt_add(g, sum, tt_multiply(g, a[i], b[i]));
    return sum;
}
