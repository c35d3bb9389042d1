/* Running the built command, as a user does. Use it inside a scratch test. */
#ifndef TT_TESTS_CLI_COMMAND_H
#define TT_TESTS_CLI_COMMAND_H

#include "running.h"

#include <sys/types.h>

/* What the last command printed. */
extern char *out, *err;

/* The arguments are split at spaces. */
pid_t start_program(const char *command_line);
pid_t start_command(const char *arguments);
int finish_command(pid_t child);
int command(const char *arguments);

/* Sends SIGINT once it has begun to write a file aside. Only the study and one result may be here.
 */
int interrupt_command(const char *arguments);

/* Exits with this status, printing nothing but one line that has these words. */
void assert_refused(const char *arguments, int status, const char *words);

size_t files_here(void);

/* Sets the environment so that mpirun starts any number of ranks, on this machine alone. */
void allow_ranks_here(void);

#endif
