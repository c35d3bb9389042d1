/* Commands that the Python package carries out. */
#ifndef TT_CLI_PYTHON_H
#define TT_CLI_PYTHON_H

#include "teetotum.h"

/* Becomes `python3 -m teetotum WORDS`, and so returns only if it cannot. */
tt_status hand_to_python(int count, char **words, tt_error *error);

#endif
