/* Keeps CUDA loaded until the program's atexit functions and destructors have run.
 *
 * CUDA shuts down in atexit functions of its own. Those of its driver are registered at the first use of a
 * device, and so run before the ones that the program registered earlier; all of them run before any
 * destructor. So this file stands in front of the C library's __cxa_atexit, holds back what CUDA registers,
 * and runs that after the last destructor. The program's own functions keep their order. */
#include "runtime/backends/cuda/calls.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct Handler {
    void (*function)(void *);
    void *argument;
    struct Handler *earlier;
} Handler;

extern char __dso_handle __attribute__((visibility("hidden")));

_Thread_local bool a2c_cuda_is_starting;
static _Atomic(Handler *) held_back;
static atomic_bool has_ended;

/* CUDA's static library starts at priority 150, and acc2cuda/runtime.cuh registers kernels at 151. */
__attribute__((constructor(149))) static void before_cuda_loads(void)
{
    a2c_cuda_is_starting = true;
}

__attribute__((constructor(152))) static void after_cuda_loads(void)
{
    a2c_cuda_is_starting = false;
}

typedef struct {
    uintptr_t address;
    const char *path;
} Search;

static int search_cuda_library(struct dl_phdr_info *object, size_t size, void *context)
{
    Search *search = context;
    (void)size;
    if (!strstr(object->dlpi_name, "libcuda.so") && !strstr(object->dlpi_name, "libcudart.so") &&
        !strstr(object->dlpi_name, "libnvidia-"))
        return 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum;
         segment++)
        if (segment->p_type == PT_LOAD &&
            search->address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            search->path = object->dlpi_name;
    return search->path != NULL;
}

/* If so, the library is kept open, since the function is to be called later. */
static bool is_in_cuda_library(void (*function)(void *))
{
    Search search = {.address = (uintptr_t)function};
    return dl_iterate_phdr(search_cuda_library, &search) && dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD);
}

int __cxa_atexit(void (*function)(void *), void *argument, void *owner) __attribute__((weak));
int __cxa_atexit(void (*function)(void *), void *argument, void *owner)
{
    if (atomic_load(&has_ended) ||
        !(owner == &__dso_handle ? a2c_cuda_is_starting : is_in_cuda_library(function))) {
        static __typeof__(__cxa_atexit) *_Atomic next;
        if (!next)
            next = (__typeof__(__cxa_atexit) *)dlsym(RTLD_NEXT, "__cxa_atexit");
        return next ? next(function, argument, owner) : -1;
    }
    Handler *handler = malloc(sizeof *handler);
    if (!handler)
        return -1;
    *handler = (Handler){function, argument, atomic_load(&held_back)};
    while (!atomic_compare_exchange_weak(&held_back, &handler->earlier, handler))
        continue;
    return 0;
}

static void unload_cuda(void)
{
    atomic_store(&has_ended, true);
    for (Handler *handler = atomic_exchange(&held_back, NULL), *earlier; handler; handler = earlier) {
        earlier = handler->earlier;
        handler->function(handler->argument);
        free(handler);
    }
}

/* A destructor of priority 100, which comes after all that a program may have. */
__attribute__((section(".fini_array.00100"), used)) static void (*last_destructor)(void) = unload_cuda;
