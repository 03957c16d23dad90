/* Local arrays that no launcher could provide, on a heap of their own. It may hold far less than all the
 * device's threads ask for at once, so a thread that finds no room waits for others to finish.
 *
 * They cannot all be waiting for each other: a thread that holds n arrays takes its next from the first
 * (n + 1) / (n + 2) of the heap, which keeps a part for those that are further on. */
#ifndef ACC2CUDA_WORK_ARRAY_CUH
#define ACC2CUDA_WORK_ARRAY_CUH

#include "services.cuh"
#include "team.cuh"

namespace acc2cuda
{
namespace detail
{
constexpr unsigned long long ONE_ARRAY = 1ULL << ACC2CUDA_PAGE_COUNT_SHIFT;
constexpr size_t PAGE_BYTES = ACC2CUDA_PAGE_BYTES;

__device__ inline size_t room_for_array(size_t bytes)
{
#ifdef ACC2CUDA_EMULATE
    bytes += 16; /* where AddressSanitizer sees an overrun */
#endif
    return aligned_share(bytes ? bytes : 1);
}

__device__ inline void leave_pages(size_t first, size_t count)
{
    for (unsigned long long *word = services->given.page_words + first; count--; word++) {
        unsigned long long left = atomicAdd(word, -ONE_ARRAY) - ONE_ARRAY;
        if (left < ONE_ARRAY)
            atomicCAS(word, left, 0ULL);
    }
}

/* A part of the page, or if that is too small, all of it and of those that follow. Null if they are in use.
 */
__device__ inline char *try_pages(size_t first, size_t count, size_t room)
{
    unsigned long long *words = services->given.page_words + first;
    size_t part = count == 1 ? room : PAGE_BYTES;
    size_t offset = 0;
    for (size_t page = 0; page < count; page++) {
        bool enters = fresh(words[page]) % ONE_ARRAY + part <= PAGE_BYTES;
        if (enters)
            offset = atomicAdd(&words[page], ONE_ARRAY + part) % ONE_ARRAY;
        if (!enters || offset + part > PAGE_BYTES) {
            leave_pages(first, page + enters);
            return nullptr;
        }
    }
    return services->given.work_heap + first * PAGE_BYTES + offset;
}

ACC2CUDA_OUT_OF_LINE void *take_array(size_t bytes, unsigned held, const char *name)
{
    enum { TRIES_AT_ONCE = 16, MOST_IDLE_PAUSES = 20000 };
    constexpr unsigned PRIME = 2147483647; /* a step that visits every place */
    unsigned pages = services->given.pages;
    size_t room = room_for_array(bytes);
    if (bytes > pages * PAGE_BYTES || room > pages * PAGE_BYTES)
        stop(ACC2CUDA_ARRAY_IS_TOO_LARGE, name, bytes);
    unsigned count = (unsigned)((room + PAGE_BYTES - 1) / PAGE_BYTES);
    unsigned allowed = pages - pages / (held + 2);
    unsigned places = (allowed < count ? pages : allowed) / count;
    /* Where every thread would be if all asked for the same. */
    unsigned neighbours = count > 1 ? 1 : room > PAGE_BYTES / 32 ? (unsigned)(PAGE_BYTES / room) : 32;
    unsigned place = (thread_slot() / neighbours + held * (ACC2CUDA_THREAD_SLOTS / 32 + 1)) % places;
    unsigned returned = 0, idle_pauses = 0;
    for (unsigned long long nanoseconds = 1000;;
         nanoseconds += nanoseconds < LONGEST_PAUSE ? nanoseconds : 0) {
        for (int tries = 0; tries < TRIES_AT_ONCE; tries++, place = (place + PRIME) % places)
            if (char *array = try_pages((size_t)place * count, count, room))
                return array;
        unsigned before = returned;
        returned = fresh(services->arrays_returned);
        idle_pauses = returned == before ? idle_pauses + 1 : 0;
        /* A thread that holds nothing is in nobody's way, however long it waits. */
        if (held && idle_pauses > MOST_IDLE_PAUSES + places / TRIES_AT_ONCE)
            stop(ACC2CUDA_WORK_HEAP_IS_FULL, name, bytes);
        pause(nanoseconds);
    }
}

ACC2CUDA_OUT_OF_LINE void give_array(void *array, size_t bytes)
{
    __threadfence(); /* no store may arrive after the next owner's */
    leave_pages((size_t)((char *)array - services->given.work_heap) / PAGE_BYTES,
                (room_for_array(bytes) + PAGE_BYTES - 1) / PAGE_BYTES);
    atomicAdd(&services->arrays_returned, 1U);
}
} // namespace detail

/* Memory that a team shares until the end of a scope. */
struct WorkArray {
    Team team;
    size_t bytes;
    unsigned *arrays_held;
    void *address = nullptr;

    __device__ WorkArray(Team owner, size_t bytes, const char *name)
        : team(owner), bytes(bytes), arrays_held(detail::services->given.arrays_held + detail::thread_slot())
    {
        unsigned held = atomicAdd(arrays_held, 1U);
        if (team.leads()) {
            address = detail::take_array(bytes, held, name);
#ifdef ACC2CUDA_EMULATE
            acc2cuda_emulator_lend(address, bytes, detail::room_for_array(bytes));
#endif
        }
        team.share(address);
    }
    WorkArray(const WorkArray &) = delete;
    __device__ ~WorkArray()
    {
        team.sync();
        if (team.leads())
            detail::give_array(address, bytes);
        atomicSub(arrays_held, 1U);
    }
};
} // namespace acc2cuda

__attribute__((constructor(ACC2CUDA_AFTER_LOADING))) static void acc2cuda_require_work_arrays()
{
    acc2cuda_require(ACC2CUDA_NEEDS_WORK_ARRAYS, &acc2cuda::detail::services, nullptr);
}

#endif
