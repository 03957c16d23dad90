#!/bin/bash
# A program may use the name of any macro that is defined where the output is compiled.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

for header in runtime c complex_math device_libc c_atomic team; do
    echo "#include <acc2cuda/$header.cuh>"
done >headers.cu
{
    c++ -x c++ -std=gnu++17 -DACC2CUDA_EMULATE -I"$PREFIX/include" -E -dM headers.cu
    if has_nvcc; then nvcc -I"$PREFIX/include" -E -Xcompiler -dM headers.cu; fi
} | awk '{ split($2, name, "("); if (name[1] !~ /^_/ && name[1] != $3) print name[1] }' | sort -u >macros
(($(wc -l <macros) > 100)) || fail "too few macros were found"

sed 's/.*/int &;/' macros >names.c
acc2cuda -std=c11 names.c -o names.cu
sed -n 's/^int \([^ ]*\) .*/\1/p' names.cu | sort >chosen
[[ $(wc -l <chosen) == $(wc -l <macros) ]] || fail "not every variable was found in the output"
kept=$(comm -12 macros chosen)
[[ -z $kept ]] || fail "transforms/cxx/reserved.c lacks: $kept"
