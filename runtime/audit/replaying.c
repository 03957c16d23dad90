/* See replaying.h. */
#include "runtime/audit/replaying.h"

#include <stddef.h>

_Thread_local State *state;

bool a2c_is_replaying(void)
{
    return state != NULL;
}
