/* All the devices, for the code that chooses among them. */
#ifndef RUNTIME_CORE_DEVICE_LIST_H
#define RUNTIME_CORE_DEVICE_LIST_H

#include "runtime/core/device.h"

/* These are set by the first a2c_count_devices. */
extern Device *a2c_devices;
extern int a2c_device_count;
extern const char *a2c_reason_for_none;

int a2c_count_devices(void);
/* Having none is a fault. */
void a2c_require_gpu(void);

#endif
