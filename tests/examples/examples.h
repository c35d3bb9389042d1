/* Running the studies in examples/. */
#ifndef TT_TESTS_EXAMPLES_H
#define TT_TESTS_EXAMPLES_H

#include "running.h"

/* `model` replaces the study's, unless it is NULL. */
sheet run_example(const char *path, const char *model);

#endif
