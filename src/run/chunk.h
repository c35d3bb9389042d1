/* One chunk of members, through every run that it needs. It can pause between any two launches, be
 * packed, and go on elsewhere to the same bits.
 *
 * The first pass gives the results. The second follows the members through the save times, now that
 * it is known which will fail and when each will stop. The rest are the runs for sensitivity. */
#ifndef TT_RUN_CHUNK_H
#define TT_RUN_CHUNK_H

#include "run/scheduler.h"

typedef struct tt_chunk tt_chunk;

/* It serves one chunk after another, of up to `capacity` members. */
/* Free it even if this fails. */
tt_status tt_chunk_create(const tt_worker_context *worker, size_t capacity, tt_chunk **chunk,
                          tt_error *error);
void tt_chunk_free(tt_chunk *chunk);

tt_status tt_chunk_begin(tt_chunk *chunk, const tt_task *task, tt_error *error);

/* Works until the chunk is finished, or `pause` returns false. */
tt_status tt_chunk_work(tt_chunk *chunk, tt_poll pause, bool *finished, tt_error *error);

/* Makes the accumulator whole, as it must be before it is read or the chunk is freed. `chunk` may
 * be NULL. */
tt_status tt_chunk_flush(tt_chunk *chunk, tt_error *error);

/* Of a chunk that has paused. */
tt_status tt_chunk_pack(tt_chunk *chunk, tt_text *state, tt_error *error);

/* Takes tasks until there are none, runs them a chunk at a time, and reports now and then.
 * The worker context needs no accumulator. If the job is cancelled or the scheduler stops, it
 * reports all that it has done, and returns TT_CANCELLED. */
tt_status tt_work(const tt_worker_context *context, double seconds_between_reports,
                  tt_error *error);

#endif
