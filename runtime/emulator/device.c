/* The emulated devices: how many there are, what they claim to be, and their share of the arena. */
#include "runtime/emulator/emulator.h"

#include "runtime/core/device.h"

enum {
    USUAL_DEVICES = 2,
    USUAL_MEBIBYTES = 16 << 10,
    MULTIPROCESSORS = 4,
    THREADS_PER_MULTIPROCESSOR = 2048,
    BLOCKS_PER_MULTIPROCESSOR = 32,
    ADDRESS_SPACE_FACTOR = 4,
};

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static int device_count;
static size_t memory_bytes, used_bytes[MOST_DEVICES];

void a2c_emulator_lock(void)
{
    pthread_mutex_lock(&lock);
}

void a2c_emulator_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

int a2c_emulated_devices(void)
{
    return device_count;
}

int a2c_backend_count(const char **reason)
{
    *reason = "ACC2CUDA_EMULATED_DEVICES is 0";
    device_count = (int)a2c_setting("ACC2CUDA_EMULATED_DEVICES", USUAL_DEVICES);
    memory_bytes = (size_t)a2c_setting("ACC2CUDA_EMULATED_MEMORY", USUAL_MEBIBYTES) << 20;
    if (device_count > MOST_DEVICES)
        device_count = MOST_DEVICES;
    size_t least = (size_t)USUAL_MEBIBYTES << 20;
    a2c_reserve_arena(ADDRESS_SPACE_FACTOR * (memory_bytes > least ? memory_bytes : least));
    a2c_install_guard();
    return device_count;
}

int a2c_backend_preferred(void)
{
    return 0;
}

void a2c_backend_describe(int device, DeviceDescription *description)
{
    *description = (DeviceDescription){.facts = {.multiprocessors = MULTIPROCESSORS,
                                                 .compute_capability = 90,
                                                 .shared_bytes_per_block = SHARED_BYTES,
                                                 .cache_bytes = 1 << 20,
                                                 .memory_rate = 1e11},
                                       .memory = memory_bytes,
                                       .driver = "emulator",
                                       .vendor = "acc2cuda"};
    snprintf(description->name, sizeof description->name, "emulated device %d", device);
}

void a2c_backend_select(int device)
{
    (void)device; /* no library runs on the emulator, so nothing follows a current device */
}

void *a2c_backend_context(int device)
{
    return &used_bytes[device];
}

void *a2c_backend_allocate(int device, size_t bytes)
{
    a2c_emulator_lock();
    void *memory = bytes <= memory_bytes - used_bytes[device] ? a2c_arena_take(bytes) : NULL;
    if (memory)
        used_bytes[device] += bytes;
    a2c_emulator_unlock();
    return memory;
}

void a2c_backend_free(int device, void *memory, size_t bytes)
{
    a2c_emulator_lock();
    a2c_arena_give(memory, bytes);
    used_bytes[device] -= bytes;
    a2c_emulator_unlock();
}

size_t a2c_backend_free_bytes(int device)
{
    a2c_emulator_lock();
    size_t bytes = memory_bytes - used_bytes[device];
    a2c_emulator_unlock();
    return bytes;
}

void *a2c_backend_pinned(int device, size_t bytes)
{
    (void)device;
    a2c_emulator_lock();
    void *memory = a2c_arena_pinned(bytes);
    a2c_emulator_unlock();
    return memory;
}

bool a2c_backend_is_device_memory(const void *address)
{
    a2c_emulator_lock();
    bool found = range_contains(a2c_arena.global, range_at(address, 1)) || a2c_find_variable(address);
    a2c_emulator_unlock();
    return found;
}

Range a2c_backend_allocation(int device, const void *address)
{
    (void)device;
    a2c_emulator_lock();
    const Range *variable = a2c_find_variable(address);
    a2c_emulator_unlock();
    return variable ? *variable : (Range){0};
}

void *a2c_backend_variable(int device, const void *twin, size_t bytes)
{
    (void)device;
    a2c_emulator_lock();
    a2c_add_variable(range_at(twin, bytes));
    a2c_emulator_unlock();
    return (void *)twin;
}

int a2c_backend_blocks_per_multiprocessor(int device, const void *function, int threads, size_t shared_bytes)
{
    (void)device, (void)function;
    size_t blocks = THREADS_PER_MULTIPROCESSOR / round_up(threads > 0 ? (size_t)threads : 1, WARP_SIZE);
    if (shared_bytes && SHARED_BYTES / shared_bytes < blocks)
        blocks = SHARED_BYTES / shared_bytes;
    return blocks < BLOCKS_PER_MULTIPROCESSOR ? (int)blocks : BLOCKS_PER_MULTIPROCESSOR;
}

/* Profilers of NVIDIA's devices have nothing to see here. */
bool a2c_backend_has_profiler(void)
{
    return false;
}

void a2c_backend_push_range(const char *name)
{
    (void)name;
}

void a2c_backend_pop_range(void) {}
