/* A compiler searches its own headers before /usr/include and /usr/local/include, whatever the flags say.
 * Alone in its folder, this one can be put before them, and leads to ours. */
#include "../../include/openacc.h"
