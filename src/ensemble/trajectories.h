/* The trajectories that a study saves.
 *
 * Saved members are run a second time, by themselves, which gives the same bits. So saving sixteen
 * does not slow a million. */
#ifndef TT_ENSEMBLE_TRAJECTORIES_H
#define TT_ENSEMBLE_TRAJECTORIES_H

#include "ensemble/job.h"

tt_status tt_save_trajectories(const tt_design *design, tt_backend *backend, tt_job *job,
                               tt_writer *writer, tt_error *error);

#endif
