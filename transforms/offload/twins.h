/* What bind_device_code needs to know of the twins. */
#ifndef OFFLOAD_TWINS_H
#define OFFLOAD_TWINS_H

#include "ast/directive.h"

/* The clause of the file-scope `declare` that names a host variable, or NULL. Under `link`, its twin is a
 * pointer to the device's copy. */
const Clause *declaring_clause(const Symbol *variable);

#endif
