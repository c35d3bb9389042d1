#include "host/jit/entry.h"

#include "host/jit/file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

/* FNV-1a. */
static uint64_t hash(const char *bytes, size_t count)
{
    uint64_t h = 0xcbf29ce484222325;
    for (size_t i = 0; i < count; i++)
        h = (h ^ (unsigned char)bytes[i]) * 0x100000001b3;
    return h;
}

void tt_cache_file_name(const char *source, char name[TT_CACHE_NAME_SIZE])
{
    snprintf(name, TT_CACHE_NAME_SIZE, "%016" PRIx64, hash(source, strlen(source)));
}

/* There is no sync: an entry that a power cut damages is only built again. */
tt_status tt_cache_file_make(const char *library, const char *source, const char *path,
                             tt_error *error)
{
    tt_text bytes = {0};
    bool made = tt_file_read(library, &bytes);
    if (made) {
        const uint64_t checksum = hash(bytes.data, bytes.length);
        tt_text_add_bytes(&bytes, source, strlen(source));
        tt_text_add_bytes(&bytes, (const char *)&checksum, sizeof checksum);
        made = !bytes.failed && tt_file_write(library, bytes.data, bytes.length) &&
               chmod(library, S_IRWXU) == 0 && rename(library, path) == 0;
    }
    const int failure = errno;
    tt_text_free(&bytes);
    return made ? TT_OK
                : tt_fail(error, TT_SYSTEM_ERROR, "cannot store the compiled model as %s: %s", path,
                          strerror(failure));
}

bool tt_cache_file_holds(const char *path, const char *source)
{
    const size_t length = strlen(source);
    tt_text bytes = {0};
    bool holds = tt_file_read(path, &bytes) && bytes.length > length + sizeof(uint64_t);
    if (holds) {
        const size_t library = bytes.length - length - sizeof(uint64_t);
        const uint64_t checksum = hash(bytes.data, library);
        holds = memcmp(bytes.data + library, source, length) == 0 &&
                memcmp(bytes.data + library + length, &checksum, sizeof checksum) == 0;
    }
    tt_text_free(&bytes);
    return holds;
}
