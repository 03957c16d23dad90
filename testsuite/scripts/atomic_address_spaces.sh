#!/bin/bash
# nvcc makes the right instructions of an atomic, wherever its pointer comes from. Needs no GPU.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

has_nvcc || skip "no CUDA"
ptx() { nvcc -O2 -std=c++17 -arch=sm_80 -I"$SOURCE/runtime/include" -include acc2cuda/atomic.cuh -ptx "$1.cu" -o "$1.ptx"; }

cat >walk.cu <<'END'
struct Node { int key, visits; Node *left, *right; };
__global__ void walk(Node *at)
{
    for (; at; at = threadIdx.x < at->key ? at->left : at->right)
        acc2cuda::atomic_add(&at->visits, 1);
}
END
ptx walk
grep -qE 'atom(\.global)?\.add' walk.ptx || fail "no atomic reaches global memory"

# What an atomic changes is not constant, and must not be read as if it were.
cat >reread.cu <<'END'
__global__ void reread(int *__restrict__ count, int *__restrict__ seen)
{
    acc2cuda::atomic_add(&count[threadIdx.x], 1);
    seen[threadIdx.x] = count[threadIdx.x];
}
END
ptx reread
lacks reread.ptx ld.global.nc
