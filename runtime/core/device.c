/* Finds the devices, once. */
#include "runtime/core/device.h"

#include "runtime/core/device_list.h"

Device *devices;
int device_count;
const char *reason_for_none;

static void find_devices(void)
{
    device_count = a2c_backend_count(&reason_for_none);
    devices = a2c_allocate((size_t)device_count * sizeof *devices);
    for (int i = 0; i < device_count; i++) {
        devices[i].number = i;
        devices[i].lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
        devices[i].queues = a2c_allocate(sizeof(Queue));
        *devices[i].queues = (Queue){.number = acc_async_sync, .stream = {.device = i}};
    }
}

int count_devices(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);
    return device_count;
}

void require_gpu(void)
{
    if (count_devices() == 0)
        a2c_fault(acc_error_device_type_unavailable, "an NVIDIA GPU is asked for, but none was found: %s",
                  reason_for_none);
}

Device *a2c_device(int number)
{
    require_gpu();
    if (number < 0 || number >= device_count)
        a2c_fault(acc_error_device_unavailable, "there is no device %d: the numbers run from 0 to %d", number,
                  device_count - 1);
    return &devices[number];
}
