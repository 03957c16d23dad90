// Rows whose lengths only the device knows, and which may differ widely. Each goes by its real length:
//
//     short    its own few lanes, as in RowsAlong
//     longer   the whole of their warp, one such row after another
//     huge     in pieces of a warp each, whose totals are combined in the pieces' order
//
// Two launches of the same kernel *prepare* the huge rows: a survey writes a ticket for each piece, and then
// the whole device adds the pieces up. They are left out once a survey has found none. A huge row that turns
// up unprepared has its own warp take the same pieces, so the bits do not depend on which way it went.
#ifndef ACC2CUDA_UNEVEN_ROWS_CUH
#define ACC2CUDA_UNEVEN_ROWS_CUH

#include <acc2cuda/rows.cuh>

namespace acc2cuda
{

// For __launch_bounds__: the blocks that a multiprocessor is to hold. Turing's have room for only four.
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ < 800
constexpr int LIGHT_KERNEL_BLOCKS = 4;
#else
constexpr int LIGHT_KERNEL_BLOCKS = 6;
#endif

// A number of 4 or 8 bytes in global memory, which is the first to leave the second-level cache when that is
// full.
template <class T>
__device__ __forceinline__ T load_fleeting(const T &element)
{
#if defined __CUDA_ARCH__ && __CUDA_ARCH__ >= 800
    unsigned long long policy, bits;
    asm("createpolicy.fractional.L2::evict_first.b64 %0, 1.0;" : "=l"(policy));
    unsigned word;
    if constexpr (sizeof(T) == 8)
        asm volatile("ld.global.L2::cache_hint.b64 %0, [%1], %2;" : "=l"(bits) : "l"(&element), "l"(policy));
    else
        asm volatile("ld.global.L2::cache_hint.b32 %0, [%1], %2;" : "=r"(word) : "l"(&element), "l"(policy));
    T value;
    memcpy(&value, sizeof(T) == 8 ? (void *)&bits : (void *)&word, sizeof value);
    return value;
#else
    return element;
#endif
}

// The iterations of a row that one thread takes.
struct RowShare {
    static constexpr unsigned NO_LIMIT = ~0U;
    unsigned first, lane_bits;
    unsigned longest; // of a longer row, it takes none
    unsigned end;     // nor any from this one on
    bool is_whole_warp;
    unsigned *length; // gets the row's, up to NO_LIMIT
    bool is_fleeting = false;

    template <class Count>
    __device__ Count rounds(Count count) const
    {
        *length = (unsigned)least<unsigned long>(count, NO_LIMIT);
        count = end == NO_LIMIT ? count : least<Count>(count, end);
        return *length <= longest && count > first ? ((count - first - 1) >> lane_bits) + 1 : 0;
    }

    template <class Count>
    __device__ Count iteration(Count round) const
    {
        return (round << lane_bits) + first;
    }

    // An element next to that of the iteration before. It need not push out of the caches what the loop
    // gathers. A whole warp uses up what it fetches; a few lanes need it in the first-level cache for a
    // while.
    template <class T>
    __device__ T stream(const T &element) const
    {
        return is_whole_warp ? __ldcs(&element) : is_fleeting ? load_fleeting(element) : element;
    }
};

// A variable that a row's loop reduces. The lanes of a warp call each function together.
template <class Op, class T>
struct RowSum {
    T &part;
    T own;

    __device__ void begin_piece()
    {
        own = part;
        part = Op::template identity<T>();
    }

    // The piece's total goes to `place` if there is one, and otherwise to the lane that leads its row.
    __device__ void end_piece(bool leads, RowsAlong::Part *place)
    {
        T total = shuffle(ALL_LANES, reduce_warp<Op>(part), 0);
        if (place && leads)
            *(T *)place = total;
        part = leads ? Op::combine(own, total) : own;
    }

    __device__ void gather(bool leads, const RowsAlong::Part *totals, unsigned pieces)
    {
        T loaded = part;
#pragma unroll 1
        for (unsigned piece = 0; piece < pieces; piece++) {
            if (piece % 32 == 0 && piece + thread_in_block() % 32 < pieces)
                loaded = *(const T *)&totals[piece + thread_in_block() % 32];
            T total = shuffle(ALL_LANES, loaded, (int)(piece % 32));
            if (leads)
                part = Op::combine(part, total);
        }
    }
};

template <class Op, class T>
__device__ inline RowSum<Op, T> row_sum(T &part)
{
    return {part, part};
}

struct UnevenRows : RowsAlong {
    enum Pass : unsigned { UNPREPARED, SURVEY, PIECES, PREPARED, DONE };
    static constexpr unsigned NO_LIMIT = RowShare::NO_LIMIT;
    // A piece has 2^PIECE_BITS iterations, or more if its row would have too many pieces.
    static constexpr int PIECE_BITS = 10, MOST_PIECES_BITS = 11, SURVEYED_AT_ONCE = 4;
    static constexpr long NO_ROW = -1;
    struct alignas(16) Ticket {
        long row; // NO_ROW if there were too few tickets for all its pieces
        unsigned piece, row_length;
    };

    Pass pass;
    unsigned longest;  // of the rows that stay with their own lanes
    unsigned capacity; // in tickets
    unsigned last_blocks, piece_blocks;
    bool is_fleeting;           // the rows are very short, and far more than the second-level cache holds
    unsigned long long *issued; // zero between launchers
    Ticket *tickets;
    unsigned *first_ticket; // of each huge row
    acc2cuda_hints hints;

    // ---- For the launcher

    static UnevenRows from(acc2cuda_region *region, const RowsAlong &layout, int sums)
    {
        UnevenRows rows = {layout};
        unsigned lanes = layout.threads.x;
        // Even rows stay with their lanes, which take up to nine iterations each.
        rows.longest = lanes < 32
                           ? (unsigned)clamped(layout.length * 3 / 2, lanes > 1 ? 8 * lanes : 16, 16 * lanes)
                           : 64 * lanes;
        rows.last_blocks = layout.blocks.x;
        rows.is_fleeting = lanes <= 2 && (double)layout.rows * (double)layout.length >
                                             (double)acc2cuda_facts(region)->cache_bytes / 2;

        rows.hints =
            acc2cuda_hints_for(region, (unsigned long)layout.length << 6 | __builtin_clzl(layout.rows));
        if (!rows.has_hint(IS_SURVEYED) || rows.has_hint(HAS_HUGE_ROWS))
            rows.make_room(region, sums);
        rows.take_shape();
        return rows;
    }

    long block_count() const { return last_blocks; }
    void keep_blocks(long most)
    {
        last_blocks = (unsigned)least<long>(last_blocks, most);
        take_shape();
    }

    // After a launch: whether another is needed.
    bool next_pass()
    {
        pass = is_preparing() ? Pass(pass + 1) : DONE;
        take_shape();
        return pass != DONE;
    }

    // The blocks of the launch that finishes the rows.
    dim3 last_grid() const { return dim3(last_blocks); }

    // ---- For the kernel

    __host__ __device__ bool is_preparing() const { return pass == SURVEY || pass == PIECES; }
    __device__ bool block_has(long row, long count) const
    {
        return RowsAlong::block_has(row, count) || is_preparing();
    }

    // Leaves in `sums` this thread's parts of its row's totals, unless the launch only prepares. Every thread
    // calls it. add_share(row, share) runs the iterations of that share.
    template <class Add, class... Sums>
    __device__ __forceinline__ void add(long row, long count, Add add_share, Sums... sums) const
    {
        unsigned length = 0;
        // The loop is there twice, since a choice at each load would cost a tenth of its speed. Under one
        // test, the copies share the loads of the row's bounds, which then start sooner.
        if (!is_preparing() && row < count) {
            if (__builtin_expect(!is_fleeting, 1))
                add_share(row, RowShare{lane(), lane_bits, longest, NO_LIMIT, false, &length});
            else
                add_share(row, RowShare{lane(), lane_bits, longest, NO_LIMIT, false, &length, true});
        }
        unsigned leaders = __ballot_sync(ALL_LANES, length > longest && lane() == 0);
        if (pass == UNPREPARED && leaders == 0)
            return;
        if (pass == SURVEY)
            survey(least(count, rows), add_share);
        else
            add_pieces(row, length, leaders, add_share, sums...);
    }

    // The row's total, in the thread that finishes it. Every thread of the block calls it.
    template <class Op, class T>
    __device__ T total(T value) const
    {
        return within_block<Op>(value);
    }

  private:
    enum Hint { IS_SURVEYED, HAS_HUGE_ROWS };

    bool has_hint(Hint hint) const { return hints.words[hint] == hints.key; }
    __device__ void give_hint(Hint hint) const { hints.words[hint] = hints.key; }

    // A row's pieces are at least half full. Rows that get no tickets, as when their mean length was a bad
    // guess, are only slower.
    void make_room(acc2cuda_region *region, int sums)
    {
        double pieces = (double)rows * ((double)length + 1) / (1 << (PIECE_BITS - 1));
        capacity = (unsigned)least<double>(pieces + (1 << 14), 1 << 22);
        size_t bytes = capacity * (sizeof(Ticket) + sums * sizeof(Part)) + rows * sizeof *first_ticket;
        partials = (Part *)acc2cuda_scratch_if_available(region, bytes);
        if (!partials)
            return;
        tickets = (Ticket *)(partials + (size_t)sums * capacity);
        first_ticket = (unsigned *)(tickets + capacity);
        // The header's first word is the counter of the kernel's own results.
        issued = (unsigned long long *)acc2cuda_workspace(region, 0) + 1;
        piece_blocks = (unsigned)divide_up(least(32L * capacity, 4 * resident_threads(region)), block_size());
        pass = SURVEY;
    }

    int block_size() const { return (int)(threads.x * threads.y); }

    void take_shape()
    {
        blocks.x = pass == SURVEY
                       ? (unsigned)clamped(divide_up(rows, SURVEYED_AT_ONCE * block_size()), 1, 1 << 20)
                   : pass == PIECES ? piece_blocks
                                    : last_blocks;
    }

    __device__ static size_t thread_in_grid()
    {
        return (size_t)blockIdx.x * threads_per_block() + thread_in_block();
    }
    __device__ static size_t threads_in_grid() { return (size_t)gridDim.x * threads_per_block(); }

    __device__ static int piece_bits_for(unsigned length)
    {
        return PIECE_BITS + 32 - __clz((int)((length - 1) >> (PIECE_BITS + MOST_PIECES_BITS)));
    }
    __device__ static unsigned pieces_of(unsigned length)
    {
        return ((length - 1) >> piece_bits_for(length)) + 1;
    }

    __device__ bool has_room(unsigned first, unsigned pieces) const { return first <= capacity - pieces; }

    // A few rows at a time, so that their bounds are loaded together.
    template <class Add>
    __device__ __forceinline__ void survey(long count, Add add_share) const
    {
        long stride = (long)threads_in_grid();
#pragma unroll 1
        for (long row = (long)thread_in_grid(); row < count; row += SURVEYED_AT_ONCE * stride) {
            unsigned lengths[SURVEYED_AT_ONCE] = {};
#pragma unroll
            for (int turn = 0; turn < SURVEYED_AT_ONCE; turn++)
                add_share(least(row + turn * stride, count - 1),
                          RowShare{0, 0, 0, NO_LIMIT, false, &lengths[turn]});
#pragma unroll
            for (int turn = 0; turn < SURVEYED_AT_ONCE; turn++)
                if (lengths[turn] > longest && lengths[turn] > 1 << PIECE_BITS && row + turn * stride < count)
                    issue_tickets(row + turn * stride, lengths[turn]);
        }
    }

    __device__ void issue_tickets(long row, unsigned length) const
    {
        unsigned pieces = pieces_of(length);
        unsigned first =
            (unsigned)least<unsigned long long>(atomicAdd(issued, (unsigned long long)pieces), capacity);
        first_ticket[row] = first;
        Ticket ticket = {has_room(first, pieces) ? row : NO_ROW, 0, length};
#pragma unroll 1
        for (pieces = least(pieces, capacity - first); ticket.piece < pieces; ticket.piece++)
            tickets[first + ticket.piece] = ticket;
    }

    __device__ static RowShare share_of(Ticket ticket, unsigned *length)
    {
        int bits = piece_bits_for(ticket.row_length);
        unsigned next = ticket.piece + 1, end = next < pieces_of(ticket.row_length) ? next << bits : NO_LIMIT;
        return {(ticket.piece << bits) + thread_in_block() % 32, 5, NO_LIMIT, end, true, length};
    }

    // Where the totals of a huge row's pieces lie, if it was prepared.
    __device__ const Part *prepared_totals(long row, unsigned pieces) const
    {
        if (pass != PREPARED || row >= rows)
            return nullptr;
        unsigned first = first_ticket[row];
        return has_room(first, pieces) ? partials + first : nullptr;
    }

    // A warp's tickets, or else the rows of its `leaders`. One loop serves both, so that they round alike.
    template <class Add, class... Sums>
    __device__ __forceinline__ void add_pieces(long own_row, unsigned own_length, unsigned leaders,
                                               Add add_share, Sums... sums) const
    {
        unsigned lane_in_warp = thread_in_block() % 32;
        if (thread_in_grid() == 0 && pass == PIECES)
            give_hint(*issued > 0 ? HAS_HUGE_ROWS : IS_SURVEYED);
        if (thread_in_grid() == 0 && pass == PREPARED)
            *issued = 0;
#pragma unroll 1
        for (unsigned number = (unsigned)(thread_in_grid() / 32);;
             number += (unsigned)(threads_in_grid() / 32)) {
            Ticket ticket;
            unsigned end;
            bool leads;
            if (pass == PIECES) {
                if (number >= least<unsigned long long>(*issued, capacity))
                    return;
                ticket = tickets[number];
                end = ticket.piece + (ticket.row != NO_ROW);
                leads = lane_in_warp == 0;
            } else {
                if (leaders == 0)
                    return;
                int leader = __ffs((int)leaders) - 1;
                leaders &= leaders - 1;
                ticket = {shuffle(ALL_LANES, own_row, leader), 0, shuffle(ALL_LANES, own_length, leader)};
                end = pieces_of(ticket.row_length);
                leads = lane_in_warp == (unsigned)leader;
                if (const Part *totals = end > 1 ? prepared_totals(ticket.row, end) : nullptr) {
                    ((sums.gather(leads, totals, end), totals += capacity), ...);
                    continue;
                }
                if (end > 1 && leads && pass == UNPREPARED)
                    give_hint(HAS_HUGE_ROWS);
            }
#pragma unroll 1
            for (; ticket.piece < end; ticket.piece++) {
                unsigned length, sum = 0;
                (sums.begin_piece(), ...);
                add_share(ticket.row, share_of(ticket, &length));
                (sums.end_piece(leads, pass == PIECES ? partials + sum++ * capacity + number : nullptr), ...);
            }
        }
    }
};

} // namespace acc2cuda

#endif
