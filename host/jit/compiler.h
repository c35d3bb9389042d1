/* Running the system's C compiler. */
#ifndef TT_HOST_JIT_COMPILER_H
#define TT_HOST_JIT_COMPILER_H

#include "host/jit/file.h"
#include "host/kernel.h"
#include "host/target.h"

/* What cmake/Kernels.cmake builds kernels with, separated by spaces. */
extern const char *const tt_compiler_flags[TT_BLOCK_LAYOUTS][TT_ISAS][TT_PRECISIONS];

/* Builds a shared library. All that the compiler writes goes in `folder`. */
tt_status tt_compile(const char *source, const char *flags, const tt_path *folder, tt_poll poll,
                     tt_path *library, tt_error *error);

#endif
