/* ranks.h by MPI, whose own errors end the whole job. */
#include "ranks.h"

#include "failure.h"

#include <limits.h>
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* MPI waits by spinning, which would take a core from the work. So we poll, ever more slowly. */
enum {
    SHORTEST_SLEEP = 20000,
    LONGEST_SLEEP = 1000000 /* nanoseconds */
};

static void back_off(long *nanoseconds)
{
    nanosleep(&(struct timespec){.tv_nsec = *nanoseconds}, NULL);
    if (*nanoseconds < LONGEST_SLEEP)
        *nanoseconds += *nanoseconds / 2;
}

static int send_bytes(void *context, int rank, const void *bytes, size_t count)
{
    (void)context;
    return count > INT_MAX || MPI_Send(bytes, (int)count, MPI_BYTE, rank, 0, MPI_COMM_WORLD);
}

static int receive_bytes(void *context, int *rank, void **bytes, size_t *count)
{
    (void)context;
    MPI_Status found;
    int arrived = 0;
    for (long length = SHORTEST_SLEEP;; back_off(&length)) {
        /* Open MPI's first probe may only take a message in, and not yet find it. */
        for (int tries = 0; tries < 2 && !arrived; tries++)
            MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &arrived, &found);
        if (arrived)
            break;
    }
    int length = 0;
    MPI_Get_count(&found, MPI_BYTE, &length);
    *rank = found.MPI_SOURCE;
    *count = (size_t)length;
    *bytes = malloc(*count + 1);
    if (!*bytes) {
        fputs("teetotum: out of memory\n", stderr);
        return MPI_Abort(MPI_COMM_WORLD, 1);
    }
    return MPI_Recv(*bytes, length, MPI_BYTE, *rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Starting MPI takes a good part of a second, so a lone process does without. */
tt_status ranks_start(ranks *world, tt_error *error)
{
    *world = (ranks){.count = 1, .local_count = 1};
    if (!getenv("OMPI_COMM_WORLD_SIZE") && !getenv("PMI_SIZE") && !getenv("PMIX_RANK"))
        return TT_OK;
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    world->started = true;
    MPI_Comm_rank(MPI_COMM_WORLD, &world->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world->count);
    MPI_Comm machine;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_rank(machine, &world->local_rank);
    MPI_Comm_size(machine, &world->local_count);
    MPI_Comm_free(&machine);
    if (provided >= MPI_THREAD_SERIALIZED)
        return TT_OK;
    return machine_failed(error, "this MPI cannot be called from threads; use --shard");
}

void ranks_finish(const ranks *world)
{
    fflush(stdout);
    if (world->started)
        MPI_Finalize();
}

/* A rank's share of the machine, within the processors that it is bound to. */
static long default_threads(const ranks *world)
{
    cpu_set_t bound;
    long threads = sysconf(_SC_NPROCESSORS_ONLN) / world->local_count;
    if (sched_getaffinity(0, sizeof bound, &bound) != 0 || CPU_COUNT(&bound) >= threads)
        return threads > 1 ? threads : 1;
    if (world->rank == 0 && getenv("OMPI_MCA_orte_bound_at_launch"))
        fprintf(stderr,
                "teetotum: warning: mpirun has bound each rank to %d of the %ld processors that it "
                "could have; use --bind-to none, or more ranks\n",
                CPU_COUNT(&bound), threads);
    return CPU_COUNT(&bound);
}

tt_status ranks_join(const ranks *world, bool threads_given, tt_options *options, tt_error *error)
{
    if (!world->started)
        return TT_OK;
    tt_status status = TT_OK;
    if (!threads_given && !getenv("OMP_NUM_THREADS")) {
        char threads[24];
        snprintf(threads, sizeof threads, "%ld", default_threads(world));
        status = tt_options_set(options, "threads", threads, error);
    }
    if (status != TT_OK)
        return status;
    return tt_options_join(options, world->rank, world->count, world->local_rank, send_bytes,
                           receive_bytes, NULL, error);
}

bool ranks_agree(const ranks *world, tt_status *status, tt_error *error)
{
    if (world->count == 1)
        return *status == TT_OK;
    int first = *status == TT_OK ? world->count : world->rank;
    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (first == world->count)
        return true;
    int code = (int)*status;
    MPI_Bcast(&code, 1, MPI_INT, first, MPI_COMM_WORLD);
    MPI_Bcast(error->message, sizeof error->message, MPI_CHAR, first, MPI_COMM_WORLD);
    if (first > 0) {
        char where[32];
        snprintf(where, sizeof where, "%d)", first);
        add_to_message(error, " (on rank ", where);
    }
    *status = world->rank == 0 ? (tt_status)code : TT_OK;
    return false;
}
