#include "host/opencl/annex.h"

#include "host/opencl/program.h"

#include <stdlib.h>

enum {
    MOST_AREAS = 16,
    MOST_ROUTINES = 8
};

/* A pointer to a tt_area is a cl_mem. */
typedef struct annexed {
    tt_annex base;
    const tt_queue *queue;
    cl_program program;
    cl_mem areas[MOST_AREAS];
    tt_routine routines[MOST_ROUTINES];
    size_t area_count, routine_count;
} annexed;

static tt_status write_area(tt_annex *annex, tt_area *area, size_t offset, const void *from,
                            size_t bytes, tt_error *error)
{
    return tt_queue_write(((annexed *)annex)->queue, (cl_mem)area, offset, from, bytes, error);
}

static tt_status read_area(tt_annex *annex, tt_area *area, size_t offset, void *to, size_t bytes,
                           tt_error *error)
{
    return tt_queue_read(((annexed *)annex)->queue, (cl_mem)area, offset, to, bytes, error);
}

/* OpenCL has no empty buffer. */
static tt_status allocate(tt_annex *annex, size_t bytes, const void *contents, tt_area **area,
                          tt_error *error)
{
    annexed *self = (annexed *)annex;
    if (self->area_count == MOST_AREAS)
        return tt_fail_memory(error);
    cl_mem *memory = &self->areas[self->area_count];
    TT_TRY(tt_queue_allocate(self->queue, bytes > 0 ? bytes : 1, memory, error));
    self->area_count++;
    *area = (tt_area *)*memory;
    return contents && bytes > 0 ? write_area(annex, *area, 0, contents, bytes, error) : TT_OK;
}

static tt_status bind_areas(tt_annex *annex, const char *name, tt_area *const *areas,
                            tt_routine **routine, tt_error *error)
{
    annexed *self = (annexed *)annex;
    if (self->routine_count == MOST_ROUTINES)
        return tt_fail_memory(error);
    *routine = &self->routines[self->routine_count++];
    TT_TRY(tt_routine_load(self->queue, self->program, name, TT_GRANULE, *routine, error));
    for (cl_uint i = 0; areas[i]; i++)
        TT_TRY(tt_routine_set(*routine, 1 + i, sizeof(cl_mem), &areas[i], error));
    return TT_OK;
}

static tt_status run(tt_annex *annex, tt_routine *routine, const void *argument, size_t size,
                     size_t items, tt_error *error)
{
    TT_TRY(tt_routine_set(routine, 0, size, argument, error));
    return tt_queue_run(((annexed *)annex)->queue, routine, items, error);
}

static void close_annex(tt_annex *annex)
{
    annexed *self = (annexed *)annex;
    for (size_t i = 0; i < self->routine_count; i++)
        tt_routine_release(&self->routines[i]);
    for (size_t i = 0; i < self->area_count; i++)
        clReleaseMemObject(self->areas[i]);
    if (self->program)
        clReleaseProgram(self->program);
    free(self);
}

static tt_status build(annexed *self, const char *source, tt_poll poll, tt_error *error)
{
    const tt_queue *queue = self->queue;
    tt_lock lock;
    TT_TRY(tt_program_lock(&queue->device, poll, &lock, error));
    const tt_status status = tt_program_compile(queue->context, &queue->device, source,
                                                TT_OPENCL_OPTIONS, &self->program, error);
    tt_cache_unlock(&lock);
    return status;
}

tt_status tt_opencl_annex(const tt_queue *queue, cl_mem inputs, cl_mem outputs, const char *source,
                          tt_poll poll, tt_annex **annex, tt_error *error)
{
    annexed *self = calloc(1, sizeof *self);
    if (!self)
        return tt_fail_memory(error);
    self->queue = queue;
    self->base = (tt_annex){
        .inputs = (tt_area *)inputs,
        .outputs = (tt_area *)outputs,
        .allocate = allocate,
        .write = write_area,
        .read = read_area,
        .bind = bind_areas,
        .run = run,
        .close = close_annex,
    };
    const tt_status status = build(self, source, poll, error);
    if (status == TT_OK)
        *annex = &self->base;
    else
        close_annex(&self->base);
    return status;
}
