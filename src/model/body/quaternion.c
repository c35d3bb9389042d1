#include "model/body/quaternion.h"

#include "expression/algebra.h"
#include "expression/vector.h"

#include <string.h>

void tt_quaternion_product(tt_graph *g, const tt_id *a, const tt_id *b, tt_id *out)
{
    tt_id result[4] = {tt_multiply(g, a[0], b[0])};
    result[0] = tt_subtract(g, result[0], tt_dot_product(g, a + 1, b + 1));
    tt_cross_product(g, a + 1, b + 1, result + 1);
    for (size_t i = 1; i < 4; i++) {
        result[i] = tt_add(g, result[i], tt_multiply(g, a[0], b[i]));
        result[i] = tt_add(g, result[i], tt_multiply(g, b[0], a[i]));
    }
    memcpy(out, result, sizeof result);
}

void tt_axis_angle(tt_graph *g, const tt_id *axis, tt_id angle, tt_id *out)
{
    const tt_id half = tt_multiply(g, tt_number(g, 0.5), angle);
    const tt_id sine = tt_apply(g, TT_SIN, half, TT_ZERO, TT_ZERO);
    out[0] = tt_apply(g, TT_COS, half, TT_ZERO, TT_ZERO);
    for (size_t i = 0; i < 3; i++)
        out[1 + i] = tt_multiply(g, axis[i], sine);
}

/* 2 (ab + cd) */
static tt_id twice_sum(tt_graph *g, tt_id a, tt_id b, tt_id c, tt_id d)
{
    const tt_id first = tt_multiply(g, a, b);
    const tt_id sum = tt_add(g, first, tt_multiply(g, c, d));
    return tt_multiply(g, tt_number(g, 2), sum);
}

void tt_rotation_of(tt_graph *g, const tt_id *q, tt_id *matrix)
{
    const tt_id *v = q + 1;
    for (size_t i = 0; i < 3; i++) {
        const size_t j = (i + 1) % 3;
        const size_t k = (i + 2) % 3;
        matrix[3 * i + i] = tt_subtract(g, TT_ONE, twice_sum(g, v[j], v[j], v[k], v[k]));
        matrix[3 * i + j] = twice_sum(g, v[i], v[j], tt_negate(g, q[0]), v[k]);
        matrix[3 * j + i] = twice_sum(g, v[i], v[j], q[0], v[k]);
    }
}
