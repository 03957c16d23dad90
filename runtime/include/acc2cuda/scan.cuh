// Runs a loop whose iterations need the running values of those before them, in one pass over memory.
//
// A block takes a tile of iterations, and a thread one in each of ROUNDS rounds, next to its neighbours'.
// First a slice of the body tells what each iteration adds. The blocks then exchange their totals on a
// board, and the body runs with the values that the serial loop would have had.
//
// Tiles form groups. A tile starts from its group's start and the totals of the earlier tiles in the group,
// and the group's last tile posts the start of the next. So the order of combination is fixed. Tiles are
// handed out by ticket and wait only for earlier ones, which are therefore running or finished.
#ifndef ACC2CUDA_SCAN_CUH
#define ACC2CUDA_SCAN_CUH

#include <acc2cuda/reduce.cuh>

namespace acc2cuda
{

constexpr int SCAN_THREADS = ACC2CUDA_BLOCK_THREADS, SCAN_WARPS = SCAN_THREADS / 32;

// ---- The board: the next ticket, then for each variable and tile its total and its group's start

// Four bytes of a value and, above them, the mark that they are there. Being one word, it needs no fence.
using Post = unsigned long long;
constexpr int POSTS_BEFORE_VALUES = 16; // keeps the tickets' cache line to itself

template <class T>
constexpr int POSTS_FOR = (sizeof(T) + 3) / 4;

template <class T>
__device__ inline void post(Post *place, T value)
{
    move_words(value, [&](unsigned word) {
        atomicExch(place++, Post(1) << 32 | word);
        return word;
    });
}

template <class T>
__device__ inline T await_post(const volatile Post *place)
{
    return move_words(T(), [&](unsigned) {
        Post seen;
        while (!(seen = *place))
            __nanosleep(100);
        place++;
        return (unsigned)seen;
    });
}

template <class Word>
static __global__ void clear_board(Word *board, size_t words)
{
    size_t at = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (at < words)
        board[at] = 0;
}

template <int ROUNDS>
inline unsigned scan_tiles(long count)
{
    return (unsigned)((count + SCAN_THREADS * ROUNDS - 1) / (SCAN_THREADS * ROUNDS));
}

// For running values of these types. A kernel clears it, so that a graph can repeat both launches.
template <class... T>
inline Post *scan_board(acc2cuda_region *region, unsigned tiles)
{
    if (tiles <= 1)
        return nullptr;
    size_t words = POSTS_BEFORE_VALUES + 2 * (size_t)tiles * (POSTS_FOR<T> + ...);
    Post *board = (Post *)acc2cuda_scratch(region, words * sizeof(Post));
    launch(region, clear_board<Post>, (unsigned)((words - 1) / SCAN_THREADS + 1), SCAN_THREADS, 0, board,
           words);
    return board;
}

// ---- What a warp's iterations add. Each kind notes them, totals them, and tells what precedes each.

// The combination of this lane's value with those of the lanes before it.
template <class Op, class T>
__device__ inline T scan_warp(T value)
{
#pragma unroll
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        T earlier =
            move_words(value, [&](unsigned word) { return __shfl_up_sync(ALL_LANES, word, distance); });
        if (threadIdx.x % 32 >= distance)
            value = Op::combine(earlier, value);
    }
    return value;
}

// Any values. They pass through shared memory, where each lane takes ROUNDS neighbours; an odd number of
// them keeps the lanes in different banks.
template <class Op, class T, int ROUNDS, int POSITION>
struct Shares {
    __device__ static T *of_warp()
    {
        __shared__ T cells[SCAN_WARPS][32 * ROUNDS];
        return cells[threadIdx.x / 32];
    }

    __device__ void note(int round, T share) { of_warp()[32 * round + threadIdx.x % 32] = share; }

    __device__ T total()
    {
        int lane = threadIdx.x % 32;
        T *own = of_warp() + lane * ROUNDS;
        __syncwarp();
        T sum = own[0];
#pragma unroll
        for (int k = 1; k < ROUNDS; k++)
            sum = Op::combine(sum, own[k]);
        T inclusive = scan_warp<Op>(sum);
        sum = shuffle(ALL_LANES, inclusive, (lane + 31) % 32);
        sum = lane ? sum : Op::template identity<T>();
#pragma unroll
        for (int k = 0; k < ROUNDS; k++) {
            T share = own[k];
            own[k] = sum;
            sum = Op::combine(sum, share);
        }
        return shuffle(ALL_LANES, inclusive, 31);
    }

    __device__ T before(int round, T &start) const
    {
        return Op::combine(start, of_warp()[32 * round + threadIdx.x % 32]);
    }
};

// Ones and zeros to be summed, a bit for each round.
template <class T>
struct Ones {
    unsigned bits = 0;

    __device__ void note(int round, T share) { bits |= (unsigned)share << round; }

    __device__ T total() const { return (T)shuffle(ALL_LANES, reduce_warp<Sum>((int)__popc(bits)), 0); }

    // Called for each round in turn, by all lanes.
    __device__ T before(int round, T &start) const
    {
        unsigned lanes = __ballot_sync(ALL_LANES, bits >> round & 1);
        T value = Sum::combine(start, (T)__popc(lanes & ((1U << threadIdx.x % 32) - 1)));
        start = Sum::combine(start, (T)__popc(lanes));
        return value;
    }
};

// ---- One running variable

template <class Op, class T, int POSITION, class Notes>
struct Running {
    T &variable;
    const T *initial; // read once, by the first tile
    Notes notes;
    T start;     // of this warp's iterations
    T of_tile;   // what they all add
    Post *posts; // the tiles' totals, then the groups' starts

    // The totals of the warps' iterations; then of the posts that they have read.
    __device__ static T *of_warps(int which)
    {
        __shared__ T cells[2][SCAN_WARPS];
        return cells[which];
    }

    __device__ Post *total_of(unsigned tile) const { return posts + (size_t)tile * POSTS_FOR<T>; }
    __device__ Post *start_of(unsigned group) const { return total_of(gridDim.x + group); }

    __device__ void reset() { variable = Op::template identity<T>(); }
    __device__ void note(int round) { notes.note(round, variable); }
    __device__ void resume(int round) { variable = notes.before(round, start); }

    __device__ void total_warps()
    {
        T total = notes.total();
        if (threadIdx.x % 32 == 0)
            of_warps(0)[threadIdx.x / 32] = total;
    }

    // Steps `board` on to the next variable's part.
    __device__ void post_total(Post *&board, unsigned tile)
    {
        start = of_tile = Op::template identity<T>();
#pragma unroll
        for (unsigned warp = 0; warp < SCAN_WARPS; warp++) {
            start = warp == threadIdx.x / 32 ? of_tile : start;
            of_tile = Op::combine(of_tile, of_warps(0)[warp]);
        }
        posts = board;
        if (gridDim.x == 1)
            return;
        board += 2 * (size_t)gridDim.x * POSTS_FOR<T>;
        if (threadIdx.x == 0)
            post(total_of(tile), of_tile);
    }

    __device__ void read_posts(unsigned tile)
    {
        unsigned earlier = tile % SCAN_THREADS;
        T value = Op::template identity<T>();
        if (threadIdx.x == 0 && tile == 0) {
            value = *initial;
            __threadfence(); // the last tile overwrites it
            if (gridDim.x > 1)
                post(start_of(0), value);
        } else if (threadIdx.x <= earlier) {
            value = await_post<T>(threadIdx.x ? total_of(tile - earlier + threadIdx.x - 1)
                                              : start_of(tile / SCAN_THREADS));
        }
        value = scan_warp<Op>(value);
        if (threadIdx.x % 32 == 31)
            of_warps(1)[threadIdx.x / 32] = value;
    }

    __device__ void find_start(unsigned tile)
    {
        T before = of_warps(1)[0];
#pragma unroll
        for (int warp = 1; warp < SCAN_WARPS; warp++)
            before = Op::combine(before, of_warps(1)[warp]);
        if (threadIdx.x == 0 && (tile + 1) % SCAN_THREADS == 0)
            post(start_of((tile + 1) / SCAN_THREADS), Op::combine(before, of_tile));
        start = Op::combine(before, start);
    }
};

// POSITION differs between the variables of one loop, which gives each its own shared memory.
template <class Op, int ROUNDS, int POSITION, class T>
__device__ inline auto running(T &variable, const T *initial)
{
    return Running<Op, T, POSITION, Shares<Op, T, ROUNDS, POSITION>>{variable, initial, {}, {}, {}, {}};
}

// For an integer to which an iteration adds one or nothing.
template <int POSITION, class T>
__device__ inline auto counting(T &variable, const T *initial)
{
    return Running<Sum, T, POSITION, Ones<T>>{variable, initial, {}, {}, {}, {}};
}

// ---- The loop

// Where an iteration keeps what it has loaded in the slice, if other iterations may overwrite that.
template <class T, int ROUNDS, int POSITION, class Count>
__device__ inline T *held(Count number)
{
    struct alignas(T) Bytes {
        char bytes[sizeof(T)];
    };
    __shared__ Bytes cells[SCAN_THREADS * ROUNDS];
    return (T *)&cells[number % (SCAN_THREADS * ROUNDS)];
}

// IN_PLACE: what this tile has loaded so far comes before what it and later tiles store from now on.
template <bool IN_PLACE, class... Variables>
__device__ __forceinline__ void exchange_totals(Post *board, unsigned tile, Variables &...variables)
{
    if (IN_PLACE)
        __threadfence();
    (variables.total_warps(), ...);
    __syncthreads();
    Post *values = board ? board + POSTS_BEFORE_VALUES : nullptr;
    (variables.post_total(values, tile), ...);
    __syncwarp(); // no lane's waiting may hold up the posts
    (variables.read_posts(tile), ...);
    if (IN_PLACE)
        __threadfence();
    __syncthreads();
    (variables.find_start(tile), ...);
}

// `slice` and `body` take an iteration's number. `finish` follows the last iteration, in its thread. The
// grid is scan_tiles<ROUNDS>(count) blocks of SCAN_THREADS, all of whose threads call this.
template <int ROUNDS, bool IN_PLACE = false, class Count, class Slice, class Body, class Finish,
          class... Variables>
__device__ __forceinline__ void scan(Count count, Post *board, Slice slice, Body body, Finish finish,
                                     Variables... variables)
{
    static_assert(ROUNDS <= 32, "Ones has a bit for each round");
    __shared__ unsigned ticket;
    if (threadIdx.x == 0)
        ticket = board ? (unsigned)atomicAdd(board, Post(1)) : 0;
    __syncthreads();
    unsigned tile = ticket;
    Count of_tile = (Count)tile * (SCAN_THREADS * ROUNDS);
    int in_tile = threadIdx.x / 32 * (32 * ROUNDS) + threadIdx.x % 32;

    if (tile + 1 < gridDim.x) {
        Count first = of_tile + in_tile;
#pragma unroll
        for (int round = 0; round < ROUNDS; round++) {
            (variables.reset(), ...);
            slice(first + 32 * round);
            (variables.note(round), ...);
        }
        exchange_totals<IN_PLACE>(board, tile, variables...);
#pragma unroll
        for (int round = 0; round < ROUNDS; round++) {
            (variables.resume(round), ...);
            body(first + 32 * round);
        }
        return;
    }

    int last = (int)(count - 1 - of_tile);
#pragma unroll 4
    for (int round = 0; round < ROUNDS; round++) {
        (variables.reset(), ...);
        if (in_tile + 32 * round <= last)
            slice(of_tile + (in_tile + 32 * round));
        (variables.note(round), ...);
    }
    exchange_totals<IN_PLACE>(board, tile, variables...);
#pragma unroll 1
    for (int round = 0; round < ROUNDS; round++) {
        (variables.resume(round), ...);
        if (in_tile + 32 * round <= last)
            body(of_tile + (in_tile + 32 * round));
        if (in_tile + 32 * round == last)
            finish();
    }
}

} // namespace acc2cuda

#endif
