/* The model files that the build puts into the library, and the machine code that it makes of their
 * kernels. models/list.cmake lists them. */
#ifndef TT_MODEL_BUILT_IN_H
#define TT_MODEL_BUILT_IN_H

#include "host/kernel.h"
#include "model/system.h"

typedef struct tt_built_in {
    const char *name;
    const tt_node *file;
    bool for_benchmark; /* and so no study can name it */
} tt_built_in;

typedef struct tt_prebuilt {
    const char *name; /* MODEL_METHOD, or MODEL_METHOD_linearized */
    const tt_cpu_code *code[TT_ISAS][TT_PRECISIONS];
} tt_prebuilt;

/* The build writes both. Each ends in an entry with no name. */
extern const tt_built_in tt_built_ins[];
extern const tt_prebuilt tt_prebuilts[];

/* Like tt_system_read. Fails with the nearest name if there is none such. */
tt_status tt_built_in_read(tt_system *s, const char *name, bool for_benchmark, tt_place place,
                           tt_arena *arena, tt_error *error);

/* Reads a model with the kernels that `linearize` runs, which have one direction and vary every
 * input. Nothing of a study is in their graph, so the build can compile them. */
tt_status tt_built_in_read_linearized(tt_system *s, const char *name, tt_arena *arena,
                                      tt_error *error);

/* Gives a kernel whatever the build made under that name. Other builds are compiled at first use.
 */
void tt_kernel_take_prebuilt(tt_kernel *kernel, const char *name);

/* A line for each model that a study can name, to free(). */
tt_status tt_built_in_list(char **text, tt_error *error);

#endif
