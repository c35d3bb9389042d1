/* Members that never leave a device. Where only statistics are wanted, it draws their inputs and
 * sums their outputs, to the same bits as the host would. */
#ifndef TT_RUN_RESIDENT_RESIDENT_H
#define TT_RUN_RESIDENT_RESIDENT_H

#include "integrate/integrator.h"
#include "statistics/accumulator.h"

typedef struct tt_resident tt_resident;

/* For the members of an integrator that has just been opened. `resident` is left NULL if the device
 * cannot do it. `poll` is for the wait while the kernels are compiled. */
tt_status tt_resident_open(const tt_design *design, tt_batch *batch, tt_device *device,
                           tt_accumulator *accumulator, tt_poll poll, tt_resident **resident,
                           tt_error *error);
void tt_resident_close(tt_resident *resident);

/* In place of tt_fill_inputs and tt_integrator_start. The members are whole leaves. */
tt_status tt_resident_start(tt_resident *resident, uint64_t first, size_t count, tt_error *error);

/* Once the batch has been advanced, in place of tt_integrator_read and tt_accumulate_results. */
tt_status tt_resident_accumulate(tt_resident *resident, tt_error *error);

/* The accumulator's histograms lack the counts that are on the device until this is called. */
tt_status tt_resident_flush(tt_resident *resident, tt_error *error);

#endif
