#!/bin/bash
# The GPU's runtime can be linked with any version of CUDA, and keeps CUDA loaded to the end. Needs no GPU.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

has_nvcc || skip "no CUDA"

# Each of these takes only numbers, pointers and handles, under the same name in CUDA 12 and 13.
stable='Malloc(Managed)?|Free(Host)?|HostAlloc|Host(Register|Unregister)|Memcpy(Async|2DAsync|PeerAsync)?|MemsetAsync|Launch(Kernel|KernelExC|HostFunc)'
stable+='|Get(Device|DeviceCount|ErrorString|LastError|SymbolAddress|FuncBySymbol)|SetDevice|DriverGetVersion'
stable+='|Device(GetAttribute|GetLimit|SetLimit)|FuncSetAttribute|OccupancyMaxActiveBlocksPerMultiprocessor'
stable+='|Stream(CreateWithFlags|Destroy|IsCapturing|Query|Synchronize|WaitEvent)'
stable+='|Event(CreateWithFlags|Destroy|ElapsedTime|Query|Record|Synchronize)'
# cudaKernelNodeParams, which two of these take, is the same in both too, as is cudaLaunchConfig_t.
stable+='|Graph(Create|AddKernelNode|InstantiateWithFlags|ExecKernelNodeSetParams|Launch|ExecDestroy|Destroy)'
nm -u "$PREFIX/lib/libacc2cuda.a" | awk '$2 ~ /^_*cu/ { print $2 }' | sort -u >used
contains used cudaLaunchKernel
! grep -vxE "cuda($stable)" used || fail "these may differ between versions of CUDA"

cat >late.c <<'END'
#include <openacc.h>
#include <stdio.h>
int cudaGetDeviceCount(int *count);
static int at_first;
__attribute__((destructor(101))) static void last(void)
{
    int count = 0;
    puts(cudaGetDeviceCount(&count) == at_first ? "still loaded" : "unloaded");
}
int main(void)
{
    int count = acc_get_num_devices(acc_device_nvidia);
    at_first = cudaGetDeviceCount(&count);
}
END
acc2cuda-cc late.c -o late
expect 0 "still loaded" ./late
