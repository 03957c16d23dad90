/* The calling thread's state, which a fault reads to say where it is. */
#include "runtime/core/region.h"

_Thread_local Thread *a2c_this_thread;

const Region *a2c_innermost_region(void)
{
    return a2c_this_thread ? a2c_this_thread->innermost : NULL;
}
