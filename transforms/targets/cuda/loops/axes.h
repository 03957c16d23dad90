/* A band's axes in the launcher and in the kernel. */
#ifndef TARGETS_LOOPS_AXES_H
#define TARGETS_LOOPS_AXES_H

#include "transforms/schedules/band/band.h"

/* The launcher's definitions of the fixed axes' counts. */
Stmt *band_define_counts(const Band *band);

/* For the launcher: the product of the axes' counts, or of guesses at them. */
Expr *axes_size(const Band *band, AxisList axes);

/* The axes from `first` on. */
AxisList axes_from(AxisList axes, int first);

/* Defines the indices of fixed axes from one number that runs through them all, the first fastest. */
Stmt *axes_define_indices(AxisList axes, Expr *number);

#endif
