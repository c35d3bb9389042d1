/* One chunk of members, through every run that it needs. It can pause between any two launches, be
 * packed, and go on elsewhere to the same bits.
 *
 * The first pass gives the results. The second follows the members through the save times, now that
 * it is known which will fail and when each will stop. The rest are the runs for sensitivity. */
#ifndef TT_RUN_STINT_H
#define TT_RUN_STINT_H

#include "run/workshop.h"

typedef struct tt_stint tt_stint;

/* It serves one chunk after another, of up to `capacity` members. */
tt_status tt_stint_create(const tt_workshop *shop, size_t capacity, tt_stint **stint,
                          tt_error *error);
void tt_stint_free(tt_stint *stint);

tt_status tt_stint_begin(tt_stint *stint, const tt_task *chunk, tt_error *error);

/* Works until the chunk is finished, or `pause` answers false. */
tt_status tt_stint_work(tt_stint *stint, tt_poll pause, bool *finished, tt_error *error);

/* Makes the accumulator whole, as it must be before it is read or the stint is freed. `stint` may
 * be NULL. */
tt_status tt_stint_settle(tt_stint *stint, tt_error *error);

/* Of a stint that has paused. */
tt_status tt_stint_pack(tt_stint *stint, tt_text *state, tt_error *error);

#endif
