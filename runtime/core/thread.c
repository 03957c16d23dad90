/* The calling thread's state, which a fault reads to say where it is. */
#include "runtime/core/region.h"

_Thread_local Thread *this_thread;

const Region *a2c_innermost_region(void)
{
    return this_thread ? this_thread->innermost : NULL;
}
