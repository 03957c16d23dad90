/* What tells one installation of the tools from another. */
#ifndef DRIVER_TOOLCHAIN_IDENTITY_H
#define DRIVER_TOOLCHAIN_IDENTITY_H

/* It changes when this program, the runtime's headers, the C++ compiler or nvcc does. */
const char *toolchain_identity(void);

#endif
