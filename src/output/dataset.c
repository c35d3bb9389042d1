#include "output/dataset.h"

#include "output/snapshot.h"

#include <H5Epublic.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static pthread_mutex_t netcdf_lock = PTHREAD_MUTEX_INITIALIZER;

void tt_netcdf_lock(void)
{
    pthread_mutex_lock(&netcdf_lock);
    /* HDF5 prints its errors unless each thread tells it not to; netCDF tells it only in one. */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

int tt_netcdf_unlock(int code)
{
    pthread_mutex_unlock(&netcdf_lock);
    return code;
}

void tt_dataset_note(tt_dataset *dataset, int code)
{
    if (dataset->code != NC_NOERR)
        return;
    dataset->code = code;
    dataset->cause = errno;
}

/* netCDF takes some paths for URLs, and rewrites backslashes and what looks like a drive letter.
 * So it is given the path of our descriptor, or without /proc at least an absolute path. */
static bool plain_path(int descriptor, const char *path, char plain[PATH_MAX])
{
    snprintf(plain, PATH_MAX, "/proc/self/fd/%d", descriptor);
    return access(plain, F_OK) == 0 || realpath(path, plain);
}

/* ---- Writing ---- */

/* Another descriptor on the same file, or -1. Descriptors are handed out lowest first. */
static int find_twin(int descriptor)
{
    struct stat ours;
    struct stat other;
    const long limit = fstat(descriptor, &ours) == 0 ? sysconf(_SC_OPEN_MAX) : 0;
    for (int twin = 0; twin < limit; twin++)
        if (twin != descriptor && fstat(twin, &other) == 0 && other.st_dev == ours.st_dev &&
            other.st_ino == ours.st_ino)
            return twin;
    return -1;
}

tt_status tt_dataset_create(tt_dataset *dataset, const tt_staged *staged, double bytes,
                            tt_error *error)
{
    *dataset = (tt_dataset){.name = staged->name, .descriptor = -1};
    char path[PATH_MAX];
    if (!plain_path(fileno(staged->stream), staged->aside, path))
        return tt_fail_writing(error, staged->name, errno);
    /* Twice: first to learn of a quota before HDF5 does, and again because it empties the file. */
    TT_TRY(tt_staged_check_room(staged, bytes, 0, error));
    TT_TRY(tt_staged_reserve(staged, bytes, error));
    TT_NC(dataset, nc_create(path, NC_NETCDF4 | NC_CLOBBER, &dataset->root));
    TT_TRY(tt_dataset_check_written(dataset, error));
    dataset->open = true;
    dataset->descriptor = find_twin(fileno(staged->stream));
    TT_NC(dataset, nc_set_fill(dataset->root, NC_NOFILL, &(int){0}));
    return tt_staged_reserve(staged, bytes, error);
}

void tt_dataset_put_text(tt_dataset *dataset, int group, int variable, const char *attribute,
                         const char *text)
{
    TT_NC(dataset, nc_put_att_text(group, variable, attribute, strlen(text), text));
}

void tt_dataset_put_digest(tt_dataset *dataset, const char *attribute, uint64_t digest)
{
    char digits[17];
    snprintf(digits, sizeof digits, "%016" PRIx64, digest);
    tt_dataset_put_text(dataset, dataset->root, NC_GLOBAL, attribute, digits);
}

int tt_dataset_group(tt_dataset *dataset, int group, const char *name)
{
    int found = 0;
    if (TT_LOCKED(nc_inq_grp_ncid(group, name, &found)) != NC_NOERR)
        TT_NC(dataset, nc_def_grp(group, name, &found));
    return found;
}

/* A parent's dimension of the same name, such as a grid axis, is no concern of the group's. */
int tt_dataset_dimension(tt_dataset *dataset, int group, const char *name, size_t length)
{
    int dimension = 0;
    const int code = dataset->code == NC_NOERR
                         ? TT_LOCKED(nc_def_dim(group, name, length, &dimension))
                         : NC_NOERR;
    TT_NC(dataset, code == NC_ENAMEINUSE ? nc_inq_dimid(group, name, &dimension) : code);
    return dimension;
}

int tt_dataset_define(tt_dataset *dataset, int group, const tt_label *label, nc_type type,
                      size_t rank, const int *dimensions)
{
    int variable = 0;
    TT_NC(dataset, nc_def_var(group, label->name, type, (int)rank, dimensions, &variable));
    if (rank > 0)
        TT_NC(dataset, nc_def_var_chunking(group, variable, NC_CONTIGUOUS, NULL));
    tt_dataset_put_text(dataset, group, variable, "long_name", label->meaning);
    if (label->unit[0])
        tt_dataset_put_text(dataset, group, variable, "units", label->unit);
    return variable;
}

int tt_dataset_define_flags(tt_dataset *dataset, int group, const tt_label *label, size_t rank,
                            const int *dimensions, const char *const *names, size_t count)
{
    const int variable = tt_dataset_define(dataset, group, label, NC_BYTE, rank, dimensions);
    int values[SCHAR_MAX];
    tt_text meanings = {0};
    for (size_t i = 0; i < count; i++) {
        values[i] = (int)i;
        tt_text_add(&meanings, "%s%s", i > 0 ? " " : "", names[i]);
    }
    TT_NC(dataset, nc_put_att_int(group, variable, "flag_values", NC_BYTE, count, values));
    if (meanings.failed || !meanings.data)
        tt_dataset_note(dataset, NC_ENOMEM);
    else
        tt_dataset_put_text(dataset, group, variable, "flag_meanings", meanings.data);
    tt_text_free(&meanings);
    return variable;
}

int tt_dataset_define_status(tt_dataset *dataset, int group, size_t rank, const int *dimensions)
{
    const tt_label label = {"status", "", "how the member ended"};
    const char *names[TT_MEMBER_STATUSES];
    for (int s = 0; s < TT_MEMBER_STATUSES; s++)
        names[s] = tt_member_status_name((tt_member_status)s);
    return tt_dataset_define_flags(dataset, group, &label, rank, dimensions, names,
                                   TT_COUNT(names));
}

tt_status tt_dataset_check_written(const tt_dataset *dataset, tt_error *error)
{
    if (dataset->code == NC_NOERR)
        return TT_OK;
    /* Of a failed write netCDF says only "HDF error". */
    const int cause = dataset->cause;
    if (cause == ENOSPC || cause == EDQUOT || cause == EFBIG || cause == EIO)
        return tt_fail_writing(error, dataset->name, cause);
    return tt_fail(error, TT_SYSTEM_ERROR, "cannot write %s: %s", dataset->name,
                   nc_strerror(dataset->code));
}

tt_status tt_dataset_complete(tt_dataset *dataset, tt_error *error)
{
    /* A sync that fails can be recovered from, and leaves a close next to nothing to write. */
    TT_NC(dataset, nc_sync(dataset->root));
    TT_TRY(tt_dataset_check_written(dataset, error));
    dataset->open = false;
    TT_NC(dataset, nc_close(dataset->root));
    return tt_dataset_check_written(dataset, error);
}

/* HDF5 cannot close a file without writing to it, and when that fails it prints, and later crashes
 * the program as it exits. So an abandoned file's last writes go to memory instead of the disk. */
static void divert(int descriptor)
{
    const int memory = memfd_create("abandoned result", MFD_CLOEXEC);
    if (memory < 0)
        return;
    dup3(memory, descriptor, O_CLOEXEC);
    close(memory);
}

void tt_dataset_close(tt_dataset *dataset)
{
    tt_arena_free(&dataset->arena);
    if (!dataset->open)
        return;
    tt_netcdf_lock();
    if (dataset->descriptor >= 0) {
        divert(dataset->descriptor);
        /* After a flush that failed, HDF5 fails the next one too, which must not be the close's. */
        nc_sync(dataset->root);
    }
    /* nc_close would give up at an error, and leave the file open. */
    tt_netcdf_unlock(nc_abort(dataset->root));
    dataset->open = false;
}

/* ---- Reading ---- */

/* Other kinds of file never reach netCDF, whose readers for them we have no need to trust. */
static tt_status open_hdf5(tt_dataset *dataset, int descriptor, tt_error *error)
{
    static const char signature[] = "\x89HDF\r\n\x1a\n";
    char start[sizeof signature] = "";
    const tt_place place = {.file = dataset->name};
    if (pread(descriptor, start, sizeof start - 1, 0) < 0)
        return tt_fail_at(error, place, "cannot read it: %s", strerror(errno));
    if (strcmp(start, signature) != 0)
        return tt_fail_at(error, place, "not a netCDF-4 file; expected a result from -o FILE.nc");
    char path[PATH_MAX];
    if (!plain_path(descriptor, dataset->name, path))
        return tt_fail_at(error, place, "cannot open it: %s", strerror(errno));
    TT_NC(dataset, nc_open(path, NC_NOWRITE, &dataset->root));
    dataset->open = dataset->code == NC_NOERR;
    if (!dataset->open && dataset->cause == EWOULDBLOCK)
        return tt_fail_at(error, place, "another program has it open for writing");
    return tt_dataset_check_read(dataset, error);
}

tt_status tt_dataset_open(tt_dataset *dataset, const char *path, tt_error *error)
{
    *dataset = (tt_dataset){.name = path, .descriptor = -1};
    /* Opening a pipe would otherwise wait for a writer. */
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return tt_fail_at(error, (tt_place){.file = path}, "cannot open it: %s", strerror(errno));
    const tt_status status = open_hdf5(dataset, descriptor, error);
    close(descriptor);
    return status;
}

const char *tt_dataset_text(tt_dataset *dataset, const char *attribute)
{
    size_t length = 0;
    TT_NC(dataset, nc_inq_attlen(dataset->root, NC_GLOBAL, attribute, &length));
    char *text = tt_arena_alloc(&dataset->arena, length + 1, 1);
    TT_NC(dataset, text ? nc_get_att_text(dataset->root, NC_GLOBAL, attribute, text) : NC_ENOMEM);
    return text && dataset->code == NC_NOERR ? text : "";
}

double tt_dataset_number(tt_dataset *dataset, const char *attribute)
{
    size_t length = 0;
    double number = 0;
    TT_NC(dataset, nc_inq_attlen(dataset->root, NC_GLOBAL, attribute, &length));
    TT_NC(dataset, length == 1 ? nc_get_att_double(dataset->root, NC_GLOBAL, attribute, &number)
                               : NC_EINVAL);
    return number;
}

uint64_t tt_dataset_digest(tt_dataset *dataset, const char *attribute)
{
    return strtoull(tt_dataset_text(dataset, attribute), NULL, 16);
}

void tt_dataset_read_whole(tt_dataset *dataset, int group, const char *variable, nc_type type,
                           size_t count, void *values)
{
    int id = 0;
    int rank = 0;
    int dimensions[NC_MAX_VAR_DIMS] = {0};
    nc_type found_type = NC_NAT;
    TT_NC(dataset, nc_inq_varid(group, variable, &id));
    TT_NC(dataset, nc_inq_var(group, id, NULL, &found_type, &rank, dimensions, NULL));
    TT_NC(dataset, found_type == type ? NC_NOERR : NC_EBADTYPE);
    double held = 1;
    for (int d = 0; d < rank; d++) {
        size_t length = 0;
        TT_NC(dataset, nc_inq_dimlen(group, dimensions[d], &length));
        held *= (double)length;
    }
    TT_NC(dataset, held == (double)count ? nc_get_var(group, id, values) : NC_EDIMSIZE);
}

void tt_dataset_read(tt_dataset *dataset, int group, const char *variable, nc_type type,
                     size_t length, size_t first, size_t count, void *values)
{
    int id = 0;
    int rank = 0;
    int dimension = 0;
    nc_type found_type = NC_NAT;
    size_t found_length = 0;
    TT_NC(dataset, nc_inq_varid(group, variable, &id));
    TT_NC(dataset, nc_inq_var(group, id, NULL, &found_type, &rank, NULL, NULL));
    TT_NC(dataset, found_type == type ? NC_NOERR : NC_EBADTYPE);
    TT_NC(dataset, rank == 1 ? nc_inq_vardimid(group, id, &dimension) : NC_EBADDIM);
    TT_NC(dataset, nc_inq_dimlen(group, dimension, &found_length));
    TT_NC(dataset,
          found_length == length ? nc_get_vara(group, id, &first, &count, values) : NC_EDIMSIZE);
}

tt_status tt_dataset_check_read(const tt_dataset *dataset, tt_error *error)
{
    if (dataset->code == NC_NOERR)
        return TT_OK;
    if (dataset->code == NC_ENOMEM)
        return tt_fail_memory(error);
    return tt_fail_at(error, (tt_place){.file = dataset->name},
                      "the file is cut short, damaged or altered (%s)", nc_strerror(dataset->code));
}
