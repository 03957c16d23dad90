/* Finds two threads of a launch that use the same memory in no fixed order, when one of them changes it.
 *
 * The instrumentation announces `x += 1` as a load alone, so a change is found by value: each place that a
 * thread uses is compared with what it held, when the thread next waits or ends. That also lets threads store
 * the same value. Barriers order a block's threads, and exchanges a warp's. What an atomic touches is left
 * alone, and so is a thread that uses a fence, by which it hands its results on. */
#include "runtime/backends/emulator/emulator.h"

#include <stdlib.h>
#include <string.h>

enum { CELL_BYTES = 4, FIRST_CAPACITY = 1 << 12 };

typedef struct {
    char *address;
    uint64_t launch, turn; /* in which it was last used */
    Moment writer, readers[2];
    bool is_atomic;
} Cell;

typedef struct {
    char *address;
    unsigned size;
    uint32_t value;
    bool is_store;
} Use;

bool a2c_finds_races;
static struct {
    Cell *items;
    size_t count, capacity;
} cells;
static VECTOR(Use) uses; /* of the running thread, in this turn */
static uint64_t launch, turn = 1;

void a2c_races_begin_launch(void)
{
    const char *setting = getenv("ACC2CUDA_EMULATED_RACES");
    a2c_finds_races = setting && *setting && strcmp(setting, "0") != 0;
    launch++;
    cells.count = uses.count = 0;
}

static Cell *slot_for(const char *address)
{
    size_t at = (uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    for (;; at++) {
        Cell *cell = &cells.items[at & (cells.capacity - 1)];
        if (cell->launch != launch || cell->address == address)
            return cell;
    }
}

static void grow(void)
{
    Cell *old = cells.items;
    size_t old_capacity = cells.capacity;
    cells.capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
    cells.items = calloc(cells.capacity, sizeof *cells.items);
    if (!cells.items)
        acc2cuda_emulator_trap("the emulator has no memory left in which to look for races");
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].launch == launch)
            *slot_for(old[i].address) = old[i];
    free(old);
}

static Cell *cell_at(char *address)
{
    if (2 * cells.count >= cells.capacity)
        grow();
    Cell *cell = slot_for(address);
    if (cell->launch != launch) {
        *cell = (Cell){.address = address, .launch = launch};
        cells.count++;
    }
    return cell;
}

/* Each block has its own shared memory, at the same addresses. */
static bool is_shared_memory(const char *address)
{
    return !range_contains(a2c_arena.global, range_at(address, 1)) &&
           !range_contains(a2c_arena.pinned, range_at(address, 1)) && !a2c_find_variable(address);
}

/* A thread's cell has a key that no memory has. */
static char *key_of(Moment moment)
{
    return (char *)~(uintptr_t)(moment.block * BLOCK_THREADS + moment.thread);
}

static bool is_before(Moment earlier, Moment now, const char *address)
{
    if (!earlier.block)
        return true;
    bool is_ordered = earlier.block != now.block
                          ? is_shared_memory(address)
                          : earlier.thread == now.thread || earlier.barriers != now.barriers ||
                                (earlier.thread / WARP_SIZE == now.thread / WARP_SIZE &&
                                 earlier.exchanges != now.exchanges);
    return is_ordered || slot_for(key_of(earlier))->launch == launch;
}

static UNINSTRUMENTED void require_order(Moment earlier, Moment now, const char *address, const char *verb)
{
    static char cause[200];
    if (is_before(earlier, now, address))
        return;
    snprintf(cause, sizeof cause, "a race: the kernel %s %s memory at %p, which a thread of %s block %s too",
             verb, is_shared_memory(address) ? "shared" : "device", (const void *)address,
             earlier.block == now.block ? "the same" : "another", *verb == 'r' ? "changes" : "uses");
    acc2cuda_emulator_trap(cause);
}

static UNINSTRUMENTED uint32_t value_at(const char *address, unsigned size)
{
    uint32_t value = 0;
    for (unsigned byte = 0; byte < size; byte++)
        value = value << 8 | ((const volatile unsigned char *)address)[byte];
    return value;
}

void a2c_races_note(char *address, size_t bytes, bool is_store)
{
    if (acc2cuda_emulator_is_local(address) || range_contains(a2c_arena.parameters, range_at(address, 1)))
        return;
    unsigned size = bytes % CELL_BYTES || (uintptr_t)address % CELL_BYTES ? 1 : CELL_BYTES;
    for (char *end = address + bytes; address < end; address += size) {
        Cell *cell = cell_at(address);
        if (cell->is_atomic || cell->turn == turn)
            continue;
        if (!is_store)
            require_order(cell->writer, a2c_moment(), address, "reads");
        cell->turn = turn;
        *vector_add(&uses) = (Use){address, size, value_at(address, size), is_store};
    }
}

void a2c_races_end_turn(void)
{
    Moment now = a2c_moment();
    vector_each (use, &uses) {
        Cell *cell = cell_at(use->address);
        if (cell->is_atomic)
            continue;
        if (value_at(use->address, use->size) != use->value) {
            require_order(cell->writer, now, use->address, "changes");
            require_order(cell->readers[0], now, use->address, "changes");
            require_order(cell->readers[1], now, use->address, "changes");
            cell->writer = now;
        } else if (!use->is_store) {
            bool is_same_thread =
                cell->readers[0].block == now.block && cell->readers[0].thread == now.thread;
            if (!is_same_thread)
                cell->readers[1] = cell->readers[0];
            cell->readers[0] = now;
        }
    }
    uses.count = 0;
    turn++;
}

void a2c_races_forget(char *memory, size_t bytes)
{
    for (char *address = memory; a2c_finds_races && cells.count && address < memory + bytes; address++) {
        Cell *cell = slot_for(address);
        if (cell->launch == launch)
            *cell = (Cell){.address = address, .launch = launch};
    }
}

void acc2cuda_emulator_atomic(void *address, size_t bytes)
{
    for (size_t byte = 0; a2c_finds_races && acc2cuda_emulator_in_kernel() && byte < bytes; byte++)
        cell_at((char *)address + byte)->is_atomic = true;
}

void acc2cuda_emulator_fence(void)
{
    if (a2c_finds_races && acc2cuda_emulator_in_kernel())
        cell_at(key_of(a2c_moment()));
}
