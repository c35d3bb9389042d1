/* ranks.h without MPI. */
#include "failure.h"
#include "ranks.h"

#include <stdlib.h>
#include <string.h>

/* Each process would otherwise run the whole study. */
tt_status ranks_start(ranks *world, tt_error *error)
{
    *world = (ranks){.count = 1, .local_count = 1};
    const char *size =
        getenv("OMPI_COMM_WORLD_SIZE") ? getenv("OMPI_COMM_WORLD_SIZE") : getenv("PMI_SIZE");
    if (!size || strcmp(size, "1") == 0)
        return TT_OK;
    return bad_usage(error, "this build has no MPI; install it (Debian: libopenmpi-dev) and build "
                            "again, or use --shard");
}

void ranks_finish(const ranks *world)
{
    (void)world;
}

tt_status ranks_join(const ranks *world, bool threads_given, tt_options *options, tt_error *error)
{
    (void)world, (void)threads_given, (void)options, (void)error;
    return TT_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): ranks.h fixes the type
bool ranks_agree(const ranks *world, tt_status *status, tt_error *error)
{
    (void)world, (void)error;
    return *status == TT_OK;
}
