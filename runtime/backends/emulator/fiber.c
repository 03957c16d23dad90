/* Fibers. swapcontext makes a system call for each switch, so x86-64 has a switch of its own. */
#include "runtime/backends/emulator/emulator.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { GUARD_BYTES = 256 << 10, CACHE_LINE = 64 };

struct Fiber {
#ifdef __x86_64__
    void **stack_pointer;
#else
    ucontext_t context;
#endif
};

static Fiber host_fiber, fibers[BLOCK_THREADS + 1];
static size_t fiber_count;

#ifdef __x86_64__

/* Saves the registers that a call must keep on one stack, and takes them from the other. */
__asm__(".text\n"
        ".globl a2c_switch_fiber\n"
        ".hidden a2c_switch_fiber\n"
        ".type a2c_switch_fiber, @function\n"
        "a2c_switch_fiber:\n"
        "    pushq %rbp; pushq %rbx; pushq %r12; pushq %r13; pushq %r14; pushq %r15\n"
        "    movq %rsp, (%rdi)\n"
        "    movq (%rsi), %rsp\n"
        "    popq %r15; popq %r14; popq %r13; popq %r12; popq %rbx; popq %rbp\n"
        "    ret\n"
        ".size a2c_switch_fiber, . - a2c_switch_fiber\n");

static void prepare(Fiber *fiber, Range stack, void (*body)(void))
{
    enum { SAVED_REGISTERS = 6 };
    /* The word above `body` is its return address: null, which ends a backtrace. */
    void **top = (void **)stack.end;
    top[-2] = (void *)body;
    fiber->stack_pointer = top - 2 - SAVED_REGISTERS;
}

#else

void a2c_switch_fiber(Fiber *from, Fiber *to)
{
    swapcontext(&from->context, &to->context);
}

static void prepare(Fiber *fiber, Range stack, void (*body)(void))
{
    getcontext(&fiber->context);
    fiber->context.uc_stack = (stack_t){.ss_sp = stack.start, .ss_size = range_bytes(stack)};
    makecontext(&fiber->context, body, 0);
}

#endif

Fiber *a2c_host_fiber(void)
{
    return &host_fiber;
}

/* Stacks a power of two apart would all fall in the same cache sets. */
static char *stack_top(size_t number)
{
    return a2c_arena.stacks.start + (number + 1) * STACK_BYTES - number * 9 % 1024 * CACHE_LINE;
}

void __asan_init(void) __attribute__((weak));

int acc2cuda_emulator_stack_used(void)
{
    enum { SANITIZED_FRAME_GROWTH = 4 };
    const char *frame = __builtin_frame_address(0);
    int bytes = (int)(stack_top((size_t)(frame - a2c_arena.stacks.start) / STACK_BYTES) - frame);
    return __asan_init ? bytes / SANITIZED_FRAME_GROWTH : bytes;
}

Fiber *a2c_new_fiber(void (*body)(void))
{
    Range stack =
        range_at(a2c_arena.stacks.start + fiber_count * STACK_BYTES + GUARD_BYTES, STACK_BYTES - GUARD_BYTES);
    if (mprotect(stack.start, range_bytes(stack), PROT_READ | PROT_WRITE) != 0)
        acc2cuda_emulator_trap(strerror(errno));
    stack.end = stack_top(fiber_count);
    Fiber *fiber = &fibers[fiber_count++];
    prepare(fiber, stack, body);
    return fiber;
}
