/* Rows whose one long inner loop does nothing but reduce: matrix-vector products, norms, sums along an axis.
 */
#ifndef SCHEDULES_ROW_SUMS_H
#define SCHEDULES_ROW_SUMS_H

#include "transforms/schedules/band.h"

/* The launcher's body, or NULL with the band left as it was. `loop` is a child of the band's innermost. */
Stmt *launch_row_sums(Band *band, NestLoop *loop);

#endif
