/* The compilers that acc2cuda-cc can present itself as, for build files that ask which one they have. */
#ifndef DRIVER_OPTIONS_STAND_INS_H
#define DRIVER_OPTIONS_STAND_INS_H

#include "support/list.h"

typedef struct StandIn StandIn;

/* Ends the program if there is none of that name. */
const StandIn *stand_in_named(const char *name);
/* The -D options by which C code and CMake know it. */
StringList stand_in_macros(const StandIn *stand_in);
/* The answer to --version, by which Meson and scripts know it. */
const char *stand_in_version(const StandIn *stand_in);

#endif
