#!/bin/bash
# -gpu=managed: the choice of an allocator, prefetches, ways to build, and mistakes. All runs are on the emulator.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"
parts=$SOURCE/testsuite/scripts/parts/managed
export ACC2CUDA_EMULATE=1 ACC2CUDA_CACHE=$PWD/cache ASAN_OPTIONS=detect_leaks=0
unset ACC2CUDA_ALLOCATOR

# Program tests also run on GPUs, and not every machine that has one can bear managed memory.
while read -r test; do
    grep -q 'test: emulator-only' "$test" || contains "$test" 'test: environment ACC2CUDA_ALLOCATOR=pinned'
done < <(grep -rlE 'test: .*[=:,]managed' "$SOURCE/testsuite/programs" "$SOURCE/samples")

# ---- Allocators and prefetches

acc2cuda-cc -gpu=managed "$parts/prefetches.c" -o prefetches
ACC_NOTIFY=1 expect 0 'the heap is shared, in managed memory' ./prefetches
contains output 'sum 8'
lacks output 'load '
diff - <(grep -o 'prefetch .* bytes' output) <<'END' || fail "other prefetches"
prefetch a[0:N] to the device, 400000 bytes
prefetch a[0:N / 2] to the host, 200000 bytes
prefetch a[0:N / 4] to the device, 100000 bytes
prefetch a[0:N] to the host, 400000 bytes
prefetch b[0:100000] to the device, 400000 bytes
prefetch b[0:N] to the host, 400000 bytes
END
for setting in ACC2CUDA_ALLOCATOR=pinned ACC2CUDA_EMULATED_MANAGED=0; do
    expect 0 'the heap is shared, in pinned memory' env ACC_NOTIFY=1 $setting ./prefetches
    contains output 'sum 8'
    lacks output 'prefetch '
done
for setting in ACC_DEVICE_TYPE=host ACC2CUDA_EMULATED_DEVICES=0; do
    expect 0 'sum 8' env ACC_NOTIFY=1 $setting ./prefetches
    lacks output 'the heap is shared'
done
ACC2CUDA_ALLOCATOR=managed ACC2CUDA_EMULATED_MANAGED=0 expect 1 'this system has no managed memory' ./prefetches
ACC2CUDA_ALLOCATOR=other expect 1 'it should be managed or pinned' ./prefetches

acc2cuda-cc -gpu=managed "$parts/reuse.c" -o reuse
expect 0 'ours, reused' ./reuse

acc2cuda-cc -gpu=managed "$SOURCE/testsuite/programs/managed/fused_steps.c" -o fused
ACC2CUDA_FUSION=always ACC_NOTIFY=1 expect 0 'in heat: launch' ./fused
(($(grep -c 'in heat: launch' output) < 10)) || fail "twenty stencil steps on the heap were not fused"

# ---- Ways to build

# runs_shared PROGRAM
runs_shared() {
    ACC_NOTIFY=1 expect 0 'sum 62' "$1"
    contains output 'the heap is shared'
    lacks output 'upload'
}

# The link needs no flag, and still plans the files together.
acc2cuda-cc -gpu=managed -c "$parts/caller.c" "$parts/steps.c"
expect 0 'are planned together' acc2cuda-cc --report caller.o steps.o -o together
runs_shared ./together
[[ $(nm together) == *' W free'* ]] || fail "the C library's free is not intercepted"

# A file without the flag has put off its waits as if memory were separate.
expect 0 'defer-wait: the regions in this loop' acc2cuda-cc --report -c "$parts/steps.c" -o separate.o
acc2cuda-cc caller.o separate.o -o mixed
runs_shared ./mixed

# The last word counts, and a program without the mode has none of it.
acc2cuda-cc -gpu=managed -gpu=mem:separate "$parts/caller.c" separate.o -o separate
ACC_NOTIFY=1 expect 0 'upload' ./separate
[[ $(nm separate) != *' W free'* ]] || fail "a program without the flag intercepts free"

expect 2 "drop 'unified'" acc2cuda-cc -gpu=mem:unified -c "$parts/steps.c"

if [[ ${ACC2CUDA_FLAGS:-} != *sanitize* ]]; then
    acc2cuda -gpu=managed "$parts/caller.c" "$parts/steps.c" -o both.cu
    # shellcheck disable=SC2046 # they are several words
    c++ $(acc2cuda --cflags) -x c++ both.cu $(acc2cuda -gpu=managed --libs) -o two_steps
    runs_shared ./two_steps

    # In a library that is opened later, the C library's `free` comes first.
    acc2cuda-cc -gpu=managed -fPIC -shared -Dmain=entry -Dstep=one_step "$parts/caller.c" "$parts/steps.c" -o steps.so
    cat >loader.c <<'END'
#include <dlfcn.h>
int main(void) { ((int (*)(void))dlsym(dlopen("./steps.so", RTLD_NOW), "entry"))(); }
END
    cc loader.c -ldl -o loader
    runs_shared ./loader
fi

# ---- Mistakes

acc2cuda-cc -gpu=managed --check -w "$parts/mistakes.c" -o checked
expect 0 '' ./checked none
expect 1 'a[0] differs' ./checked dependence
expect 1 'writes to a[100]' ./checked overrun
expect 0 'holder->data[0:N] lies outside the managed heap' ./checked outside
expect 1 'was not allocated, or has been freed' ./checked twice

acc2cuda-cc -gpu=managed -fsanitize=address -w "$parts/mistakes.c" -o sanitized
expect 0 '' ./sanitized none
expect 1 'AddressSanitizer' ./sanitized overrun
