/* The CPU back end: OpenMP threads over blocks. The kernels' own loops are the SIMD. */
#include "host/device.h"
#include "host/isa.h"
#include "host/jit/module.h"
#include "support/sizes.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Enough blocks that threads finish a launch together, and few enough to stay in cache. */
    MEMBERS_FOR_A_THREAD = 8192,
    BATCH_LIMIT = 96 << 20,
    LARGE_STACK_BYTES = 32 << 20
};

/* The build writes this table, of the builds of interpreter.c. */
extern tt_interpreter *const tt_interpreters[TT_ISAS][TT_PRECISIONS];

typedef struct cpu_device {
    tt_device base;
    tt_isa isa;
} cpu_device;

typedef struct cpu_executable {
    const cpu_device *device;
    const tt_routines *routines; /* to interpret; or NULL */
    tt_module module;            /* with no library, if the code is built in */
    tt_isa isa;                  /* of the code, and so of its interpreter */
    bool is_large;
} cpu_executable;

static tt_status open_cpu(const tt_target *target, tt_device **device, tt_error *error)
{
    tt_isa isa;
    TT_TRY(tt_isa_choose(&isa, error));
    cpu_device *made = malloc(sizeof *made);
    if (!made)
        return tt_fail_memory(error);
    const int threads = tt_target_threads(target);
    made->isa = isa;
    made->base = (tt_device){
        .backend = tt_target_backend(target),
        .precision = target->precision,
        .has_double = true,
        .threads = threads,
        .busy_members = (size_t)threads * MEMBERS_FOR_A_THREAD,
        .buffer_limit = SIZE_MAX,
        .batch_limit = BATCH_LIMIT,
        .launch_seconds = TT_LAUNCH_SECONDS,
    };
    snprintf(made->base.name, sizeof made->base.name, "%s, %d thread%s", tt_isa_name(isa), threads,
             threads == 1 ? "" : "s");
    *device = &made->base;
    return TT_OK;
}

static void close_cpu(tt_device *device)
{
    free(device);
}

static tt_status describe_cpu(tt_text *text, tt_error *error)
{
    tt_device *device = NULL;
    TT_TRY(open_cpu(&(tt_target){0}, &device, error));
    tt_text_add(text, "--backend cpu\n    %s; double and single precision\n    instruction sets:",
                device->name);
    close_cpu(device);
    for (tt_isa isa = TT_BASELINE; isa < TT_ISAS; isa++)
        if (tt_isa_available(isa))
            tt_text_add(text, " %s", tt_isa_name(isa));
    tt_text_add(text, "\n");
    return TT_OK;
}

static tt_status compile_for_cpu(tt_device *device, const tt_kernel *kernel, tt_poll poll,
                                 tt_executable **executable, tt_error *error)
{
    const cpu_device *cpu = (cpu_device *)device;
    const tt_target target = {.precision = device->precision, .poll = poll};
    cpu_executable *made = malloc(sizeof *made);
    if (!made)
        return tt_fail_memory(error);
    const bool takes_baseline =
        kernel->baseline_serves_all && kernel->code[TT_BASELINE][device->precision];
    const tt_isa isa = takes_baseline ? TT_BASELINE : cpu->isa;
    *made = (cpu_executable){cpu,
                             kernel->interpreted,
                             {.code = kernel->code[isa][device->precision]},
                             isa,
                             kernel->block == TT_LARGE_MODEL_BLOCK};
    *executable = (tt_executable *)made;
    return made->module.code ? TT_OK : tt_module_load(kernel, isa, &target, &made->module, error);
}

static void unload_from_cpu(tt_executable *executable)
{
    tt_module_close(&((cpu_executable *)executable)->module);
    free(executable);
}

static tt_status allocate_on_cpu(tt_device *device, size_t bytes, void *mirror, tt_buffer *buffer,
                                 tt_error *error)
{
    (void)device;
    buffer->borrowed = mirror != NULL;
    buffer->handle =
        mirror ? mirror : aligned_alloc(TT_CACHE_LINE, tt_round_up(bytes, TT_CACHE_LINE));
    return buffer->handle ? TT_OK : tt_fail_memory(error);
}

static void release_on_cpu(tt_buffer buffer)
{
    free(buffer.handle);
}

static tt_status copy_unless_same(void *to, const void *from, size_t bytes)
{
    if (to != from)
        memcpy(to, from, bytes);
    return TT_OK;
}

static tt_status write_on_cpu(tt_device *device, tt_buffer buffer, size_t offset, const void *from,
                              size_t bytes, tt_error *error)
{
    (void)device, (void)error;
    return copy_unless_same((char *)buffer.handle + offset, from, bytes);
}

static tt_status read_on_cpu(tt_device *device, tt_buffer buffer, size_t offset, void *to,
                             size_t bytes, tt_error *error)
{
    (void)device, (void)error;
    return copy_unless_same(to, (char *)buffer.handle + offset, bytes);
}

/* A launch, whose blocks are taken in turn by several threads. */
typedef struct shared_launch {
    const tt_cpu_code *code;
    tt_entry entry;
    const tt_call *call;
    tt_program_ref script;
    atomic_size_t next;
} shared_launch;

static void run_one_block(const shared_launch *l, size_t first)
{
    const tt_buffer *buffers = l->call->buffers;
    l->code->run_block(l->entry, l->call->arguments, buffers[TT_STATE].handle,
                       buffers[TT_STEPS].handle, l->script, buffers[TT_IO].handle, first);
}

static void *take_blocks(void *launch)
{
    shared_launch *l = launch;
    for (size_t first = 0; (first = atomic_fetch_add(&l->next, l->code->block)) < l->call->items;)
        run_one_block(l, first);
    return NULL;
}

/* A large model's block can take megabytes of stack, and OpenMP's threads have only two where the
 * stack is unlimited. So each waits for a thread of ours, which inherits its processor. */
static tt_status launch_on_large_stacks(shared_launch *l, int threads, tt_error *error)
{
#pragma omp parallel num_threads(threads) if (l->call->items > l->code->block)
    {
        pthread_attr_t attributes;
        pthread_t thread;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, LARGE_STACK_BYTES);
        if (pthread_create(&thread, &attributes, take_blocks, l) == 0)
            pthread_join(thread, NULL);
        pthread_attr_destroy(&attributes);
    }
    return l->next >= l->call->items ? TT_OK
                                     : tt_fail(error, TT_SYSTEM_ERROR, "cannot start a thread");
}

static tt_status launch_on_cpu(tt_executable *executable, const tt_call *call, tt_error *error)
{
    static const char *const names[TT_ENTRIES] = {"start", "advance", "report", "swap_members",
                                                  "count_rows"};
    tt_entry entry = 0;
    while (strcmp(names[entry], call->entry) != 0)
        if (++entry == TT_ENTRIES)
            return tt_fail(error, TT_SYSTEM_ERROR, "a kernel has no entry point %s", call->entry);

    const tt_cpu_code *code = ((cpu_executable *)executable)->module.code;
    const cpu_device *cpu = ((cpu_executable *)executable)->device;
    const tt_routines *routines = ((cpu_executable *)executable)->routines;
    const tt_isa isa = ((cpu_executable *)executable)->isa;
    const tt_program_ref script = {routines ? &routines->program : NULL, routines,
                                   tt_interpreters[isa][cpu->base.precision]};
    shared_launch launch = {code, entry, call, script, 0};
    if (((cpu_executable *)executable)->is_large)
        return launch_on_large_stacks(&launch, cpu->base.threads, error);
#pragma omp parallel for schedule(dynamic, 2) \
    num_threads(cpu->base.threads) if (call->items > code->block)
    for (size_t first = 0; first < call->items; first += code->block)
        run_one_block(&launch, first);
    return TT_OK;
}

const tt_backend tt_cpu_backend = {
    .name = "cpu",
    .is_host = true,
    .describe = describe_cpu,
    .open = open_cpu,
    .close = close_cpu,
    .compile = compile_for_cpu,
    .unload = unload_from_cpu,
    .allocate = allocate_on_cpu,
    .release = release_on_cpu,
    .write = write_on_cpu,
    .read = read_on_cpu,
    .launch = launch_on_cpu,
};
