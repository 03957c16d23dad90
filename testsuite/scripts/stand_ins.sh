#!/usr/bin/env bash
# Build files take acc2cuda-nvc and acc2cuda-pgcc for those compilers, and acc2cuda-cc still for cc.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

skip_if_sanitized
expect 0 "nvc 24.1-0 (acc2cuda " acc2cuda-nvc -V
expect 0 "PGI Compilers" acc2cuda-pgcc --version
expect 2 "--as takes 'nvc' or 'pgcc'" acc2cuda-cc --as=icc --version
ln -s "$PREFIX/bin/acc2cuda-pgcc" pgcc
ln -s "$PREFIX/bin/acc2cuda-cc" nvc
expect 0 "#define __PGIC__ 20" ./pgcc -dM -E -x c /dev/null
lacks output __NVCOMPILER
expect 0 __GNUC__ ./nvc -dM -E -x c /dev/null
lacks output __PGI
expect 0 __GNUC__ acc2cuda-nvc -dM -E -x c++ /dev/null
lacks output __PGI

mkdir picky
cat >picky/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(picky C)
if(NOT CMAKE_C_COMPILER_ID STREQUAL WANTED)
  message(FATAL_ERROR "the compiler is ${CMAKE_C_COMPILER_ID}")
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(OpenACC_ACCEL_TARGET tesla)
find_package(OpenACC REQUIRED)
find_package(OpenMP REQUIRED)
add_executable(app main.c)
target_link_libraries(app OpenACC::OpenACC_C OpenMP::OpenMP_C)
find_package(MPI)
if(MPI_C_FOUND)
  target_link_libraries(app MPI::MPI_C)
  target_compile_definitions(app PRIVATE HAS_MPI)
endif()
END
cat >picky/main.c <<'END'
#define _GNU_SOURCE
#include <complex.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include <math.h>
#include <omp.h>
#include <openacc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef HAS_MPI
#include <mpi.h>
#endif
int main(void)
{
    double sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 100; i++)
        sum += sqrt(i * i) * acc_on_device(acc_device_not_host);
    printf("%g on the %s, by version %d\n", sum, sum ? "device" : "host", __PGIC__ * (omp_get_max_threads() > 0));
}
END
builds() { # COMPILER ID BUILD_TYPE OUTPUT
    rm -rf build
    CC=$1 expect 0 "Found OpenACC_C: -acc" cmake -S picky -B build -DWANTED="$2" -DCMAKE_BUILD_TYPE="$3"
    expect 0 "" cmake --build build
    lacks output warning
    expect 0 "$4" build/app
}
ACC2CUDA_EMULATE=1 builds acc2cuda-nvc NVHPC RelWithDebInfo "4950 on the device, by version 24"
ACC2CUDA_EMULATE=1 builds "$PWD/pgcc" PGI Release "4950 on the device, by version 20"

has_nvcc || skip "the rest needs the CUDA back end"
builds acc2cuda-nvc NVHPC Release "on the $(gpu_place), by version 24"
