/* Results that outlive a run, in the user's cache folder. Nothing that goes wrong here is an error. */
#ifndef DRIVER_RELINK_CACHE_H
#define DRIVER_RELINK_CACHE_H

#include "support/text.h"

/* Empty if it is not there. */
Text cache_get(Text key);
void cache_put(Text key, Text value);

#endif
