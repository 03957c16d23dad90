/* The GPUs of this machine, asked of the driver's libraries, which are loaded only if they are there. */
#include "driver/toolchain/cards.h"

#include "support/text.h"

#include <dlfcn.h>

/* NVML answers far sooner than CUDA, which sets up every card first. */
static StringList ask_nvml(void)
{
    StringList found = {0};
    void *library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    if (!library)
        return found;
    int (*start)(void) = dlsym(library, "nvmlInit_v2");
    int (*get_card)(unsigned, void **) = dlsym(library, "nvmlDeviceGetHandleByIndex_v2");
    int (*get_capability)(void *, int *, int *) = dlsym(library, "nvmlDeviceGetCudaComputeCapability");
    int (*stop)(void) = dlsym(library, "nvmlShutdown");
    if (!start || !get_card || !get_capability || !stop || start() != 0)
        return found;
    void *card;
    int major, minor;
    for (unsigned i = 0; get_card(i, &card) == 0 && get_capability(card, &major, &minor) == 0; i++)
        list_add(&found, string_format("%d%d", major, minor));
    stop();
    return found;
}

static StringList ask_cuda(void)
{
    StringList found = {0};
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!library)
        return found;
    int (*start)(unsigned) = dlsym(library, "cuInit");
    int (*get_card)(int *, int) = dlsym(library, "cuDeviceGet");
    int (*get_capability)(int *, int *, int) = dlsym(library, "cuDeviceComputeCapability");
    if (!start || !get_card || !get_capability || start(0) != 0)
        return found;
    int card, major, minor;
    for (int i = 0; get_card(&card, i) == 0 && get_capability(&major, &minor, card) == 0; i++)
        list_add(&found, string_format("%d%d", major, minor));
    return found;
}

StringList installed_architectures(void)
{
    StringList found = ask_nvml();
    return found.count ? found : ask_cuda();
}
