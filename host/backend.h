/* Something that runs one kernel, in one precision, over buffers of members. */
#ifndef TT_HOST_BACKEND_H
#define TT_HOST_BACKEND_H

#include "host/annex.h"
#include "host/kernel.h"
#include "host/target.h"
#include "support/text.h"

/* Every block and work-group divides this, and launches cover a multiple of it. */
enum {
    TT_GRANULE = 64
};

/* Short enough for a display that shares the device, and for a prompt Ctrl-C. */
#define TT_LAUNCH_SECONDS 0.05

/* The program, inputs and outputs are the caller's, and the state is the back end's. */
typedef struct tt_buffers {
    const tt_program *program; /* or NULL */
    void *inputs, *outputs;
    size_t stride;
    size_t input_bytes, output_bytes, state_bytes;
} tt_buffers;

/* Two columns of the state that change places. */
typedef struct tt_swap {
    uint32_t front, back;
} tt_swap;

typedef struct tt_backend tt_backend;

struct tt_backend {
    const char *name;
    char device[160];
    tt_precision precision;
    int threads;
    tt_kernel_shape shape;
    size_t busy_members;   /* enough to keep it busy */
    size_t buffer_limit;   /* in bytes */
    double launch_seconds; /* that a launch should take */

    /* Replaces any earlier buffers. */
    tt_status (*attach)(tt_backend *backend, const tt_buffers *buffers, tt_error *error);
    /* Returns when the work is done. TT_START reads the inputs, and TT_REPORT fills the outputs. */
    tt_status (*launch)(tt_backend *backend, tt_entry entry, const tt_launch *launch,
                        size_t members, tt_error *error);
    /* These two are NULL where kernels work in the caller's own memory. */
    tt_status (*send_inputs)(tt_backend *backend, tt_error *error);
    tt_status (*fetch_outputs)(tt_backend *backend, tt_error *error);
    /* The first bytes of the state, whose layout is the same on every back end. */
    tt_status (*read_state)(tt_backend *backend, void *to, size_t bytes, tt_error *error);
    tt_status (*write_state)(tt_backend *backend, const void *from, size_t bytes, tt_error *error);
    /* No column is in two of the swaps. */
    tt_status (*swap)(tt_backend *backend, const tt_swap *swaps, size_t count, tt_error *error);
    /* NULL unless it is a device with double precision. The poll is of the wait to compile. */
    tt_status (*open_annex)(tt_backend *backend, const char *source, tt_poll poll, tt_annex **annex,
                            tt_error *error);
    void (*close)(tt_backend *backend);
};

/* It serves only plans with this program or with none, so that it need compile no more. */
tt_status tt_backend_open(const tt_target *target, const tt_kernel *kernel,
                          const tt_program *program, tt_backend **backend, tt_error *error);
void tt_backend_close(tt_backend *backend);

/* ---- What each back end provides ---- */

tt_status tt_cpu_open(const tt_target *target, const tt_kernel *kernel, tt_backend **backend,
                      tt_error *error);
tt_status tt_cpu_describe(tt_text *text, tt_error *error);

tt_status tt_opencl_open(const tt_target *target, const tt_kernel *kernel, tt_backend **backend,
                         tt_error *error);
tt_status tt_opencl_describe(tt_text *text, tt_error *error);

#endif
