/* The file that says how far a journal has come. Each one replaces the last, whole. */
#ifndef TT_OUTPUT_JOURNAL_CHECKPOINT_H
#define TT_OUTPUT_JOURNAL_CHECKPOINT_H

#include "output/journal/journal.h"

bool tt_checkpoint_exists(const tt_journal *journal);

/* First makes sure that the journal is on the disk. */
tt_status tt_checkpoint_write(const tt_journal *journal, const tt_text *state, tt_error *error);

/* Refuses one that is damaged or from another run, and says what differs. */
tt_status tt_checkpoint_read(const tt_journal *journal, tt_text *state, tt_error *error);

#endif
