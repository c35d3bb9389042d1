/* Runs with real designs and made-up results, which a test can predict. */
#ifndef TT_TESTS_OUTPUT_MADE_UP_H
#define TT_TESTS_OUTPUT_MADE_UP_H

#include "output/writer.h"
#include "testing.h"

/* The summary, with its design, of the top over one second with these further keys. */
tt_summary *made_up_run(const char *keys);

tt_member_status made_up_status(uint64_t member);
double made_up_output(uint64_t member, size_t output);

/* Member 3 has ended after its first two times. */
double made_up_saved(uint64_t member, uint64_t time, size_t quantity);

double input_of(const tt_design *design, uint64_t member, size_t input);

/* Gives the writer every snapshot and window, of `size` members or rows at most. */
tt_status feed(tt_writer *writer, const tt_summary *run, size_t size);

/* Feeds, finishes and closes the writer. */
tt_status complete(tt_writer *writer, const tt_summary *run, size_t size);

tt_status write_result(const char *path, bool force, const tt_summary *run, size_t size);

/* In the working directory. */
size_t count_files(void);

void assert_file_holds(const char *path, const char *text);

#endif
