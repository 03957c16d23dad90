#!/bin/bash
# Past a limit of the device's stack or heaps, a program stops with the cause, and a setting moves the limit.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

acc2cuda-cc --emulate "$SOURCE/testsuite/scripts/parts/past_limits.c" -o program
export ACC2CUDA_EMULATED_MEMORY=4096

expect 1 "the recursion of 'descend' overflows a thread's stack: it has 64 KiB" ./program recursion 1000000000
contains output "before"
expect 1 "ACC2CUDA_STACK" ./program recursion 10000
expect 0 "result 1" env ACC2CUDA_STACK=600 ./program recursion 10000
expect 134 "before" ./program failed-assertion 0
expect 1 "alloca in 'grab' overflows" ./program alloca 100000

expect 1 "is too small for the 5000000000 bytes of 'work'" ./program work 5000000000
expect 1 "has no room left for the 1048576 bytes of 'work': it has 8 MiB" env ACC2CUDA_HEAP=8 ./program nested 9
expect 0 "result 9" ./program nested 9
expect 0 "result 1" ./program malloc 20000000
expect 0 "result 0" env ACC2CUDA_HEAP=16 ./program malloc 20000000

expect 0 "result 1" env ACC2CUDA_EMULATED_MEMORY=1024 ./program crowd 75
