#!/usr/bin/env bash
# make CC=acc2cuda-cc on a project written for another compiler, with a device routine in an archive.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

cp -r "$SOURCE"/testsuite/scripts/project/* .

ACC2CUDA_EMULATE=1 expect 0 "main.c:12:" make CC=acc2cuda-cc
expect 0 "14950 on the device" ./app
expect 0 "up to date" make CC=acc2cuda-cc

sed -i 's/OFFSET 1/OFFSET 2/' include/scale.h
touch -d '1 minute ago' ./*.[coa] app
ACC2CUDA_EMULATE=1 expect 0 "-o main.o" make CC=acc2cuda-cc
lacks output "-o place.o"
expect 0 "15050 on the device" ./app

has_nvcc || skip "the rest needs the CUDA back end"
rm ./*.[oa]
expect 0 "" make CC=acc2cuda-cc
lacks output warning
expect 0 "15050 on the $(has_gpu && echo device || echo host)" ./app
