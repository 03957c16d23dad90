/* Runs a grid: one block at a time, and in a block, one thread at a time until it waits or returns.
 *
 * A fiber runs threads one after another, and is given up only by a thread that has to wait, so a kernel
 * without barriers needs just one. A thread that can go on is preferred to one that has not started. Warps
 * therefore run as far ahead of each other as they may, which shows up a missing barrier. Blocks, warps and
 * lanes start in an order that changes from launch to launch, and is the same in every run. */
#include "runtime/backends/emulator/emulator.h"

#include "runtime/output/output.h"
#include "runtime/queue/services.h"

#include <string.h>

enum { WARPS = BLOCK_THREADS / WARP_SIZE, BARRIERS = 16 };

typedef enum { SHUFFLE, BALLOT, GATHER } Exchange;

typedef struct {
    acc2cuda_emulator_index index;
    unsigned lane, warp;
    Fiber *fiber;
    /* While it waits in its warp: */
    Exchange exchange;
    unsigned mask, source;
    uint64_t value, *values;
    uint64_t result;
} Worker;

typedef struct {
    unsigned alive, waiting, exchanges;
} Warp;

typedef struct {
    int expected, arrived, votes;
    const char *file;
    int line;
    Worker *waiting[BLOCK_THREADS];
} Barrier;

acc2cuda_emulator_index acc2cuda_emulator_thread, acc2cuda_emulator_block;
acc2cuda_emulator_index acc2cuda_emulator_block_size, acc2cuda_emulator_grid_size;
unsigned acc2cuda_emulator_lane;
void *acc2cuda_emulator_shared;

static struct {
    acc2cuda_kernel kernel;
    unsigned launches, threads;
    uint64_t blocks, blocks_left, block, block_step;
    const char *failure;
} grid;

static Worker workers[BLOCK_THREADS], *start_order[BLOCK_THREADS], *current;
static Warp warps[WARPS];
static Barrier barriers[BARRIERS];
static unsigned started, alive, at_barriers, barriers_passed;
/* A ring: threads that were woken join at the front, and those that yield at the back. */
static Worker *ready[BLOCK_THREADS];
static unsigned ready_front, ready_count;
static Fiber *running_fiber, *idle_fibers[BLOCK_THREADS + 1];
static unsigned idle_count;

UNINSTRUMENTED void acc2cuda_emulator_trap(const char *cause)
{
    if (!acc2cuda_emulator_in_kernel())
        a2c_fault(acc_error_execution, "%s", cause);
    grid.failure = cause;
    a2c_switch_fiber(running_fiber, a2c_host_fiber());
    __builtin_trap();
}

Moment a2c_moment(void)
{
    return (Moment){grid.block + 1, (unsigned)(current - workers), barriers_passed,
                    warps[current->warp].exchanges};
}

/* ---- Scheduling */

static void end_turn(void)
{
    if (a2c_finds_races)
        a2c_races_end_turn();
}

static void make_current(Worker *worker)
{
    current = worker;
    acc2cuda_emulator_thread = worker->index;
    acc2cuda_emulator_lane = worker->lane;
}

static void wake(Worker *worker)
{
    if (worker == current)
        return;
    ready_front = (ready_front - 1) % BLOCK_THREADS;
    ready[ready_front] = worker;
    ready_count++;
}

static void switch_to(Fiber *fiber)
{
    Fiber *from = running_fiber;
    running_fiber = fiber;
    if (fiber != from)
        a2c_switch_fiber(from, fiber);
}

static void resume_ready(void)
{
    make_current(ready[ready_front]);
    ready_front = (ready_front + 1) % BLOCK_THREADS;
    ready_count--;
    switch_to(current->fiber);
}

static UNINSTRUMENTED void report_deadlock(void)
{
    acc2cuda_emulator_trap(
        "the threads of a block wait for each other: some are at a barrier or shuffle that the "
        "others never reach");
}

static void run_threads(void);

static Fiber *idle_fiber(void)
{
    return idle_count ? idle_fibers[--idle_count] : a2c_new_fiber(run_threads);
}

static void suspend(void)
{
    current->fiber = running_fiber;
    if (ready_count)
        resume_ready();
    else if (started < grid.threads)
        switch_to(idle_fiber());
    else
        report_deadlock();
}

void acc2cuda_emulator_yield(void)
{
    end_turn();
    current->fiber = running_fiber;
    ready[(ready_front + ready_count++) % BLOCK_THREADS] = current;
    if (started < grid.threads)
        switch_to(idle_fiber());
    else
        resume_ready();
}

/* ---- Barriers */

static bool release_if_complete(Barrier *barrier)
{
    if (barrier->arrived == 0 || barrier->arrived < (barrier->expected ? barrier->expected : (int)alive))
        return false;
    for (int i = 0; i < barrier->arrived; i++) {
        barrier->waiting[i]->result = (uint64_t)barrier->votes;
        wake(barrier->waiting[i]);
    }
    at_barriers -= (unsigned)barrier->arrived;
    barrier->arrived = barrier->votes = 0;
    barriers_passed++;
    return true;
}

static UNINSTRUMENTED void report_divergence(const Barrier *barrier, const char *file, int line)
{
    static char cause[512];
    snprintf(cause, sizeof cause, "the threads of a block are at different barriers: %s:%d and %s:%d",
             barrier->file, barrier->line, file, line);
    acc2cuda_emulator_trap(cause);
}

static UNINSTRUMENTED void require(bool condition, const char *cause)
{
    if (!condition)
        acc2cuda_emulator_trap(cause);
}

int acc2cuda_emulator_barrier(int id, int threads, int predicate, const char *file, int line)
{
    require(id >= 0 && id < BARRIERS && threads % WARP_SIZE == 0,
            "a barrier has a wrong number or thread count");
    end_turn();
    Barrier *barrier = &barriers[id];
    if (barrier->arrived && file && barrier->file &&
        (line != barrier->line || (file != barrier->file && strcmp(file, barrier->file) != 0)))
        report_divergence(barrier, file, line);
    Worker *self = current;
    barrier->expected = threads;
    barrier->file = file;
    barrier->line = line;
    barrier->votes += predicate != 0;
    barrier->waiting[barrier->arrived++] = self;
    at_barriers++;
    if (!release_if_complete(barrier))
        suspend();
    return (int)self->result;
}

/* ---- Exchanges in a warp */

#define each_lane(lane, lanes)                                                                               \
    for (unsigned rest = (lanes), lane; rest && (lane = (unsigned)__builtin_ctz(rest), true);                \
         rest &= rest - 1)

static void deliver(Worker *lanes, unsigned members, Worker *worker, unsigned votes)
{
    if (worker->exchange == SHUFFLE) {
        worker->result =
            members >> worker->source & 1 ? lanes[worker->source].value : UINT64_MAX / 0xff * POISON;
    } else if (worker->exchange == BALLOT) {
        worker->result = votes;
    } else {
        worker->result = members;
        each_lane (lane, members)
            worker->values[lane] = lanes[lane].value;
    }
}

static bool exchange_if_complete(const Worker *member)
{
    Warp *warp = &warps[member->warp];
    Worker *lanes = &workers[member->warp * WARP_SIZE];
    unsigned members = member->mask & warp->alive;
    if ((warp->waiting & members) != members)
        return false;
    unsigned votes = 0;
    each_lane (lane, members) {
        if (lanes[lane].mask != member->mask || lanes[lane].exchange != member->exchange)
            return false;
        votes |= (unsigned)(lanes[lane].value != 0) << lane;
    }
    each_lane (lane, members) {
        deliver(lanes, members, &lanes[lane], votes);
        wake(&lanes[lane]);
    }
    warp->waiting &= ~members;
    warp->exchanges++;
    return true;
}

static uint64_t exchange(Exchange kind, unsigned mask, uint64_t value)
{
    Worker *self = current;
    require(mask >> self->lane & 1, "a thread is not in the mask of its own shuffle or vote");
    end_turn();
    self->exchange = kind;
    self->mask = mask;
    self->value = value;
    warps[self->warp].waiting |= 1U << self->lane;
    if (!exchange_if_complete(self))
        suspend();
    return self->result;
}

uint64_t acc2cuda_emulator_shuffle(unsigned mask, uint64_t value, unsigned source_lane)
{
    current->source = source_lane % WARP_SIZE;
    return exchange(SHUFFLE, mask, value);
}

unsigned acc2cuda_emulator_ballot(unsigned mask, int predicate)
{
    return (unsigned)exchange(BALLOT, mask, predicate != 0);
}

unsigned acc2cuda_emulator_gather(unsigned mask, uint64_t value, uint64_t values[32])
{
    current->values = values;
    return (unsigned)exchange(GATHER, mask, value);
}

/* ---- Blocks */

/* Those who wait no longer wait for a thread that has returned. */
static void retire(const Worker *worker)
{
    Warp *warp = &warps[worker->warp];
    warp->alive &= ~(1U << worker->lane);
    alive--;
    each_lane (lane, warp->waiting)
        if (warp->waiting >> lane & 1)
            exchange_if_complete(&workers[worker->warp * WARP_SIZE + lane]);
    for (int id = 0; at_barriers && id < BARRIERS; id++)
        release_if_complete(&barriers[id]);
}

static acc2cuda_emulator_index index_in(const unsigned size[3], uint64_t number)
{
    return (acc2cuda_emulator_index){(unsigned)(number % size[0]), (unsigned)(number / size[0] % size[1]),
                                     (unsigned)(number / size[0] / size[1])};
}

static void start_block(void)
{
    grid.blocks_left--;
    grid.block = (grid.block + grid.block_step) % grid.blocks;
    acc2cuda_emulator_block = index_in(grid.kernel.grid, grid.block);
    started = 0;
    alive = grid.threads;
    for (unsigned first = 0; first < grid.threads; first += WARP_SIZE)
        warps[first / WARP_SIZE].alive =
            grid.threads - first >= WARP_SIZE ? ~0U : (1U << (grid.threads - first)) - 1;
    memset(acc2cuda_emulator_shared, POISON, grid.kernel.shared_bytes);
}

static void run_threads(void)
{
    for (;;) {
        if (started < grid.threads) {
            make_current(start_order[started++]);
            grid.kernel.run(grid.kernel.arguments);
            end_turn();
            retire(current);
            /* An idle fiber is only ever taken up again to start a thread. */
            if (ready_count) {
                idle_fibers[idle_count++] = running_fiber;
                resume_ready();
            }
        } else if (alive) {
            report_deadlock();
        } else if (grid.blocks_left) {
            start_block();
        } else {
            idle_fibers[idle_count++] = running_fiber;
            switch_to(a2c_host_fiber());
        }
    }
}

/* A step that visits all of 0 to count - 1, and is not 1 where there is another. */
static uint64_t scattering_step(uint64_t count)
{
    for (uint64_t step = count * 5 / 8 + 1 + grid.launches % 3; step < count; step++) {
        uint64_t a = count;
        uint64_t b = step;
        while (b) {
            uint64_t remainder = a % b;
            a = b;
            b = remainder;
        }
        if (a == 1)
            return step;
    }
    return count - 1;
}

static void order_threads(void)
{
    unsigned warp_count = (grid.threads + WARP_SIZE - 1) / WARP_SIZE;
    unsigned step = (unsigned)scattering_step(warp_count);
    unsigned flip = (21 + 10 * grid.launches) % WARP_SIZE;
    unsigned count = 0;
    for (unsigned i = 1; i <= warp_count; i++) {
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            unsigned number = (i * step + grid.launches) % warp_count * WARP_SIZE + (lane ^ flip);
            if (number >= grid.threads)
                continue;
            workers[number].index = index_in(grid.kernel.block, number);
            workers[number].lane = number % WARP_SIZE;
            workers[number].warp = number / WARP_SIZE;
            start_order[count++] = &workers[number];
        }
    }
}

void a2c_run_grid(const acc2cuda_kernel *kernel, const Site *site)
{
    grid.kernel = *kernel;
    grid.kernel.arguments = memcpy(a2c_arena.parameters.start, kernel->arguments, kernel->closure_bytes);
    grid.threads = kernel->block[0] * kernel->block[1] * kernel->block[2];
    grid.blocks = grid.blocks_left = (uint64_t)kernel->grid[0] * kernel->grid[1] * kernel->grid[2];
    grid.block_step = scattering_step(grid.blocks);
    grid.block = grid.launches % grid.blocks;
    order_threads();
    grid.launches++;
    a2c_races_begin_launch();
    acc2cuda_emulator_block_size =
        (acc2cuda_emulator_index){kernel->block[0], kernel->block[1], kernel->block[2]};
    acc2cuda_emulator_grid_size =
        (acc2cuda_emulator_index){kernel->grid[0], kernel->grid[1], kernel->grid[2]};
    acc2cuda_emulator_shared = a2c_arena.shared.start + DEVICE_ALIGNMENT;
    a2c_arena_poison(range_at(acc2cuda_emulator_shared, kernel->shared_bytes),
                     range_at(acc2cuda_emulator_shared, kernel->shared_bytes));
    start_block();

    running_fiber = a2c_host_fiber();
    Fiber *first = idle_fiber();
    a2c_guard_enter(site);
    switch_to(first);
    a2c_guard_leave();
    if (!grid.failure)
        return;
    a2c_salvage_output();
    a2c_fault_at(site, acc_error_execution, "%s (block %u,%u,%u, thread %u,%u,%u)",
                 a2c_stated_cause(a2c_shown_device(), grid.failure), acc2cuda_emulator_block.x,
                 acc2cuda_emulator_block.y, acc2cuda_emulator_block.z, current->index.x, current->index.y,
                 current->index.z);
}
