/* Saved firings. A snapshot has them as columns after its others: for each event that saves any,
 * each occurrence's time and then its state. Those that a member has not had are NaN. */
#ifndef TT_OUTPUT_FIRINGS_H
#define TT_OUTPUT_FIRINGS_H

#include "output/snapshot.h"

static inline size_t tt_firing_columns(const tt_design *design)
{
    return design->program ? (size_t)design->program->saved_outputs : 0;
}

/* The first of an event's columns, among a snapshot's outputs. */
static inline size_t tt_first_firing_column(const tt_design *design, const tt_event *event)
{
    size_t column = design->column_count;
    for (const tt_event *before = design->model->events; before < event; before++)
        column += before->saves * tt_firing_width(design->model);
    return column;
}

/* Of one of the numbers in a firing. */
static inline const tt_label *tt_firing_label(const tt_model *model, size_t index)
{
    static const tt_label time = {"t", "s", "time of the firing"};
    return index == 0 ? &time : &model->variables[index - 1].label;
}

#define TT_EACH_SAVING_EVENT(event, model)                            \
    for (const tt_event *(event) = (model)->events;                   \
         (event) < (model)->events + (model)->event_count; (event)++) \
        if ((event)->saves > 0)

#endif
