#include "output/journal/rows.h"

#include "output/firings.h"
#include "output/journal/digest.h"
#include "support/sizes.h"

#include <stdlib.h>
#include <string.h>

enum {
    NUMBERS_AT_ONCE = 1 << 19,
    ROWS_FOR_A_THREAD = 1024
};

size_t tt_row_width(const tt_design *design, tt_row_kind kind)
{
    return 1 + (kind == TT_MEMBER_ROWS ? 1 + design->column_count + tt_firing_columns(design)
                                       : tt_saved_quantities(design));
}

static uint64_t saved_before(const tt_save *save, uint64_t member)
{
    uint64_t low = 0;
    for (uint64_t high = save->count; low < high;) {
        const uint64_t middle = low + (high - low) / 2;
        if (tt_saved_member(save, middle) < member)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

tt_interval tt_saved_among(const tt_save *save, tt_interval members)
{
    return (tt_interval){saved_before(save, members.first), saved_before(save, members.end)};
}

tt_interval tt_rows_of_members(const tt_design *design, const tt_plan *plan, tt_row_kind kind,
                               tt_interval members)
{
    if (kind == TT_MEMBER_ROWS)
        return members;
    const tt_interval saved = tt_saved_among(&design->save, members);
    const uint64_t times = plan->save_times.count;
    return (tt_interval){saved.first * times, saved.end * times};
}

static uint64_t checksum(const tt_row_block *rows, size_t index, size_t width, uint64_t fingerprint)
{
    const uint64_t place = rows->first + index / rows->length * rows->stride + index % rows->length;
    const uint64_t seed = fingerprint + TT_ROW_KINDS * place + rows->kind;
    return tt_digest(rows->numbers + index * width, (width - 1) * sizeof(double), seed);
}

void tt_row_block_seal(const tt_row_block *rows, const tt_design *design, uint64_t fingerprint)
{
    const size_t width = tt_row_width(design, rows->kind);
    const size_t count = rows->runs * rows->length;
#pragma omp parallel for if (count > ROWS_FOR_A_THREAD)
    for (size_t i = 0; i < count; i++) {
        const uint64_t sum = checksum(rows, i, width, fingerprint);
        memcpy(rows->numbers + (i + 1) * width - 1, &sum, sizeof sum);
    }
}

bool tt_row_block_is_intact(const tt_row_block *rows, const tt_design *design, uint64_t fingerprint)
{
    const size_t width = tt_row_width(design, rows->kind);
    bool intact = true;
    for (size_t i = 0; i < rows->runs * rows->length; i++) {
        uint64_t sum = 0;
        memcpy(&sum, rows->numbers + (i + 1) * width - 1, sizeof sum);
        intact &= sum == checksum(rows, i, width, fingerprint);
    }
    return intact;
}

tt_status tt_rows_walk(const tt_design *design, const tt_plan *plan, tt_interval members,
                       tt_row_block_fn *visit, void *context, tt_error *error)
{
    const size_t widest = tt_row_width(design, TT_MEMBER_ROWS);
    const size_t most = NUMBERS_AT_ONCE / widest + 1;
    double *numbers = calloc(most * widest, sizeof *numbers);
    tt_status status = numbers ? TT_OK : tt_fail_memory(error);
    for (tt_row_kind kind = 0; kind < TT_ROW_KINDS; kind++) {
        const tt_interval all = tt_rows_of_members(design, plan, kind, members);
        for (uint64_t first = all.first; status == TT_OK && first < all.end; first += most) {
            const tt_row_block rows = {kind, first, tt_least(all.end - first, most), 1, 0, numbers};
            status = visit(context, &rows, error);
        }
    }
    free(numbers);
    return status;
}
