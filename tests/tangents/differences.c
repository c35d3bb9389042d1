#include "tangents/differences.h"

#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    POINTS = 4,
    MOST_MEMBERS = 1 + POINTS * 16
};

/* The central difference of order 4. */
static const double offsets[POINTS] = {-2, -1, 1, 2};
static const double weights[POINTS] = {1.0 / 12, -8.0 / 12, 8.0 / 12, -1.0 / 12};

static size_t count_inputs(const differencing *d)
{
    size_t count = 0;
    while (d->by[count].name)
        count++;
    return count;
}

/* The nominal member comes first, and then each input's points. */
static sheet run_stencil(const differencing *d, const char *yaml)
{
    tt_study *study = NULL;
    const size_t count = count_inputs(d);
    assert_true(1 + POINTS * count <= MOST_MEMBERS);
    assert_ok(tt_study_parse(yaml, &study, &test_error));
    for (size_t k = 0; k < count; k++) {
        double values[MOST_MEMBERS];
        for (size_t member = 0; member < MOST_MEMBERS; member++)
            values[member] = d->by[k].value;
        for (size_t point = 0; point < POINTS; point++)
            values[1 + POINTS * k + point] += offsets[point] * d->perturbation;
        assert_ok(
            tt_study_set_array(study, d->by[k].name, values, 1 + POINTS * count, &test_error));
    }
    char *text = NULL;
    size_t size = 0;
    FILE *csv = open_memstream(&text, &size);
    tt_options *options = options_from("");
    tt_options_stream(options, csv);
    assert_ok(tt_run(study, options, NULL, &test_error));
    assert_int_equal(fclose(csv), 0);
    tt_options_free(options);
    tt_study_free(study);
    return sheet_from_text(text);
}

static void check_one(const differencing *d, const sheet *s, const char *of, size_t k)
{
    char column[128];
    double difference = 0;
    snprintf(column, sizeof column, "d%s_d%s", of, d->by[k].name);
    for (size_t point = 0; point < POINTS; point++)
        difference += weights[point] * number(s, 1 + POINTS * k + point, of) / d->perturbation;
    if (!(fabs(number(s, 0, column) - difference) <= d->tolerance * fmax(fabs(difference), 1)))
        FAIL("%s is %s, but differences give %.17g, in\n%s", column, cell(s, 0, column), difference,
             d->study);
}

static void check_other_columns(const differencing *d, const sheet *with)
{
    sheet without = run_stencil(d, d->study);
    for (size_t row = 0; row < without.rows; row++)
        for (size_t column = 0; column < without.columns; column++)
            assert_string_equal(cell(with, row, without.cells[column]),
                                cell(&without, row, without.cells[column]));
    sheet_free(&without);
}

void check_differences(differencing d)
{
    tt_text yaml = {0};
    d.perturbation = d.perturbation > 0 ? d.perturbation : 1e-4;
    tt_text_add(&yaml, "%s\nderivatives:\n  of:\n", d.study);
    for (const char *const *of = d.of; *of; of++)
        tt_text_add(&yaml, "  - %s\n", *of);
    tt_text_add(&yaml, "  by:\n");
    for (const nominal *by = d.by; by->name; by++)
        tt_text_add(&yaml, "  - %s\n", by->name);
    sheet s = run_stencil(&d, yaml.data);
    for (const char *const *of = d.of; *of; of++)
        for (size_t k = 0; d.by[k].name; k++)
            check_one(&d, &s, *of, k);
    if (d.compares_bits)
        check_other_columns(&d, &s);
    sheet_free(&s);
    tt_text_free(&yaml);
}
