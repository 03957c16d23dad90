/* The runtime's names for the intrinsics of ast/intrinsic.h. */
#ifndef TARGETS_RUNTIME_INTRINSICS_H
#define TARGETS_RUNTIME_INTRINSICS_H

#include "ast/unit.h"

/* Also asks for the header that declares it. */
const char *intrinsic_name(Unit *unit, Intrinsic intrinsic);
/* Names those in expressions. Types get their names as they are lowered to C++. */
void name_intrinsics(Unit *unit);

#endif
