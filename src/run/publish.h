/* From a whole journal to writers: every snapshot in order, and then every window. */
#ifndef TT_RUN_PUBLISH_H
#define TT_RUN_PUBLISH_H

#include "integrate/job.h"
#include "output/journal/journal.h"

tt_status tt_publish(const tt_journal *journal, tt_writer *const *writers, size_t writer_count,
                     tt_job *job, tt_error *error);

#endif
