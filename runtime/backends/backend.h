/* What the runtime asks of a device. cuda/ and emulator/ each define all of it, for any thread to call. A
 * call that fails reports the fault itself, unless it says otherwise. */
#ifndef RUNTIME_BACKENDS_BACKEND_H
#define RUNTIME_BACKENDS_BACKEND_H

#include "runtime/support/range.h"
#include "runtime/support/site.h"

#include <acc2cuda/abi.h>

typedef struct {
    acc2cuda_device_facts facts;
    size_t memory, resident_threads;
    char name[256], driver[32];
    const char *vendor;
} DeviceDescription;

/* With none, `*reason` says why. */
int a2c_backend_count(const char **reason);
/* The device that the program chose for this thread without OpenACC, or 0. */
int a2c_backend_preferred(void);
void a2c_backend_describe(int device, DeviceDescription *description);
/* Starts the device if need be, and makes it the one that this thread's library calls use. */
void a2c_backend_select(int device);
void *a2c_backend_context(int device);

/* ---- Streams. Work on one runs in order, and streams do not wait for each other. */

typedef struct {
    int device;
    bool async;   /* false for the device's default stream, which needs no opening */
    void *handle; /* a cudaStream_t */
} Stream;

void a2c_backend_open(Stream *stream);
void a2c_backend_close(Stream *stream);
void a2c_backend_wait(const Stream *stream);
bool a2c_backend_is_idle(const Stream *stream);
/* Later work on `stream` waits for the work now on `awaited`. */
void a2c_backend_order(const Stream *stream, const Stream *awaited);

/* Holds the stream for long enough that the next few calls are all queued before any of them runs. */
void a2c_backend_stall(const Stream *stream);
/* A moment in a stream. The distance between two waits for the second. */
void *a2c_backend_mark(const Stream *stream);
bool a2c_backend_has_passed(void *mark);
double a2c_backend_seconds_between(void *first, void *second);
void a2c_backend_drop_mark(void *mark);

/* ---- Memory */

enum { DEVICE_ALIGNMENT = 256 };
/* NULL when the device is full. */
void *a2c_backend_allocate(int device, size_t bytes);
void a2c_backend_free(int device, void *memory, size_t bytes);
size_t a2c_backend_free_bytes(int device);
/* `used`, a part of `block`, gets a new owner: after the stream's work, or at once if that is NULL. */
void a2c_backend_lend(const Stream *stream, Range block, Range used);
/* Whether that is work on the stream, or nothing at all. */
bool a2c_backend_marks_loans(void);
/* Host memory that kernels on any device can use at the same address. It is never freed. */
void *a2c_backend_pinned(int device, size_t bytes);
/* The same, but zeroed, and still there for the host after CUDA has been reset or shut down. */
void *a2c_backend_mailbox(int device, size_t bytes);
/* The shared heap is too. */
bool a2c_backend_is_device_memory(const void *address);
/* The whole allocation that holds a device address; empty if that is not known. */
Range a2c_backend_allocation(int device, const void *address);
void *a2c_backend_variable(int device, const void *twin, size_t bytes);

/* Memory for the shared heap, which the host and all devices use at one address. Managed memory counts only
 * if the host can use it while a kernel runs. */
typedef enum { SHARING_MANAGED, SHARING_PINNED } Sharing;
bool a2c_backend_has_managed_memory(int device);
/* NULL when the system has no more. */
void *a2c_backend_shared(int device, Sharing sharing, size_t bytes);
void a2c_backend_free_shared(int device, Sharing sharing, Range memory);
/* Moves pages of managed memory ahead of their use, if it can. */
void a2c_backend_prefetch(const Stream *stream, Range memory, bool to_device);

/* Rows of `width` bytes: `pitch` apart in one device allocation, and anywhere on the host. */
typedef struct {
    char *device;
    size_t pitch, width, rows;
    char *const *hosts;
} Transfer;

/* From the lowest host byte to the highest. */
static inline Range transfer_host_range(const Transfer *transfer)
{
    Range range = range_at(transfer->hosts[0], transfer->width);
    for (size_t row = 1; row < transfer->rows; row++) {
        if (transfer->hosts[row] < range.start)
            range.start = transfer->hosts[row];
        if (transfer->hosts[row] + transfer->width > range.end)
            range.end = transfer->hosts[row] + transfer->width;
    }
    return range;
}

/* Has read the host's memory when it returns, as the downloads that were queued before it leave that. */
void a2c_backend_upload(const Stream *stream, const Transfer *transfer);
/* On the default stream, has finished when it returns. */
void a2c_backend_download(const Stream *stream, const Transfer *transfer);
void a2c_backend_copy(const Stream *stream, int to_device, void *to, const void *from, size_t bytes);
void a2c_backend_zero(const Stream *stream, void *memory, size_t bytes);

/* ---- Limits. A device starts with CUDA's, and changes them only while it is idle. */

enum { CUDA_HEAP_BYTES = 8 << 20, CUDA_STACK_BYTES = 1 << 10, CUDA_MOST_STACK_BYTES = 500 << 10 };
/* The heap of malloc in kernels. A size that the program has set is kept. */
void a2c_backend_raise_heap(int device, size_t bytes);
/* Each thread's stack. Resizing returns false if the device has no room. */
size_t a2c_backend_stack_bytes(int device);
bool a2c_backend_resize_stack(int device, size_t bytes);

/* ---- Kernels */

/* Whether kernels run while the host does. If not, they call a2c_serve_output when they wait for the host. */
bool a2c_backend_runs_beside_host(void);
void a2c_backend_launch(const Stream *stream, const acc2cuda_kernel *kernel, const Site *site);
int a2c_backend_blocks_per_multiprocessor(int device, const void *function, int threads, size_t shared_bytes);

/* Kernels that run one after the other, and are launched as one. It keeps their arguments. NULL if it cannot
 * be made. */
void *a2c_backend_graph(int device, const acc2cuda_kernel *kernels, size_t count);
/* For later launches of it. The function and its shared memory stay as they were. */
void a2c_backend_change_graph(void *handle, size_t index, const acc2cuda_kernel *kernel);
void a2c_backend_launch_graph(const Stream *stream, void *handle, const Site *sites);
void a2c_backend_drop_graph(void *handle);
/* Whether the program is capturing the stream for a graph of its own. No graph can be launched on it then. */
bool a2c_backend_is_captured(const Stream *stream);

/* A named range for a profiler, if one is watching. */
bool a2c_backend_has_profiler(void);
void a2c_backend_push_range(const char *name);
void a2c_backend_pop_range(void);

#endif
