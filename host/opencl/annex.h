/* An annex on an OpenCL device. */
#ifndef TT_HOST_OPENCL_ANNEX_H
#define TT_HOST_OPENCL_ANNEX_H

#include "host/opencl/queue.h"

tt_status tt_opencl_annex(const tt_queue *queue, cl_mem inputs, cl_mem outputs, const char *source,
                          tt_poll poll, tt_annex **annex, tt_error *error);

#endif
