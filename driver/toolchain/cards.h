/* The GPUs of this machine. */
#ifndef DRIVER_TOOLCHAIN_CARDS_H
#define DRIVER_TOOLCHAIN_CARDS_H

#include "support/list.h"

/* Their compute capabilities, as "90"; none if there is no driver. */
StringList installed_architectures(void);

#endif
