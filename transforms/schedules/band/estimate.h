/* Estimates that steer a mapping. A wrong one costs time, and never changes a result. */
#ifndef BAND_ESTIMATE_H
#define BAND_ESTIMATE_H

#include "transforms/schedules/band/band.h"

/* The launcher can work out exactly, and safely, how often it iterates. */
bool loop_is_fixed(const Kernel *kernel, const NestLoop *loop);
/* Its count is a constant too small to share among threads. */
bool shape_is_short(const LoopShape *shape);
bool loop_is_short(const NestLoop *loop);
/* For the launcher: a long, the typical number of its iterations. */
Expr *loop_guess_count(const Band *band, const NestLoop *loop);
/* For the launcher: whether a thread for each iteration would leave much of the device idle. */
Expr *band_has_few_iterations(const Band *band);

#define WHEN_FEW "a thread for each iteration would leave the device idle"
/* The memory traffic of the accesses in `within`, if neighbouring lanes run neighbouring iterations of
 * `loop`. */
long loop_lane_cost(const Band *band, const NestLoop *loop, const NestLoop *within);
bool access_has_stride(const Access *access, const NestLoop *loop, int64_t stride);

#endif
