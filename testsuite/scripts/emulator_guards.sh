#!/bin/bash
# The emulator stops a program that uses memory from the wrong side, with AddressSanitizer and without.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

for flag in -O2 -O0 -fsanitize=address; do
    acc2cuda-cc --emulate -g "$flag" "$SOURCE/testsuite/scripts/parts/wrong_side.c" -o program
    expect 0 "" ./program none
    for place in heap stack global; do
        expect 1 "wrong_side.c:12: parallel loop in fill: the kernel writes host memory" ./program "$place"
    done
    expect 1 "misaligned address" ./program misaligned
    expect 1 "the host touches device memory" ./program host
    ACC2CUDA_EMULATED_MPI=1 expect 1 "the host touches device memory" ./program host
done
expect 1 "AddressSanitizer" ./program overrun
contains output "wrong_side.c:14"
