#!/bin/bash
# Building for the host's cores, alone and beside a device, and choosing between them at run time.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"
export ACC_NOTIFY=1 OMP_WAIT_POLICY=passive
unset ACC_DEVICE_TYPE ACC_NUM_CORES OMP_NUM_THREADS

cat >sum.c <<'END'
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef STUBS
STUBS int omp_get_thread_num(void) { return 0; }
STUBS int omp_get_num_threads(void) { return 1; }
#endif

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 30000, once = 0;
    long sum = 0, *squares = calloc(n, sizeof *squares);
    if (argc > 2)
        acc_set_num_cores(atoi(argv[2]));
#pragma omp parallel num_threads(4)
#pragma omp atomic
    once++;
#pragma acc parallel loop copy(squares[0:n]) reduction(+:sum)
    for (int i = 0; i < n; i++) {
        squares[i] += (long)i * i;
        sum += squares[i];
    }
#ifdef STUBS
    once += omp_get_thread_num() * omp_get_num_threads();
#endif
    printf("sum %ld, %d times, %s\n", sum, once, acc_get_device_type() == acc_device_host ? "host" : "device");
    free(squares);
    return 0;
}
END
RIGHT="sum 8999550005000, 1 times"

# No CUDA is needed, at any step.
ACC2CUDA_NVCC=missing expect 0 "multicore: loop i is shared among the cores" acc2cuda-cc -acc=multicore -Minfo sum.c -o cores
lacks cores cudaLaunch
ACC_NUM_CORES=3 expect 0 "$RIGHT, host" ./cores
contains output "sum.c:20: a loop on 3 cores"
lacks output "no GPU"
OMP_NUM_THREADS=5 expect 0 "a loop on 5 cores" ./cores
ACC_NUM_CORES=3 expect 0 "a loop on 2 cores" ./cores 30000 2
ACC_NUM_CORES=3 ACC_DEVICE_TYPE=host expect 0 "$RIGHT, host" ./cores
lacks output "a loop on"
ACC_NUM_CORES=3 expect 0 "sum 285," ./cores 10
lacks output "a loop on"
ACC_NUM_CORES=many expect 1 "ACC_NUM_CORES is \"many\"" ./cores
ACC_DEVICE_TYPE=nvidia expect 1 "built with -acc=multicore" ./cores
export ACC_NUM_CORES=3

# PGI's spelling, a link that is not told, and the program's own OpenMP.
acc2cuda-cc -ta=multicore -c sum.c
ACC2CUDA_NVCC=missing acc2cuda-cc sum.o -o untold
expect 0 "a loop on 3 cores" ./untold
acc2cuda-cc -acc=multicore -fopenmp sum.c -o both
expect 0 "sum 8999550005000, 4 times" ./both

# Clauses for this kind of device.
sed 's/reduction(+:sum)/& device_type(multicore) seq/' sum.c >chosen.c
expect 0 "" acc2cuda -acc=multicore --report chosen.c -o chosen_out.c
lacks output "is shared"

# Stand-ins for OpenMP's functions must not make each thread run every iteration.
acc2cuda-cc -acc=multicore -O0 -DSTUBS=static sum.c -o stubs
expect 0 "$RIGHT" ./stubs
contains output "a loop on 3 cores"
acc2cuda-cc -acc=multicore -O0 -DSTUBS= sum.c -o stubs
expect 0 "$RIGHT" ./stubs
contains output "defines OpenMP's own functions"

# As C, for the user's own compiler.
acc2cuda -acc=multicore sum.c -o translated.c
contains translated.c "#pragma omp parallel for"
read -ra flags <<<"$(acc2cuda -acc=multicore --cflags --libs) ${ACC2CUDA_FLAGS:-}"
cc -Wall -Werror translated.c "${flags[@]}" -o by_hand
expect 0 "$RIGHT, host" ./by_hand
expect 2 "--check compares a GPU with the host" acc2cuda-cc -acc=multicore --check sum.c

# One binary for both.
acc2cuda-cc -acc=gpu,multicore --emulate sum.c -o either
expect 0 "$RIGHT, device" ./either
lacks output "a loop on"
ACC2CUDA_EMULATED_DEVICES=0 expect 0 "$RIGHT, host" ./either
contains output "a loop on 3 cores"
lacks output "no GPU"
ACC_DEVICE_TYPE=multicore expect 0 "a loop on 3 cores" ./either
ACC_DEVICE_TYPE=host expect 0 "$RIGHT, host" ./either
lacks output "a loop on"

# The host's version of a routine is safe on several cores only if it was compiled for them.
programs=$SOURCE/testsuite/programs/multicore
acc2cuda-cc --emulate -c "$programs/parts/routines.c"
expect 1 "'routines.o' holds routines, but was compiled without" \
    acc2cuda-cc -acc=gpu,multicore --emulate "$programs/sharing.c" routines.o -lm

if has_nvcc && [[ ${ACC2CUDA_FLAGS:-} != *sanitize* ]]; then
    acc2cuda-cc -acc=gpu,multicore "$programs/sharing.c" "$programs/parts/routines.c" -lm -o with_cuda
    cc "$programs/sharing.c" "$programs/parts/routines.c" -lm -o serial
    CUDA_VISIBLE_DEVICES='' ACC2CUDA_CORES=always ./with_cuda >actual 2>notes
    contains notes "a loop on 3 cores"
    ./serial | cmp - actual
fi
