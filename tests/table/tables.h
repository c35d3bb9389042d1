/* Reading tables in tests, for a small model of their own. */
#ifndef TT_TESTS_TABLES_H
#define TT_TESTS_TABLES_H

#include "study/table.h"
#include "testing.h"

/* The model's inputs. */
enum {
    THETA_0,   /* rad */
    PSI_DOT_0, /* rad/s */
    MASS,      /* m, in kg */
    LENGTH,    /* l, in m */
    INERTIA,   /* I1, in kg m^2 */
    GRAVITY,   /* g, in m/s^2 */
    RATIO,     /* ratio, a pure number */
    LOWER_AB,  /* ab, with no unit given */
    UPPER_AB,  /* AB, likewise */
    INPUTS
};

/* The study names the file at study.yaml:3:8, and ignores "operator", "L" and "cost [EUR]". */
tt_table_request request_for(const char *path);
tt_status read_path(const char *path, tt_table **table);

/* Each writes t.csv and reads it. */
tt_status read_as(tt_table_format format, const char *text, tt_table **table);
tt_table *table_of(const char *text);

double number_at(const tt_table *table, uint64_t row, size_t input);
void assert_text_at(const tt_table *table, uint64_t row, size_t text_column, const char *wanted);

void assert_path_refused(const char *path, const char *words);

typedef struct refusal {
    const char *text;
    const char *words;
} refusal;

void assert_each_refused(const refusal *refusals, size_t count);

#endif
