/* All the devices, for the code that chooses among them. */
#ifndef RUNTIME_CORE_DEVICE_LIST_H
#define RUNTIME_CORE_DEVICE_LIST_H

#include "runtime/core/device.h"

/* These are set by the first count_devices. */
extern Device *devices __asm__("a2c_devices");
extern int device_count __asm__("a2c_device_count");
extern const char *reason_for_none __asm__("a2c_reason_for_none");

int count_devices(void) __asm__("a2c_count_devices");
/* Having none is a fault. */
void require_gpu(void) __asm__("a2c_require_gpu");

#endif
