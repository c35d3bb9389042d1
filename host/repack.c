#include "host/repack.h"

#include "support/sizes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MEMBERS_FOR_EACH_ENDED = 8, /* moving a member costs some tens of its steps */
    PIECE = 256
};

tt_status tt_repacker_create(tt_repacker *repacker, tt_backend *backend, size_t stride,
                             tt_error *error)
{
    *repacker = (tt_repacker){.backend = backend,

                              .statuses = calloc(stride, tt_number_bytes(backend->precision)),
                              .swaps = calloc(stride, sizeof(tt_swap))};
    return repacker->statuses && repacker->swaps ? TT_OK : tt_fail_memory(error);
}

void tt_repacker_free(tt_repacker *repacker)
{
    free(repacker->statuses);
    free(repacker->swaps);
}

void tt_repacker_start(tt_repacker *repacker, size_t members)
{
    repacker->active = members;
    repacker->swap_count = 0;
}

static bool is_live(const tt_repacker *repacker, size_t column)
{
    if (repacker->backend->precision == TT_DOUBLE)
        return ((const double *)repacker->statuses)[column] == TT_STATUS_OK;
    return ((const float *)repacker->statuses)[column] == TT_STATUS_OK;
}

/* A live member's status is all zero bits, and most often whole pieces are live. */
static size_t count_live(const tt_repacker *repacker)
{
    static const double zeros[PIECE] = {0};
    const size_t size = tt_number_bytes(repacker->backend->precision);
    size_t live = repacker->active;
    for (size_t first = 0; first < repacker->active; first += PIECE) {
        const size_t count = tt_least(repacker->active - first, PIECE);
        if (memcmp((const char *)repacker->statuses + first * size, (const void *)zeros,
                   count * size) != 0)
            for (size_t column = first; column < first + count; column++)
                live -= !is_live(repacker, column);
    }
    return live;
}

/* Pairs each gap among the first `live` columns with a live member behind them. */
static size_t plan_swaps(const tt_repacker *repacker, size_t live, tt_swap *swaps)
{
    size_t count = 0;
    size_t behind = live;
    for (size_t gap = 0; gap < live; gap++) {
        if (is_live(repacker, gap))
            continue;
        while (!is_live(repacker, behind))
            behind++;
        swaps[count++] = (tt_swap){(uint32_t)gap, (uint32_t)behind++};
    }
    return count;
}

tt_status tt_repack(tt_repacker *repacker, tt_error *error)
{
    tt_backend *backend = repacker->backend;
    const size_t bytes = repacker->active * tt_number_bytes(backend->precision);
    TT_TRY(backend->read_state(backend, repacker->statuses, bytes, error));
    const size_t live = count_live(repacker);
    if ((repacker->active - live) * MEMBERS_FOR_EACH_ENDED < repacker->active)
        return TT_OK;

    tt_swap *swaps = repacker->swaps + repacker->swap_count;
    const size_t count = plan_swaps(repacker, live, swaps);
    repacker->swap_count += count;
    repacker->active = live;
    return count > 0 ? backend->swap(backend, swaps, count, error) : TT_OK;
}

void tt_repacker_pack(const tt_repacker *repacker, tt_text *bytes)
{
    tt_pack_word(bytes, repacker->active);
    tt_pack_word(bytes, repacker->swap_count);
    tt_pack(bytes, repacker->swaps, repacker->swap_count * sizeof(tt_swap));
}

void tt_repacker_unpack(tt_repacker *repacker, tt_reader *reader)
{
    const size_t members = repacker->active;
    repacker->active = tt_unpack_word(reader, members);
    repacker->swap_count = tt_unpack_word(reader, members - repacker->active);
    tt_unpack(reader, repacker->swaps, repacker->swap_count * sizeof(tt_swap));
    for (size_t i = 0; i < repacker->swap_count; i++)
        reader->failed |= repacker->swaps[i].front >= members || repacker->swaps[i].back >= members;
}

void tt_repacker_restore(const tt_repacker *repacker, double *row)
{
    for (size_t i = repacker->swap_count; i-- > 0;) {
        const tt_swap swap = repacker->swaps[i];
        const double front = row[swap.front];
        row[swap.front] = row[swap.back];
        row[swap.back] = front;
    }
}
