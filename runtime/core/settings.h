/* Settings from the environment. */
#ifndef RUNTIME_CORE_SETTINGS_H
#define RUNTIME_CORE_SETTINGS_H

#include <stdbool.h>

typedef struct {
    bool synchronous;  /* ACC_SYNCHRONOUS */
    bool makes_graphs; /* ACC2CUDA_GRAPHS */
} Settings;
extern Settings a2c_settings;

/* An environment variable's value as a number; `otherwise` if it is not set. */
long a2c_setting(const char *name, long otherwise);

#endif
