// A local array that is too large for the host's stack.
#ifndef ACC2CUDA_HOST_BUFFER_CUH
#define ACC2CUDA_HOST_BUFFER_CUH

#include <stdio.h>
#include <stdlib.h>

namespace acc2cuda
{

struct HostBuffer {
    void *address;

    HostBuffer(size_t bytes, const char *name) : address(malloc(bytes ? bytes : 1))
    {
        if (!address) {
            fprintf(stderr, "acc2cuda: error: no host memory for the %zu bytes of '%s'\n", bytes, name);
            exit(1);
        }
    }
    HostBuffer(const HostBuffer &) = delete;
    ~HostBuffer() { free(address); }
};

} // namespace acc2cuda

#endif
