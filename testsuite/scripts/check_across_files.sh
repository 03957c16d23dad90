#!/bin/bash
# --check follows routines into an archive, and says when it cannot because one of them was built without it.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"
programs=$SOURCE/testsuite/programs/check
export ACC2CUDA_EMULATE=1 ACC2CUDA_CACHE=$PWD/cache ASAN_OPTIONS=detect_leaks=0

acc2cuda-cc --check -c "$programs/faults_in_other_files.c" "$programs"/parts/{routines,more_routines}.c
ar rcs libroutines.a routines.o more_routines.o
acc2cuda-cc faults_in_other_files.o libroutines.a -o checked
expect 1 'in stale: the region reads gain' ./checked

# The regions' own routines are still checked, but scale_row calls one of this file's.
acc2cuda-cc -c "$programs/parts/more_routines.c"
acc2cuda-cc faults_in_other_files.o routines.o more_routines.o -o partly
expect 1 "in stale: warning: --check skips this region: the routine 'amplified' was not built with --check" ./partly
expect 1 'in dependent: sums[' ./partly
