#include "output/netcdf_firings.h"

#include "output/firings.h"

#include <stdlib.h>

/* netCDF numbers a group's variables in the order of their definition. */
enum {
    MEMBER,
    OCCURRENCE,
    FIRST_NUMBER
};

static int define_group(tt_dataset *dataset, int parent, const tt_design *design,
                        const tt_event *event)
{
    static const tt_label member = {"member", "", "number of the member"};
    static const tt_label occurrence = {"occurrence", "", "number of the firing, from 1"};
    const int group = tt_dataset_group(dataset, parent, event->name);
    const int dimensions[] = {tt_dataset_dimension(dataset, group, member.name, design->members),
                              tt_dataset_dimension(dataset, group, occurrence.name, event->saves)};
    tt_dataset_define(dataset, group, &member, NC_INT64, 1, &dimensions[0]);
    tt_dataset_define(dataset, group, &occurrence, NC_INT64, 1, &dimensions[1]);
    for (size_t j = 0; j < tt_firing_width(design->model); j++)
        tt_dataset_define(dataset, group, tt_firing_label(design->model, j), NC_DOUBLE, 2,
                          dimensions);
    return group;
}

void tt_firings_define(tt_firing_groups *groups, tt_dataset *dataset, const tt_design *design)
{
    if (tt_firing_columns(design) == 0)
        return;
    const int parent = tt_dataset_group(dataset, dataset->root, "events");
    TT_EACH_SAVING_EVENT (event, design->model)
        groups->of[event - design->model->events] = define_group(dataset, parent, design, event);
}

static void put_numbering(tt_dataset *dataset, int group, int variable, size_t first, size_t count,
                          double *room)
{
    for (size_t k = 0; k < count; k++)
        room[k] = (double)(first + k + (variable == OCCURRENCE));
    TT_NC(dataset, nc_put_vara_double(group, variable, &first, &count, room));
}

static void put_event(tt_dataset *dataset, int group, const tt_design *design,
                      const tt_event *event, const tt_snapshot *snapshot, double *room)
{
    const size_t width = tt_firing_width(design->model);
    double *const *columns = snapshot->outputs + tt_first_firing_column(design, event);
    const size_t corner[] = {snapshot->first, 0};
    const size_t extent[] = {snapshot->count, event->saves};
    put_numbering(dataset, group, MEMBER, snapshot->first, snapshot->count, room);
    if (snapshot->first == 0)
        put_numbering(dataset, group, OCCURRENCE, 0, event->saves, room);
    for (size_t j = 0; j < width; j++) {
        for (size_t n = 0; n < event->saves; n++)
            for (size_t k = 0; k < snapshot->count; k++)
                room[k * event->saves + n] = columns[n * width + j][k];
        TT_NC(dataset, nc_put_vara(group, FIRST_NUMBER + (int)j, corner, extent, room));
    }
}

void tt_firings_put(const tt_firing_groups *groups, tt_dataset *dataset, const tt_design *design,
                    const tt_snapshot *snapshot)
{
    TT_EACH_SAVING_EVENT (event, design->model) {
        double *room = calloc(snapshot->count * event->saves, sizeof *room);
        if (room)
            put_event(dataset, groups->of[event - design->model->events], design, event, snapshot,
                      room);
        else
            tt_dataset_note(dataset, NC_ENOMEM);
        free(room);
    }
}

double tt_firings_bytes(const tt_design *design)
{
    const double width = (double)tt_firing_width(design->model);
    double bytes = 0;
    TT_EACH_SAVING_EVENT (event, design->model)
        bytes += 8 * ((double)design->members + 1) * ((double)event->saves * width + 1) +
                 2048 * (width + 4);
    return bytes;
}
