/* No directive here, so cc compiles it; it must still get acc2cuda's openacc.h. */
#include <openacc.h>

const char *place(void)
{
    return _OPENACC == 202211 && acc_get_device_type() == acc_device_nvidia ? "device" : "host";
}
