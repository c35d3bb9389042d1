/* A summary as people read it. */
#include "output/summary.h"

#include "model/body/body.h"
#include "model/lagrangian/lagrangian.h"
#include "output/grid.h"
#include "support/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE_WIDTH = 100,
    WIDEST_LABEL = 36, /* a longer one has a line to itself */
    NUMBER_WIDTH = 15,
    GAP = 2
};

typedef struct sheet {
    tt_text text;
    tt_text entry; /* what is being written to the right of a heading */
    int name_width, unit_width;
} sheet;

static void widen(int *width, const char *text)
{
    const int needed = (int)tt_characters(text) + GAP;
    if (needed > *width && needed <= WIDEST_LABEL)
        *width = needed;
}

static const char *unit_of(const tt_label *label)
{
    return strcmp(label->unit, "1") == 0 ? "" : label->unit;
}

static void fit_label(sheet *page, const tt_label *label)
{
    widen(&page->name_width, label->name);
    widen(&page->unit_width, unit_of(label));
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* How much of the words goes on a line: all, or up to a space, or failing that what fits. */
static size_t line_length(const char *words, size_t room)
{
    if (strlen(words) <= room)
        return strlen(words);
    const char *space = memrchr(words + 1, ' ', room);
    if (space)
        return (size_t)(space - words);
    while (room > 1 && tt_continues_character(words[room]))
        room--;
    return room;
}

/* Moves the entry to the page, where the line so far is `indent` wide. */
static void place_entry(sheet *page, int indent)
{
    page->text.failed |= page->entry.failed;
    const size_t room = indent < PAGE_WIDTH / 2 ? (size_t)(PAGE_WIDTH - indent) : PAGE_WIDTH / 2;
    /* A stored result may come from anyone, and must not steer the terminal. */
    for (size_t i = 0; i < page->entry.length; i++)
        if ((unsigned char)page->entry.data[i] < ' ')
            page->entry.data[i] = ' ';
    for (const char *words = page->entry.data; words && *words;) {
        const size_t length = line_length(words, room);
        tt_text_add_bytes(&page->text, words, length);
        words += length + strspn(words + length, " ");
        tt_text_add(&page->text, "\n%*s", *words ? indent : 0, "");
    }
    tt_text_free(&page->entry);
}

static void place_under(sheet *page, const char *heading)
{
    tt_text_add(&page->text, "%-*s", page->name_width, heading);
    place_entry(page, page->name_width);
}

static void begin_row(sheet *page, const char *name, const char *unit)
{
    if (tt_characters(name) + GAP > WIDEST_LABEL || tt_characters(unit) + GAP > WIDEST_LABEL) {
        tt_text_add(&page->text, "%s%*s%s\n", name, *unit ? GAP : 0, "", unit);
        name = unit = "";
    }
    tt_text_add_padded(&page->text, name, (size_t)page->name_width);
    tt_text_add_padded(&page->text, unit, (size_t)page->unit_width);
}

static void place_row(sheet *page, const char *name, const char *unit)
{
    begin_row(page, name, unit);
    place_entry(page, page->name_width + page->unit_width);
}

static void add_method(sheet *page, const tt_design *design)
{
    const tt_plan *plan = &design->plan;
    tt_text_add(&page->entry, "%s, %s", design->model->name, design->model->meaning);
    place_under(page, "Model");
    tt_text_add(&page->entry, "%s, %" PRIu64 " step%s of %.9g s to t = %.9g s",
                design->method->name, plan->steps, plural(plan->steps), plan->step, plan->duration);
    if (design->asked_step != plan->step)
        tt_text_add(&page->entry, " (step shortened from %.9g s)", design->asked_step);
    place_under(page, "Method");
    if (design->stop) {
        tt_text_add(&page->entry, "when %s", design->stop);
        place_under(page, "Stop");
    }
}

static void add_members(sheet *page, const tt_design *design)
{
    tt_text_add(&page->entry, "%" PRIu64, design->members);
    for (size_t d = 0; d < tt_grid_rank(design); d++) {
        const tt_dimension dimension = tt_grid_dimension(design, d);
        tt_text_add(&page->entry, " %s %" PRIu64 " %s%s", d == 0 ? "=" : "x", dimension.length,
                    dimension.name,
                    dimension.source == TT_FROM_AXIS ? "" : plural(dimension.length));
        if (dimension.source == TT_FROM_TABLE && design->table_path)
            tt_text_add(&page->entry, " of %s", design->table_path);
        if (dimension.source == TT_FROM_DRAW)
            tt_text_add(&page->entry, " (seed %" PRIu64 ")", design->seed);
    }
    place_under(page, "Members");
}

/* Three figures, or more rather than an exponent. */
static void add_rounded(tt_text *text, double value)
{
    tt_text_add(text, value < 100 ? "%.3g" : "%.0f", value);
}

static void add_machine(sheet *page, const tt_summary *summary)
{
    tt_text_add(&page->entry, "%s (%s), %s precision", summary->backend, summary->device,
                tt_precision_name(summary->precision));
    place_under(page, "Back end");

    const double work = (double)summary->design->members * (double)summary->design->plan.steps;
    add_rounded(&page->entry, summary->seconds);
    tt_text_add(&page->entry, " s");
    if (work > 0 && !summary->design->stop) { /* members that stop take fewer steps */
        tt_text_add(&page->entry, ", ");
        add_rounded(&page->entry, 1e9 * summary->seconds / work);
        tt_text_add(&page->entry, " ns per member-step");
    }
    place_under(page, "Time");
}

static void add_values(sheet *page, const tt_design *design)
{
    tt_text_add(&page->entry, "Value");
    place_row(page, "Input", "Unit");
    for (size_t i = 0; i < design->model->input_count; i++) {
        const tt_label *label = &design->model->inputs[i].label;
        if (design->values[i].unused)
            continue;
        tt_value_describe(&design->values[i], &page->entry);
        if (design->values[i].source == TT_FROM_DEFAULT)
            tt_text_add(&page->entry, " (default)");
        place_row(page, label->name, unit_of(label));
    }
}

static void add_statistics(sheet *page, const tt_summary *summary)
{
    begin_row(page, "Output", "Unit");
    tt_text_add(&page->text, "%*s%*s%*s%*s\n", NUMBER_WIDTH - GAP, "Mean", NUMBER_WIDTH, "SD",
                NUMBER_WIDTH, "Min", NUMBER_WIDTH, "Max");
    for (size_t i = 0; i < summary->design->output_count; i++) {
        const tt_label *label = &summary->design->outputs[i].label;
        const tt_statistic *statistic = &summary->statistics[i];
        const double numbers[] = {statistic->mean, statistic->deviation, statistic->min,
                                  statistic->max};
        begin_row(page, label->name, unit_of(label));
        for (size_t n = 0; n < TT_COUNT(numbers); n++) {
            const int width = n == 0 ? NUMBER_WIDTH - GAP : NUMBER_WIDTH;
            if (isnan(numbers[n]))
                tt_text_add(&page->text, "%*s", width, "-");
            else
                tt_text_add(&page->text, "%*.6g", width, numbers[n]);
        }
        tt_text_add(&page->text, "\n");
    }
}

static void add_lone_member(sheet *page, const tt_summary *summary)
{
    tt_text_add(&page->entry, "Value");
    place_row(page, "Output", "Unit");
    for (size_t i = 0; i < summary->design->output_count; i++) {
        const tt_label *label = &summary->design->outputs[i].label;
        tt_text_add(&page->entry, "%s", tt_number_text(summary->statistics[i].min).text);
        place_row(page, label->name, unit_of(label));
    }
}

static void add_remedy(tt_text *text, const tt_design *design, tt_member_status status)
{
    if (status == TT_MEMBER_UNRESOLVED) {
        tt_text_add(text, "%s", design->method->remedy);
        return;
    }
    if (status == TT_MEMBER_DIVERGED) {
        tt_text_add(text, "shorten the step, or replay that member to see which value goes wrong");
        return;
    }
    tt_text_add(text, "keep every input finite");
    const char *separator = ", with";
    for (size_t i = 0; i < design->model->input_count; i++) {
        const tt_input *input = &design->model->inputs[i];
        if (input->range == TT_ANY_VALUE)
            continue;
        tt_text_add(text, "%s %s %s 0", separator, input->label.name,
                    input->range == TT_POSITIVE ? ">" : ">=");
        separator = ",";
    }
    /* A built-in in coordinates has ranges that say what it requires. */
    const tt_body *body = design->model->lagrangian->body;
    const tt_phrases *requirements =
        design->built_in && !body ? &(tt_phrases){0} : &design->model->lagrangian->requirements;
    for (size_t i = 0; i < requirements->count; i++, separator = ",") {
        tt_text_add(text, "%s ", separator);
        tt_text_add_line(text, requirements->items[i].text);
    }
    if (body)
        tt_text_add(text,
                    "%s %sa quaternion of unit length, and principal moments of inertia that are "
                    "positive and none above the sum of the other two",
                    separator, body->free ? "a positive mass, " : "");
}

static void add_statuses(sheet *page, const tt_summary *summary)
{
    const uint64_t members = summary->design->members;
    const uint64_t failures = tt_summary_failures(summary);
    for (int s = 0; s < TT_MEMBER_STATUSES; s++)
        if (summary->counts[s] > 0)
            tt_text_add(&page->entry, "%s%" PRIu64 " %s", page->entry.length ? ", " : "",
                        summary->counts[s], tt_member_status_name((tt_member_status)s));
    if (failures > 0 && failures < members)
        tt_text_add(&page->entry, "; the statistics leave out the %" PRIu64 " that failed",
                    failures);
    place_under(page, "Status");

    for (int s = 0; s < TT_MEMBER_STATUSES; s++) {
        const tt_member_status status = (tt_member_status)s;
        if (!tt_member_failed(status) || summary->counts[s] == 0)
            continue;
        tt_text_add(&page->entry, "%smember %" PRIu64 ": ",
                    summary->counts[s] > 1 ? "first is " : "", summary->first_with[s]);
        add_remedy(&page->entry, summary->design, status);
        if (status != TT_MEMBER_INVALID && summary->design->tolerance > 0)
            tt_text_add(&page->entry,
                        "; to do so, give 'method' and 'step' in place of the tolerance");
        if (status == TT_MEMBER_INVALID && summary->precision == TT_FLOAT)
            tt_text_add(&page->entry,
                        "; in single precision, also 0 or of a size from 1e-38 to 3e38");
        place_under(page, tt_member_status_name(status));
    }
}

static void add_accuracy(sheet *page, const tt_summary *summary)
{
    const tt_design *design = summary->design;
    tt_accuracy_describe(&summary->accuracy, design->members, &page->entry);
    place_under(page, "Error");
    if (design->tolerance == 0)
        return;
    tt_accuracy_judge(&summary->accuracy, design->tolerance, &page->entry);
    const uint64_t lost =
        summary->counts[TT_MEMBER_DIVERGED] + summary->counts[TT_MEMBER_UNRESOLVED];
    if (lost > 0 && tt_accuracy_meets(&summary->accuracy, design->tolerance))
        tt_text_add(&page->entry, ", but NOT by the %" PRIu64 " that failed on the way", lost);
    place_under(page, "Tolerance");
}

tt_status tt_summary_compose(tt_summary *summary, tt_error *error)
{
    const tt_design *design = summary->design;
    sheet page = {0};
    widen(&page.name_width, tt_member_status_name(TT_MEMBER_UNRESOLVED));
    widen(&page.unit_width, "Unit");
    for (size_t i = 0; i < design->model->input_count; i++)
        fit_label(&page, &design->model->inputs[i].label);
    for (size_t i = 0; i < design->output_count; i++)
        fit_label(&page, &design->outputs[i].label);

    add_method(&page, design);
    add_members(&page, design);
    add_machine(&page, summary);
    tt_text_add(&page.text, "\n");
    add_values(&page, design);
    tt_text_add(&page.text, "\n");
    if (tt_summary_failures(summary) < design->members) {
        if (design->members == 1)
            add_lone_member(&page, summary);
        else
            add_statistics(&page, summary);
        tt_text_add(&page.text, "\n");
    }
    /* Last, where the eye is when the run ends. */
    add_accuracy(&page, summary);
    add_statuses(&page, summary);

    free(summary->text);
    summary->text = NULL;
    return tt_text_take(&page.text, &summary->text, error);
}
