/* The calls that generated code makes. Users keep generated files, so what stands here only ever grows.
 *
 * Every directive is one region: begin, describe, enter, (launch,) end.
 *
 *     acc2cuda_region *region = acc2cuda_begin(ACC2CUDA_COMPUTE, "a.c", 12, "main", "parallel loop");
 *     acc2cuda_map(region, ACC2CUDA_COPYIN, "x[0:n]", x, 0, n, sizeof(float));
 *     if (acc2cuda_enter(region))
 *         launch_main_12(region, n, (float *)acc2cuda_device_pointer(region, "x", x));
 *     else
 *         ... the host version ...
 *     acc2cuda_end(region);
 *
 * A region belongs to one thread, and a thread's regions nest. No call returns a failure: a fault is reported
 * with the variable and the pragma's line, and ends the program. */
#ifndef ACC2CUDA_ABI_H
#define ACC2CUDA_ABI_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct acc2cuda_region acc2cuda_region;

enum acc2cuda_construct {
    ACC2CUDA_COMPUTE,
    ACC2CUDA_DATA,
    ACC2CUDA_ENTER_DATA,
    ACC2CUDA_EXIT_DATA,
    ACC2CUDA_UPDATE,
    ACC2CUDA_HOST_DATA,
    ACC2CUDA_WAIT,
};

/* One action, with any of the flags. */
enum acc2cuda_action {
    ACC2CUDA_COPY,
    ACC2CUDA_COPYIN,
    ACC2CUDA_COPYOUT,
    ACC2CUDA_CREATE,
    ACC2CUDA_NO_CREATE,
    ACC2CUDA_PRESENT,
    ACC2CUDA_DELETE,
    ACC2CUDA_ATTACH, /* `base` is the address of the pointer */
    ACC2CUDA_DETACH,
    ACC2CUDA_UPDATE_HOST,
    ACC2CUDA_UPDATE_DEVICE,
    ACC2CUDA_ACTION_MASK = 0xff,

    ACC2CUDA_ZERO = 0x100,
    ACC2CUDA_ALWAYS_IN = 0x200,
    ACC2CUDA_ALWAYS_OUT = 0x400,
    ACC2CUDA_FINALIZE = 0x800,
    ACC2CUDA_IF_PRESENT = 0x1000,
    /* The compiler's clause, not the user's: if any of it is present, or is device memory, use that as it is.
     * In an update, only the bounds are the compiler's. */
    ACC2CUDA_IMPLICIT = 0x2000,
    /* A pointer without bounds: it stands for the whole of the present data that it leads to. */
    ACC2CUDA_UNBOUNDED = 0x4000,
    /* With ACC2CUDA_IMPLICIT: the region touches both ends, so what is not present of it is added. */
    ACC2CUDA_ALL_USED = 0x8000,
    /* For attach and acc2cuda_follow: the region reaches data at or after the pointer; data before it. For an
     * update with ACC2CUDA_UNBOUNDED: the directive's function does. */
    ACC2CUDA_FORWARD = 0x10000,
    ACC2CUDA_BACKWARD = 0x20000,
    /* With ACC2CUDA_IMPLICIT: the elements that the region is proved to touch, of data that another clause
     * maps. It acts only if that leaves the first or the last of them absent. */
    ACC2CUDA_IF_MISSING = 0x40000,
    /* With ACC2CUDA_COPY, of a pointer to const: it comes back only if it was reached by another name too. */
    ACC2CUDA_IF_SHARED = 0x80000,
    /* With a copy action: the region changes this data only if it copies it back, so it may be kept. */
    ACC2CUDA_KEEP = 0x100000,
    /* With an implicit ACC2CUDA_COPYIN of one dimension: the region touches no more than this, which may be
     * far more than exists. It acts only if none of it is present, and what the region changes comes back. */
    ACC2CUDA_AT_MOST = 0x200000,
    /* With ACC2CUDA_BACKWARD: from there it goes forward again, perhaps past the pointer. */
    ACC2CUDA_TURNS = 0x400000,
    /* For attach and acc2cuda_follow: it may be an end pointer, though the compiler cannot show that. */
    ACC2CUDA_UNSEEN = 0x800000,
};

/* ---- Describing a directive. The strings must outlive the program's use of the runtime. */

acc2cuda_region *acc2cuda_begin(enum acc2cuda_construct construct, const char *file, int line,
                                const char *function, const char *directive);
/* Its file was built with -gpu=managed. Any other region is waited for at once in a program whose heap is
 * shared. */
void acc2cuda_expect_sharing(acc2cuda_region *region);
/* When false, the directive does nothing, and a compute region runs on the host. */
void acc2cuda_if(acc2cuda_region *region, int condition);
void acc2cuda_async(acc2cuda_region *region, int queue); /* acc_async_noval for a bare `async` */
void acc2cuda_wait_device(acc2cuda_region *region, int device_number);
void acc2cuda_wait_queue(acc2cuda_region *region, int queue);
void acc2cuda_wait_all(acc2cuda_region *region);

/* The section base[first:count], of elements of `size` bytes. Clauses of one region that overlap share one
 * mapping and combine their transfers, in any order. An empty section or a null base maps nothing. */
void acc2cuda_map(acc2cuda_region *region, int action, const char *name, const volatile void *base,
                  ptrdiff_t first, ptrdiff_t count, size_t size);
/* A further [first:count] for the last clause, whose elements so far are arrays, or are pointers to rows. */
void acc2cuda_map_inner(acc2cuda_region *region, ptrdiff_t first, ptrdiff_t count, size_t size);
void acc2cuda_map_rows(acc2cuda_region *region, ptrdiff_t first, ptrdiff_t count, size_t size);
/* The last clause's base was read from this pointer: attach and detach it, if it is present itself. */
void acc2cuda_map_pointer(acc2cuda_region *region, const volatile void *pointer_address);
/* The last clause attaches a pointer that is only compared with this one, and it keeps its distance from
 * that. */
void acc2cuda_map_beside(acc2cuda_region *region, const volatile void *pointer_address);
/* The last clause names the flexible array member of this struct, and must lie right after it. */
void acc2cuda_map_within(acc2cuda_region *region, const volatile void *object);

/* A value from which the bounds of `pointer` are inferred. It is the device's where it is present and the
 * pointer's target is not, so that the bounds matter. */
void acc2cuda_load_bound(acc2cuda_region *region, const volatile void *pointer, void *value,
                         const volatile void *host, size_t size);
/* Withdraws the last clause, and returns 1, if its bounds came from the host's copy of present values and
 * reach outside the present data. It is then to be described again, and gets the device's values. */
int acc2cuda_needs_current_bounds(acc2cuda_region *region);

/* Does the waits, and the actions due on entry. Returns whether the device is in use for this region. */
int acc2cuda_enter(acc2cuda_region *region);
/* Does the actions due on exit and, unless the region is async or waits are deferred, waits for it. */
void acc2cuda_end(acc2cuda_region *region);

/* ---- Between enter and end. */

/* Says how the next launch, or host_data, uses a pointer to elements of `size` bytes, so that it is known
 * which data is meant. This may move present data, so all such calls come before the launch's first device
 * address. The flags are ACC2CUDA_FORWARD, ACC2CUDA_BACKWARD, ACC2CUDA_TURNS, ACC2CUDA_UNSEEN and
 * ACC2CUDA_IF_PRESENT. */
void acc2cuda_follow(acc2cuda_region *region, int flags, const char *name, const volatile void *host,
                     size_t size);
/* The same, where it touches nothing outside host[first:count]. A negative count is not known, and its
 * subscripts are then counted from `first`. */
void acc2cuda_follow_section(acc2cuda_region *region, int flags, const char *name, const volatile void *host,
                             ptrdiff_t first, ptrdiff_t count, size_t size);
/* The next launch uses the flexible array member at `offset` in this struct. It may move data too. */
void acc2cuda_require_member(acc2cuda_region *region, const char *name, const volatile void *object,
                             size_t offset);

/* The device's counterpart of a pointer's value. In order: as acc2cuda_follow decided for that name; by an
 * open clause with that base, and first one on that name; by the present data that it points into; by present
 * data that was mapped from that base (p[3:n]); by present data that it points just past. Null, device memory
 * and a base under no_create or with an empty section stay as they are, and so does everything when the
 * device is not in use. Anything else is a fault. */
void *acc2cuda_device_pointer(acc2cuda_region *region, const char *name, const volatile void *host);
/* The same, but a pointer that leads to nothing present stays as it is. */
void *acc2cuda_device_pointer_if_present(acc2cuda_region *region, const volatile void *host);
/* For a pointer that is only compared with another, or subtracted: it keeps its distance from that one. */
void *acc2cuda_device_pointer_beside(acc2cuda_region *region, const volatile void *host,
                                     const char *other_name, const volatile void *other);
/* The host's counterpart of a pointer that a kernel has changed from `earlier`, where it has one. */
void *acc2cuda_host_pointer(acc2cuda_region *region, const volatile void *address,
                            const volatile void *earlier);

/* A scalar's value for the region is the device's if it is present, else the host's. `host` may also
 * be device memory. */
void acc2cuda_load_scalar(acc2cuda_region *region, void *value, const volatile void *host, size_t size);
void acc2cuda_store_scalar(acc2cuda_region *region, volatile void *host, const void *value, size_t size);
/* Device memory with that value, for kernels to update. If the scalar is not present, this is a temporary,
 * which acc2cuda_finish copies back. */
void *acc2cuda_scalar(acc2cuda_region *region, volatile void *host, size_t size);
/* The same for a kernel that reads and writes it just once, without atomics: the temporary is pinned. */
void *acc2cuda_result(acc2cuda_region *region, volatile void *host, size_t size);
/* Ends a launcher: if there are temporaries, waits and copies them back; and gives back the scratch memory.
 */
void acc2cuda_finish(acc2cuda_region *region);

/* Pooled device memory for the launches before the next acc2cuda_finish or acc2cuda_end. */
void *acc2cuda_scratch(acc2cuda_region *region, size_t bytes);
void *acc2cuda_scratch_if_available(acc2cuda_region *region, size_t bytes);
/* The same, until acc2cuda_end. */
void *acc2cuda_region_memory(acc2cuda_region *region, size_t bytes);
/* A device copy of host memory as it is now, until acc2cuda_end (firstprivate). */
void *acc2cuda_snapshot(acc2cuda_region *region, const volatile void *host, size_t bytes);
/* Memory of the region's queue for combining blocks' results, at no cost per launch. Its first
 * ACC2CUDA_WORKSPACE_HEADER bytes are zero, and a kernel must leave them so. */
enum { ACC2CUDA_WORKSPACE_HEADER = 256 };
void *acc2cuda_workspace(acc2cuda_region *region, size_t bytes);
/* Two words of pinned memory, in which kernels tell later launchers what they found, without a wait. A word
 * is set when it equals `key`, which stands for the region's directive and `subject`. Other keys may share
 * the words, and they change at any time: no result may depend on them. */
typedef struct {
    volatile unsigned long long *words;
    unsigned long long key;
} acc2cuda_hints;
acc2cuda_hints acc2cuda_hints_for(acc2cuda_region *region, unsigned long long subject);
/* The bytes of the same present data or device allocation before and from this device address; 0 if unknown.
 */
void acc2cuda_device_extent(acc2cuda_region *region, const volatile void *device, size_t *before,
                            size_t *from);

/* A device pointer table whose distinct rows lie at even distances: table[i][j][k] is
 * ((T *)origin)[(i * extent[0] + j) * extent[1] + k] wherever it was mapped. */
typedef struct {
    void *origin;
    long extent[3];
} acc2cuda_table_view;
/* `rank` counts the subscripts: 2 to 4. Returns 0 if the table is not like that. Costs a look-up. */
int acc2cuda_view_table(acc2cuda_region *region, const volatile void *device_table, int rank, size_t size,
                        acc2cuda_table_view *view);
/* The next kernel may store pointers, so no table that is mapped now can be trusted to be regular. */
void acc2cuda_distrust_tables(acc2cuda_region *region);
/* The same, if the next kernel stores bytes through this device address and it leads to a table's pointers.
 */
void acc2cuda_distrust_table_at(acc2cuda_region *region, const volatile void *device);
/* The next kernel may leave the addresses that it is given in device memory. */
void acc2cuda_keep_addresses(acc2cuda_region *region);
/* Kernels take the bytes at `host` as a value. If they are present, it is a fault for the pointer, a host or
 * a device address, to lead into them. */
void acc2cuda_require_apart(acc2cuda_region *region, const char *pointer_name, const volatile void *pointer,
                            const char *value_name, const volatile void *host, size_t size);
/* The same for a scalar, and every pointer in a present table or struct. */
void acc2cuda_require_unattached(acc2cuda_region *region, const char *name, const volatile void *host,
                                 size_t size);
/* The host keeps the pointer at `host` for the kernels. It is a fault for `other` to point to it or, if
 * `other_name` is empty, for a pointer in a present table or struct to. */
void acc2cuda_require_one_name(acc2cuda_region *region, const char *name, const volatile void *host,
                               const char *other_name, const volatile void *other);

typedef struct {
    int multiprocessors;
    int compute_capability; /* 90 for sm_90 */
    size_t shared_bytes_per_block, cache_bytes;
    double memory_rate; /* the peak, in bytes a second */
    int threads_per_multiprocessor;
    int double_slow_down; /* how many times as long arithmetic takes in double as in float */
} acc2cuda_device_facts;
const acc2cuda_device_facts *acc2cuda_facts(acc2cuda_region *region);

/* ---- Launches; acc2cuda/runtime.cuh has the typed forms. */

typedef struct {
    const void *function;
    unsigned grid[3], block[3];
    size_t shared_bytes;
    /* For CUDA, an array with the address of each argument. For the emulator, a closure for `run`. */
    void *arguments;
    size_t closure_bytes;
    void (*run)(const void *closure);
    /* For CUDA, the size of each argument, and then 0. Without them the launch is never part of a graph. */
    const size_t *argument_bytes;
    /* It waits for the kernel before it by itself, and so may start before that has ended. */
    int awaits;
} acc2cuda_kernel;
void acc2cuda_launch(acc2cuda_region *region, const acc2cuda_kernel *kernel);
int acc2cuda_resident_blocks(acc2cuda_region *region, const void *function, int threads, size_t shared_bytes);

/* ---- Directives that are not regions. */

/* File-scope `declare`. `twin` names a __device__ variable, which becomes the device copy of `host` on each
 * device. Under `link` it is a pointer to that copy, set while the data is present. Starts no device. */
enum acc2cuda_declaration {
    ACC2CUDA_DECLARE_CREATE,
    ACC2CUDA_DECLARE_COPYIN,
    ACC2CUDA_DECLARE_DEVICE_RESIDENT,
    ACC2CUDA_DECLARE_LINK,
    ACC2CUDA_DECLARE_DEVICEPTR,
    /* A writable __device__ variable that stands for no host data; `host` is unused. */
    ACC2CUDA_DECLARE_DEVICE_ONLY,
    /* What a routine reads without `declare`. Before each launch `twin` is pointed at its present copy, or
     * else at one with the host's value; for a pointer, at the present data that it leads to. */
    ACC2CUDA_DECLARE_READ,
    ACC2CUDA_DECLARE_READ_POINTER,
};
void acc2cuda_declare(enum acc2cuda_declaration kind, const char *name, const volatile void *host,
                      const volatile void *twin, size_t bytes, const char *file, int line);

/* `init`, `shutdown` and `set`: one call for each name in device_type, or one with a null `type`. */
enum { ACC2CUDA_NO_DEVICE_NUM = -0x7fffffff };
void acc2cuda_init(const char *file, int line, const char *type, int device_number);
void acc2cuda_shutdown(const char *file, int line, const char *type, int device_number);
void acc2cuda_set_device(const char *file, int line, const char *type, int device_number);
void acc2cuda_set_default_async(const char *file, int line, int queue);

/* ---- Work that is put off. */

/* Between these, which nest, this thread's synchronous regions are not waited for. Whatever could tell (a
 * transfer to the host, other queues, any acc_ call) still waits first, and so does the outermost end. */
void acc2cuda_defer_begin(void);
void acc2cuda_defer_end(void);
/* Finishes what was put off, and puts nothing off until the result is passed to acc2cuda_defer_resume. */
int acc2cuda_defer_suspend(void);
void acc2cuda_defer_resume(int depth);

/* Between these, which nest, data that a clause with ACC2CUDA_KEEP would free stays on the device for later
 * ones, and is copied back at the outermost end. Meanwhile the host must announce what it touches of such
 * data. */
void acc2cuda_keep_begin(void);
void acc2cuda_keep_end(void);
/* Puts back all that is kept, and keeps nothing until the result is passed to acc2cuda_keep_resume. */
int acc2cuda_keep_suspend(void);
void acc2cuda_keep_resume(int depth);
/* The host is about to read, or write, these bytes. It need not say so while acc2cuda_keeps_data is 0. */
void acc2cuda_keep_touch(const volatile void *host, size_t size, int writes);
extern int acc2cuda_keeps_data;

/* Launches that a schedule holds back, to merge them with later ones. A thread holds one batch at most. The
 * runtime calls `release` exactly once, before anything else uses the device on this thread, when the region
 * ends unless waits are deferred, and at the latest in acc2cuda_defer_end. It gets a region, on the same
 * queue and with the same line, in which it can launch and take scratch memory. Looking up present data, and
 * entering or ending a region that moves and frees nothing, do not release it. */
typedef void acc2cuda_release(acc2cuda_region *region, void *batch);
void acc2cuda_hold(acc2cuda_region *region, acc2cuda_release *release, void *batch);
/* Takes back the held batch, if it has this `release` and the region's queue; else returns NULL. */
void *acc2cuda_reclaim(acc2cuda_region *region, acc2cuda_release *release);

#ifdef __cplusplus
}
#endif

#endif
