/* What tells one installation of the tools from another. */
#ifndef DRIVER_TOOLCHAIN_IDENTITY_H
#define DRIVER_TOOLCHAIN_IDENTITY_H

#include "support/list.h"

/* It changes when this program, the runtime's headers, the C++ compiler or nvcc does. */
const char *toolchain_identity(void);
/* What -march=native and its kin among the options stand for on this machine; empty if there are none. */
const char *native_processor(StringList options);

#endif
