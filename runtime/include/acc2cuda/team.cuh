// The general mapping. A team is the threads that run one gang or one worker: a whole block, or an aligned
// group of up to 32 lanes. Every thread of a team calls its barriers, broadcasts and reductions together.
#ifndef ACC2CUDA_TEAM_CUH
#define ACC2CUDA_TEAM_CUH

#include <acc2cuda/reduce.cuh>

namespace acc2cuda
{

namespace detail
{

__host__ __device__ inline size_t aligned_share(size_t bytes)
{
    return (bytes + 15) / 16 * 16;
}

// Combines into the bytes of an aligned word that hold *total.
template <class Op, class Word, class T>
__device__ inline void combine_in_word(T *total, T value)
{
#ifdef ACC2CUDA_EMULATE
    // The word may reach past the array, which AddressSanitizer would report. No thread can interrupt this.
    if (sizeof(T) < sizeof(Word)) {
        acc2cuda_emulator_atomic(total, sizeof(T));
        *total = Op::apply(*total, value);
        return;
    }
#endif
    size_t offset = (size_t)total % sizeof(Word);
    Word *word = (Word *)((char *)total - offset);
    Word seen = *(volatile Word *)word, expected;
    do {
        Word wanted = expected = seen;
        T current;
        memcpy((void *)&current, (char *)&wanted + offset, sizeof(T));
        current = Op::apply(current, value);
        memcpy((char *)&wanted + offset, (const void *)&current, sizeof(T));
        if (wanted == expected)
            return;
        seen = atomicCAS(word, expected, wanted);
    } while (seen != expected);
}

// A template, so that only the programs that need the lock have it.
template <class T>
static __device__ int wide_value_lock;

template <class T>
__device__ inline bool have_same_bytes(const T &a, const T &b)
{
    bool are_same = true;
    for (size_t byte = 0; byte < sizeof(T); byte++)
        are_same &= ((const char *)&a)[byte] == ((const char *)&b)[byte];
    return are_same;
}

// A place that no iteration has updated need not exist. And and Or change a 2 even with their identity.
template <class Op, class T>
__device__ inline bool changes_nothing(T total)
{
    return have_same_bytes(total, Op::template identity<T>()) &&
           have_same_bytes(Op::apply(T(2), total), T(2));
}

template <class Op, class T>
__device__ inline void combine_atomically(T *total, T value)
{
    if constexpr (sizeof(T) <= 4 && alignof(T) == sizeof(T)) {
        combine_in_word<Op, unsigned>(total, value);
    } else if constexpr (sizeof(T) == 8 && alignof(T) == 8) {
        combine_in_word<Op, unsigned long long>(total, value);
    } else {
#ifdef ACC2CUDA_EMULATE
        // No thread can interrupt this, and the lock would lie in the host's memory.
        acc2cuda_emulator_atomic(total, sizeof(T));
        *total = Op::apply(*total, value);
#else
        while (atomicCAS(&wide_value_lock<T>, 0, 1) != 0) {
        }
        __threadfence();
        T current;
        for (size_t byte = 0; byte < sizeof(T); byte++)
            ((char *)&current)[byte] = ((volatile char *)total)[byte];
        *total = Op::apply(current, value);
        __threadfence();
        atomicExch(&wide_value_lock<T>, 0);
#endif
    }
}

} // namespace detail

struct Team {
    unsigned rank, size;
    long gang_number, gang_count;
    bool has_spare_gangs = false; // the program has not said how many it wants

    // For a one-dimensional launch by a TeamGrid with these lanes.
    __device__ static Team of_kernel(unsigned lanes)
    {
        if (lanes > 32)
            return {threadIdx.x, lanes, blockIdx.x, gridDim.x};
        unsigned shift = __ffs((int)lanes) - 1, per_block = blockDim.x >> shift;
        return {threadIdx.x & (lanes - 1), lanes, (long)blockIdx.x * per_block + (threadIdx.x >> shift),
                (long)gridDim.x * per_block};
    }
    // One thread that is all the gangs there are.
    __device__ static Team solo() { return {0, 1, 0, 1}; }
    // The leader by itself, as the same gang.
    __device__ Team alone() const { return {0, 1, gang_number, gang_count}; }
    __device__ Team warp() const { return is_block() ? Team{rank % 32, 32, gang_number, gang_count} : *this; }
    __device__ Team with_spare_gangs() const { return {rank, size, gang_number, gang_count, true}; }
    // For a routine that is best run by one gang: whether this one is to leave. The first is then the only
    // one.
    __device__ bool is_dismissed()
    {
        if (has_spare_gangs)
            gang_count = 1;
        return has_spare_gangs && gang_number > 0;
    }

    // The same team among the `extent` gangs of one dimension. The dimensions before it have `below`
    // together.
    __device__ Team along(long below, long extent) const
    {
        return below < 1 || extent < 1 ? *this : Team{rank, size, gang_number / below % extent, extent};
    }

    // The iteration that is this gang's `turn`th, when chunks of them are dealt round the gangs.
    __device__ long dealt(long turn, long chunk) const
    {
        const long longest = 1L << 40; // no loop is longer, and a product with more could overflow
        chunk = chunk < longest ? chunk : longest;
        return chunk > 1 ? (turn / chunk * gang_count + gang_number) * chunk + turn % chunk
                         : turn * gang_count + gang_number;
    }

    // A loop's first iteration and stride, at each level.
    __device__ long gang() const { return gang_number; }
    __device__ long gangs() const { return gang_count; }
    __device__ long worker() const { return rank / 32; }
    __device__ long workers() const { return (size + 31) / 32; }
    __device__ long lane() const { return rank; }
    __device__ long lanes() const { return size; }
    __device__ long grid_thread() const { return gang_number * size + rank; }
    __device__ long grid_threads() const { return gang_count * size; }

    __device__ bool leads() const { return rank == 0; }
    __device__ bool is_block() const { return size > 32; }
    __device__ unsigned mask() const { return ALL_LANES >> (32 - size) << (threadIdx.x % 32 - rank); }

    __device__ void sync() const
    {
        if (is_block())
            __syncthreads();
        else if (size > 1)
            __syncwarp(mask());
    }

    // Gives every thread the leader's value.
    template <class T>
    __device__ void share(T &variable) const
    {
        struct Words {
            unsigned words[(sizeof(T) + 3) / 4];
        } value = {};
        if (size == 1)
            return;
        if (leads())
            memcpy(&value, (const void *)&variable, sizeof(T));
        if (is_block()) {
            __shared__ Words of_leader;
            if (leads())
                of_leader = value;
            __syncthreads();
            value = of_leader;
            __syncthreads();
        } else {
            value = shuffle(mask(), value, 0, (int)size);
        }
        memcpy((void *)&variable, &value, sizeof(T));
    }

    // The total of the threads' parts, in every thread.
    template <class Op, class T>
    __device__ T reduce(T part) const
    {
        T total = total_in_leader<Op>(part);
        share(total);
        return total;
    }

    // Combines the threads' parts with totals that the team shares.
    template <class Op, class T>
    __device__ void reduce_into(volatile T *totals, const T *parts, long count) const
    {
        for (long k = 0; k < count; k++) {
            T total = total_in_leader<Op>(parts[k]);
            if (leads() && !detail::changes_nothing<Op>(total))
                ((T *)totals)[k] = Op::apply(((T *)totals)[k], total);
        }
        sync();
    }

    // The same, for totals that all gangs share.
    template <class Op, class T>
    __device__ void reduce_across_gangs(volatile T *totals, const T *parts, long count) const
    {
        if (gang_count == 1)
            return reduce_into<Op>(totals, parts, count);
        for (long k = 0; k < count; k++) {
            T total = total_in_leader<Op>(parts[k]);
            if (leads() && !detail::changes_nothing<Op>(total))
                detail::combine_atomically<typename InAnyOrder<Op>::Type>((T *)totals + k, total);
        }
        sync();
    }

    // This team's part of memory from TeamGrid::scratch.
    __device__ void *share_of(void *scratch, size_t bytes) const
    {
        return (char *)scratch +
               ((size_t)blockIdx.x * blockDim.x + threadIdx.x) / size * detail::aligned_share(bytes);
    }

    template <class Op, class T>
    __device__ T total_in_leader(T part) const
    {
        if (is_block())
            return reduce_block<Op>(part);
        return size > 1 ? reduce_warp<Op>(part, mask(), (int)size) : part;
    }
};

template <class Op, class T>
__device__ inline void fill_identity(T *parts, long count)
{
    for (long k = 0; k < count; k++)
        parts[k] = Op::template identity<T>();
}

// Memory that a team shares until the end of a scope, when no launcher could provide it.
struct HeapBuffer {
    Team team;
    void *address = nullptr;

    __device__ HeapBuffer(Team owner, size_t bytes, const char *name) : team(owner)
    {
        if (team.leads() && !(address = heap_allocate(bytes ? bytes : 1))) {
            printf("acc2cuda: error: the device's heap has no room for the %lu bytes of '%s'\n",
                   (unsigned long)bytes, name);
            __trap();
        }
        team.share(address);
    }
    HeapBuffer(const HeapBuffer &) = delete;
    __device__ ~HeapBuffer()
    {
        team.sync();
        if (team.leads())
            heap_free(address);
    }
};

enum Owner { PER_GANG, PER_WORKER, PER_THREAD };

// The shape of a launch of teams, on the host. Loops stride over the grid, so any number of blocks is right.
struct TeamGrid {
    acc2cuda_region *region;
    unsigned lanes, threads, blocks;
    bool is_fixed = false;
    size_t bytes_per_block = 0;

    TeamGrid(acc2cuda_region *region, int lanes)
        : region(region), lanes(lanes), threads(lanes > 32 ? lanes : (int)ACC2CUDA_BLOCK_THREADS),
          blocks(8 * acc2cuda_facts(region)->multiprocessors)
    {
    }

    void exactly(long gangs)
    {
        threads = lanes;
        blocks = gangs < 1 ? 1 : gangs > 0x7fffffff ? 0x7fffffff : (unsigned)gangs;
        is_fixed = true;
    }
    void threads_for(long iterations) { cover(iterations, threads); }
    void gangs_for(long iterations) { cover(iterations, threads / lanes); }

    // Takes fewer blocks if their scratch memory would be too much.
    void make_room(Owner owner, size_t bytes)
    {
        constexpr size_t BUDGET = 256 << 20;
        size_t most_resident = 16 * (size_t)acc2cuda_facts(region)->multiprocessors;
        bytes_per_block += owners_per_block(owner) * detail::aligned_share(bytes);
        size_t affordable = BUDGET / (bytes_per_block + 1) + 1,
               most = affordable < most_resident ? affordable : most_resident;
        if (!is_fixed && blocks > most)
            blocks = (unsigned)most;
    }
    void *scratch(Owner owner, size_t bytes) const
    {
        return acc2cuda_scratch(region,
                                (size_t)blocks * owners_per_block(owner) * detail::aligned_share(bytes) + 16);
    }

  private:
    void cover(long iterations, unsigned per_block)
    {
        long wanted = (iterations + per_block - 1) / per_block, most = 64L * blocks;
        blocks = (unsigned)(wanted < 1 ? 1 : wanted < most ? wanted : most);
    }
    unsigned owners_per_block(Owner owner) const
    {
        return owner == PER_THREAD ? threads : threads / (owner == PER_WORKER && lanes > 32 ? 32 : lanes);
    }
};

// The host's counterpart of a pointer that a kernel has set, where it has one.
template <class T>
inline T *host_address(T *device)
{
    void *host = device ? acc_hostptr((void *)device) : nullptr;
    return host ? (T *)host : device;
}

} // namespace acc2cuda

#endif
