/* Making designs from a few lines of YAML. */
#ifndef TT_TESTS_STUDIES_H
#define TT_TESTS_STUDIES_H

#include "study/plan.h"
#include "testing.h"

/* The three lines that every study needs. */
#define TOP "model: top\nstep: 0.01\nduration: 14\n"

tt_study *study_of(const char *yaml);
tt_design *resolved(const tt_study *study);
tt_design *design_of(const char *yaml);

/* A study that is refused, whether as it is read or as it is resolved, with these words. */
typedef struct refusal {
    const char *yaml, *words;
} refusal;

void check_refusals(const refusal *refusals, size_t count);
void check_study_refused(const tt_study *study, const char *words);

const tt_value *value_of(const tt_design *design, const char *name);

/* One input of `count` members, to free(). */
double *column_of(const tt_design *design, const char *name, uint64_t first, size_t count);
double input_of(const tt_design *design, const char *name, uint64_t member);

/* As a study file, to free(). */
char *written(const tt_design *design);

#endif
