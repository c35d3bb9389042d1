/* A second program on a back end's device, in double precision, which can work on the inputs and
 * outputs of the batch that was the newest when it was opened. Every call returns when its work is
 * done. */
#ifndef TT_HOST_ANNEX_H
#define TT_HOST_ANNEX_H

#include "host/target.h"

/* Memory on the device, and a kernel with its memory. Both last as long as their annex. */
typedef struct tt_area tt_area;
typedef struct tt_routine tt_routine;

typedef struct tt_annex tt_annex;

struct tt_annex {
    tt_area *inputs, *outputs; /* the batch's */

    /* `contents` may be NULL. */
    tt_status (*allocate)(tt_annex *annex, size_t bytes, const void *contents, tt_area **area,
                          tt_error *error);
    tt_status (*write)(tt_annex *annex, tt_area *area, size_t offset, const void *from,
                       size_t bytes, tt_error *error);
    tt_status (*read)(tt_annex *annex, tt_area *area, size_t offset, void *to, size_t bytes,
                      tt_error *error);
    /* The kernel's arguments are a struct, and then the areas, which end in NULL. */
    tt_status (*bind)(tt_annex *annex, const char *name, tt_area *const *areas,
                      tt_routine **routine, tt_error *error);
    /* Over at least `items` work-items, and at most the next multiple of TT_GRANULE. */
    tt_status (*run)(tt_annex *annex, tt_routine *routine, const void *argument, size_t size,
                     size_t items, tt_error *error);
    void (*close)(tt_annex *annex);
};

#endif
