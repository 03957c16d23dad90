/* Which device each thread uses, and starting it. */
#ifndef RUNTIME_API_API_H
#define RUNTIME_API_API_H

#include "runtime/core/region.h"

/* ---- devices.c */

Device *a2c_started_device(int number);
/* The thread's device, started; NULL for the host. */
Device *a2c_current_device(Thread *thread);
/* The device that the thread would use now, which this does not start; NULL for the host. */
Device *a2c_selected_device(const Thread *thread);

/* ---- declare.c. It takes the lock itself. */

void a2c_apply_declarations(Device *device);

#endif
