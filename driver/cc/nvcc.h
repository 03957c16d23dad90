/* Calls of nvcc. */
#ifndef DRIVER_CC_NVCC_H
#define DRIVER_CC_NVCC_H

#include "driver/cc/compile.h"

void nvcc_compile_generated(const Job *job, const char *path, StringList host_flags, bool relocatable);
/* A .cu file of the user's. */
void nvcc_compile_written(const Job *job, const char *path, StringList host_flags);
/* Links the device code of objects and archives. Returns the object that holds the result. */
const char *nvcc_device_link(const Request *request, StringList files);

#endif
