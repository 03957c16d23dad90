/* Where the runtime and the other tools are, and the flags that generated code needs. */
#ifndef DRIVER_TOOLCHAIN_TOOLCHAIN_H
#define DRIVER_TOOLCHAIN_TOOLCHAIN_H

#include "driver/options/request.h"

/* A path within this installation. */
const char *installed(const char *relative);
const char *host_cxx(void);
bool host_cxx_is_clang(void);
/* NULL if there is none. */
const char *find_nvcc(void);
/* Ends the program, with a way forward, if there is none. */
const char *require_nvcc(void);

/* Where the toolkit has a libcuda.so that serves a link on a machine without a driver; else NULL. */
const char *driver_stub_folder(void);
/* The paths to openacc.h and to the CUDA Toolkit's headers. */
StringList header_search_flags(const Request *request);
/* cc with all that decides what a C file means: the user's flags, _OPENACC and the path to openacc.h. */
StringList c_command(const Request *request);
/* For nvcc, or under --emulate for c++. */
StringList generated_code_flags(const Request *request);
/* As "90", each once. */
StringList target_architectures(const Request *request);
StringList architecture_flags(const Request *request);
/* As it follows -l. */
const char *runtime_name(const Request *request, bool is_shared);
/* By --runtime, or else by -shared. */
bool asks_for_shared_runtime(const Request *request);
/* The runtime and CUDA's library, in words that nvcc, cc, c++ and gfortran all take. */
StringList runtime_libraries(const Request *request, bool is_shared);
/* What those and generated code need in turn. */
StringList system_libraries(void);

#endif
