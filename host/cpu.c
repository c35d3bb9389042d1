/* The CPU back end: OpenMP threads over blocks. The kernels' own loops are the SIMD. */
#include "host/backend.h"
#include "host/isa.h"
#include "host/jit/module.h"
#include "support/sizes.h"

#include <stdlib.h>
#include <string.h>

/* Enough blocks that threads finish a launch together, and few enough to stay in cache. */
enum {
    MEMBERS_FOR_A_THREAD = 8192
};

/* The build writes this table, of the builds of interpreter.c. */
extern tt_interpreter *const tt_interpreters[TT_ISAS][TT_PRECISIONS];

typedef struct cpu {
    tt_backend base;
    const tt_cpu_code *code;
    tt_module module; /* that holds the code, unless it is built in */
    tt_script script;
    tt_buffers buffers;
    void *state;
} cpu;

static tt_status attach(tt_backend *backend, const tt_buffers *buffers, tt_error *error)
{
    cpu *self = (cpu *)backend;
    free(self->state);
    self->buffers = *buffers;
    self->script.program = buffers->program;
    self->state = aligned_alloc(TT_CACHE_LINE, buffers->state_bytes);
    return self->state ? TT_OK : tt_fail_memory(error);
}

static tt_status run_blocks(tt_backend *backend, tt_entry entry, const tt_launch *launch,
                            size_t members, tt_error *error)
{
    (void)error;
    const cpu *self = (cpu *)backend;
    const size_t block = self->code->block;
    void *io = entry == TT_START ? self->buffers.inputs : self->buffers.outputs;

#pragma omp parallel for schedule(dynamic, 2) num_threads(backend->threads) if (members > block)
    for (size_t first = 0; first < members; first += block)
        self->code->run(entry, launch, self->script, self->state, io, first);
    return TT_OK;
}

static tt_status read_state(tt_backend *backend, void *to, size_t bytes, tt_error *error)
{
    (void)error;
    memcpy(to, ((cpu *)backend)->state, bytes);
    return TT_OK;
}

static tt_status write_state(tt_backend *backend, const void *from, size_t bytes, tt_error *error)
{
    (void)error;
    memcpy(((cpu *)backend)->state, from, bytes);
    return TT_OK;
}

static inline void swap_in_row(char *row, size_t size, const tt_swap *swaps, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char front[sizeof(double)];
        memcpy(front, row + swaps[i].front * size, size);
        memcpy(row + swaps[i].front * size, row + swaps[i].back * size, size);
        memcpy(row + swaps[i].back * size, front, size);
    }
}

static tt_status swap_members(tt_backend *backend, const tt_swap *swaps, size_t count,
                              tt_error *error)
{
    (void)error;
    const cpu *self = (cpu *)backend;
    const size_t row_bytes = self->buffers.stride * tt_number_bytes(backend->precision);
#pragma omp parallel for num_threads(backend->threads) if (count > TT_GRANULE)
    for (size_t at = 0; at < self->buffers.state_bytes; at += row_bytes) {
        /* With the size a constant, each copy is one move. */
        if (backend->precision == TT_DOUBLE)
            swap_in_row((char *)self->state + at, sizeof(double), swaps, count);
        else
            swap_in_row((char *)self->state + at, sizeof(float), swaps, count);
    }
    return TT_OK;
}

static void close_cpu(tt_backend *backend)
{
    tt_module_close(&((cpu *)backend)->module);
    free(((cpu *)backend)->state);
    free(backend);
}

static void describe(char *text, size_t size, tt_isa isa, int threads)
{
    snprintf(text, size, "%s, %d thread%s", tt_isa_name(isa), threads, threads == 1 ? "" : "s");
}

tt_status tt_cpu_open(const tt_target *target, const tt_kernel *kernel, tt_backend **backend,
                      tt_error *error)
{
    tt_isa isa;
    TT_TRY(tt_isa_choose(&isa, error));
    const tt_cpu_code *built_in = kernel->code[isa][target->precision];
    tt_module module = {0};
    if (!built_in)
        TT_TRY(tt_module_load(kernel, isa, target, &module, error));
    cpu *self = calloc(1, sizeof *self);
    if (!self) {
        tt_module_close(&module);
        return tt_fail_memory(error);
    }

    const int threads = tt_target_threads(target);
    self->module = module;
    self->script.interpret = tt_interpreters[isa][target->precision];
    self->code = built_in ? built_in : module.code;
    self->base = (tt_backend){
        .name = "cpu",
        .precision = target->precision,
        .threads = threads,
        .shape = self->code->shape,
        .busy_members = (size_t)threads * MEMBERS_FOR_A_THREAD,
        .buffer_limit = SIZE_MAX,
        .launch_seconds = TT_LAUNCH_SECONDS,
        .attach = attach,
        .launch = run_blocks,
        .read_state = read_state,
        .write_state = write_state,
        .swap = swap_members,
        .close = close_cpu,
    };
    describe(self->base.device, sizeof self->base.device, isa, threads);
    *backend = &self->base;
    return TT_OK;
}

tt_status tt_cpu_describe(tt_text *text, tt_error *error)
{
    tt_isa chosen;
    TT_TRY(tt_isa_choose(&chosen, error));
    char line[64];
    describe(line, sizeof line, chosen, tt_target_threads(&(tt_target){0}));
    tt_text_add(text,
                "--backend cpu\n    %s; double and single precision\n    instruction sets:", line);
    for (tt_isa isa = TT_BASELINE; isa < TT_ISAS; isa++)
        if (tt_isa_available(isa))
            tt_text_add(text, " %s", tt_isa_name(isa));
    tt_text_add(text, "\n");
    return TT_OK;
}
