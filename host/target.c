#include "host/target.h"

#include "support/number.h"

#include <math.h>
#include <omp.h>
#include <string.h>

enum {
    MOST_THREADS = 65536,
    MOST_THREADS_FOR_A_PROCESSOR = 4,
    MOST_DEVICES = 1024
};

static tt_status read_choice(const char *name, const char *value, const char *first,
                             const char *second, bool *is_second, tt_error *error)
{
    *is_second = strcmp(value, second) == 0;
    if (*is_second || strcmp(value, first) == 0)
        return TT_OK;
    return tt_fail(error, TT_INPUT_ERROR, "%s must be %s or %s, not '%s'", name, first, second,
                   value);
}

static tt_status read_count(const char *name, const char *value, int least, int most, int *count,
                            tt_error *error)
{
    double number = NAN;
    if (tt_number_read(value, &number) != strlen(value) || number != floor(number) ||
        number < least || number > most)
        return tt_fail(error, TT_INPUT_ERROR, "%s must be a whole number from %d to %d, not '%s'",
                       name, least, most, value);
    *count = (int)number;
    return TT_OK;
}

tt_status tt_target_set(tt_target *target, const char *name, const char *value, tt_error *error)
{
    bool second = false;
    int device = 0;
    if (strcmp(name, "backend") == 0) {
        TT_TRY(read_choice(name, value, "cpu", "opencl", &second, error));
        target->kind = second ? TT_OPENCL : TT_CPU;
    } else if (strcmp(name, "precision") == 0) {
        TT_TRY(read_choice(name, value, "double", "single", &second, error));
        target->precision = second ? TT_FLOAT : TT_DOUBLE;
    } else if (strcmp(name, "threads") == 0) {
        TT_TRY(read_count(name, value, 1, MOST_THREADS, &target->threads, error));
    } else if (strcmp(name, "device") == 0) {
        TT_TRY(read_count(name, value, 0, MOST_DEVICES, &device, error));
        target->device = (size_t)device;
        target->device_given = true;
    } else {
        return tt_fail(error, TT_INPUT_ERROR, "unknown option '%s'", name);
    }
    return TT_OK;
}

/* libgomp ends the process if it cannot make a thread, so an absurd count must not reach it. */
int tt_target_threads(const tt_target *target)
{
    const int asked = target->threads > 0 ? target->threads : omp_get_max_threads();
    const int most = MOST_THREADS_FOR_A_PROCESSOR * omp_get_num_procs();
    return asked < most ? asked : most;
}
