/* See replaying.h. */
#include "runtime/audit/replaying.h"

#include <stddef.h>

_Thread_local State *a2c_replay;

bool a2c_is_replaying(void)
{
    return a2c_replay != NULL;
}
