#!/bin/bash
# The emulator's CUDA headers serve C++ too, refuse what they lack, and agree with the toolkit's.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"
headers=$PREFIX/include/acc2cuda/emulator/toolkit

cat >typed.cu <<'END'
#include <cuda_runtime.h>
int main()
{
    double *device, *host;
    if (cudaMalloc(&device, 8) || cudaMallocHost(&host, 8) || cudaMemsetAsync(device, 0, 8))
        return 1;
    *host = 1;
    return cudaMemcpyAsync(host, device, 8, cudaMemcpyDeviceToHost) || cudaDeviceSynchronize() || *host != 0;
}
END
for runtime in static shared; do
    acc2cuda-cc --emulate --runtime=$runtime typed.cu -L/no/such/toolkit/lib64 -lcudart -o typed
    expect 0 "" ./typed
done
ACC2CUDA_EMULATED_DEVICES=0 expect 1 "" ./typed

echo 'int cudaGraphDestroy(void *); int main(void) { return cudaGraphDestroy(0); }' >lacking.c
expect 1 cudaGraphDestroy acc2cuda-cc --emulate lacking.c -lcudart -o lacking

has_nvcc || skip "the rest needs CUDA's own headers"
{
    echo '#include <cuda.h>'
    echo '#include <cuda_runtime_api.h>'
    echo '#include <stdio.h>'
    echo 'int main(void) {'
    sed -nE 's/^    ((cuda|CU)\w+) = .*/\1/p; s/^#define ((cuda|CU_)\w+) [(0-9].*/\1/p' "$headers"/cuda{,_runtime_api}.h |
        sed 's/.*/printf("& %ld\\n", (long)&);/'
    for member in type device devicePointer hostPointer; do
        printf 'printf("%%zu\\n", offsetof(struct cudaPointerAttributes, %s));\n' $member
    done
    echo '}'
} >numbers.c
acc2cuda-cc --emulate numbers.c -o ours
acc2cuda-cc numbers.c -o theirs
expect 0 "cudaErrorNotReady 600" ./ours
./theirs | diff output - || fail "the numbers differ from the toolkit's"

# The driver's library is linked even where no driver is installed.
echo '#include <cuda.h>
int main(void) { return cuInit(0); }' >driver.c
acc2cuda-cc driver.c -lcuda -o driver
expect 0 libcuda.so readelf -d driver
