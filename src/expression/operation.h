/* How each operation is written, and what it gives on the host. */
#ifndef TT_EXPRESSION_OPERATION_H
#define TT_EXPRESSION_OPERATION_H

#include "kernels/opcode.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    TT_MOST_OPERANDS = 3
};

typedef struct tt_operation_form {
    const char *name;
    size_t operands;
    const char *function; /* in kernels/operation.h; NULL if C writes it as we do */
} tt_operation_form;

extern const tt_operation_form tt_operation_forms[TT_OPERATIONS];

static inline bool tt_gives_truth(tt_operation operation)
{
    return operation >= TT_LESS && operation <= TT_NOT;
}

/* By the kernels' own arithmetic, so that a constant has the same bits on every machine. */
double tt_operation_apply(tt_operation operation, const double *operands, const double *curves);

#endif
