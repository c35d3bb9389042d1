/* A batch in flight, as bytes. Of each row of the state, only the part in use is kept. */
#include "host/batch_parts.h"

#include "support/sizes.h"

#include <math.h>
#include <stdlib.h>

/* To free(), even if this fails. */
static tt_status fetch_state(const tt_batch *batch, char **state, tt_error *error)
{
    const size_t bytes = batch->launch.state_rows * tt_state_row_bytes(batch);
    *state = malloc(bytes);
    return *state ? tt_device_read(batch->device, batch->buffers[TT_STATE], 0, *state, bytes, error)
                  : tt_fail_memory(error);
}

/* The outputs for firings, as the device has them. */
static tt_status move_firings(tt_batch *batch, tt_text *bytes, tt_reader *reader, tt_error *error)
{
    const size_t halves = batch->split ? 2 : 1;
    const size_t size = batch->count * tt_number_bytes(batch->device->precision);
    const tt_buffer outputs = batch->buffers[TT_BATCH_OUTPUTS];
    for (size_t row = 0; row < halves * batch->saved_count; row++) {
        const size_t offset = (halves * batch->output_count + row) * tt_state_row_bytes(batch);
        double *numbers = batch->repacker.scratch;
        if (reader) {
            tt_unpack(reader, numbers, size);
            TT_TRY(tt_device_write(batch->device, outputs, offset, numbers, size, error));
        } else {
            TT_TRY(tt_device_read(batch->device, outputs, offset, numbers, size, error));
            tt_pack(bytes, numbers, size);
        }
    }
    return reader ? tt_reader_check(reader, error) : TT_OK;
}

tt_status tt_batch_pack(tt_batch *batch, tt_text *bytes, tt_error *error)
{
    char *state = NULL;
    const tt_status status = fetch_state(batch, &state, error);
    tt_pack_word(bytes, batch->done);
    tt_repacker_pack(&batch->repacker, bytes);
    tt_pack_word(bytes, batch->launch.state_rows);
    for (size_t row = 0; status == TT_OK && row < batch->launch.state_rows; row++)
        tt_pack(bytes, state + row * tt_state_row_bytes(batch),
                batch->count * tt_number_bytes(batch->device->precision));
    free(state);
    return status == TT_OK ? move_firings(batch, bytes, NULL, error) : status;
}

/* A status becomes an index, and the monitor's counts and fractions are what end its searches. So
 * those from a file must be in their ranges. */
static bool is_member_sound(const tt_batch *batch, const char *state, size_t member)
{
    static const struct {
        int index;
        double least, most;
    } limits[] = {{TT_SHIFT, 0, 1},
                  {TT_SEARCHED, 0, 1},
                  {TT_TESTS, 0, INFINITY},
                  {TT_CROSSINGS, 0, INFINITY}};
    const tt_precision precision = batch->device->precision;
    const double status = tt_number_at(state, member, precision);
    if (status != TT_STATUS_OK || !batch->launch.monitored)
        return status >= 0 && status < TT_STATUSES;
    for (size_t k = 0; k < TT_COUNT(limits); k++) {
        const size_t row = batch->kernel->shape.state_rows + (size_t)limits[k].index;
        const double x = tt_number_at(state + row * tt_state_row_bytes(batch), member, precision);
        if (!(x >= limits[k].least && x <= limits[k].most))
            return false;
    }
    return true;
}

static tt_status unpack_state(tt_batch *batch, tt_reader *reader, char *state, tt_error *error)
{
    const size_t rows = batch->launch.state_rows;
    const tt_precision precision = batch->device->precision;
    reader->failed |= tt_unpack_word(reader, rows) != rows;
    for (size_t row = 0; row < rows; row++)
        tt_unpack(reader, state + row * tt_state_row_bytes(batch),
                  batch->count * tt_number_bytes(precision));
    for (size_t i = 0; i < batch->count; i++)
        reader->failed |= !is_member_sound(batch, state, i);
    TT_TRY(tt_reader_check(reader, error));
    return tt_device_write(batch->device, batch->buffers[TT_STATE], 0, state,
                           rows * tt_state_row_bytes(batch), error);
}

tt_status tt_batch_unpack(tt_batch *batch, tt_reader *reader, tt_error *error)
{
    batch->done = batch->repacked_at =
        tt_unpack_word(reader, batch->own ? TT_WHOLE : batch->stepping.steps);
    tt_repacker_unpack(&batch->repacker, reader);
    char *state = NULL;
    tt_status status = fetch_state(batch, &state, error);
    if (status == TT_OK)
        status = unpack_state(batch, reader, state, error);
    free(state);
    TT_TRY(status);
    TT_TRY(move_firings(batch, NULL, reader, error));
    return tt_batch_send_steps(batch, error);
}
