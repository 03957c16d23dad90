/* Finds the devices, once. */
#include "runtime/core/device.h"

#include "runtime/core/device_list.h"

Device *a2c_devices;
int a2c_device_count;
const char *a2c_reason_for_none;

static void find_devices(void)
{
    a2c_device_count = a2c_backend_count(&a2c_reason_for_none);
    a2c_devices = a2c_allocate((size_t)a2c_device_count * sizeof *a2c_devices);
    for (int i = 0; i < a2c_device_count; i++) {
        a2c_devices[i].number = i;
        a2c_devices[i].lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
        a2c_devices[i].queues = a2c_allocate(sizeof(Queue));
        *a2c_devices[i].queues = (Queue){.number = acc_async_sync, .stream = {.device = i}};
    }
}

int a2c_count_devices(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_devices);
    return a2c_device_count;
}

void a2c_require_gpu(void)
{
    if (a2c_count_devices() == 0)
        a2c_fault(acc_error_device_type_unavailable, "an NVIDIA GPU is asked for, but none was found: %s",
                  a2c_reason_for_none);
}

Device *a2c_device(int number)
{
    a2c_require_gpu();
    if (number < 0 || number >= a2c_device_count)
        a2c_fault(acc_error_device_unavailable, "there is no device %d: the numbers run from 0 to %d", number,
                  a2c_device_count - 1);
    return &a2c_devices[number];
}
