#!/bin/bash
# Random stencil time loops leave every array as they do unoptimised: as serial C beside the emulator, where
# --disable=all is slow, and with that flag on a GPU, if there is one.
# For a longer search, set RANDOM_STENCIL_SEEDS="$(seq 100)".
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"
parts=$SOURCE/testsuite/scripts/parts

# build OUTPUT COMPILER [FLAG...]
build() {
    "${@:2}" -I"$parts" loops.c -lm -o "$1" >log 2>&1 || fail "seed $seed: $(tail log)"
}

# compare SCALE TRIALS
compare() {
    ./plain write "$@" | ACC2CUDA_FUSION=always ./fused check "$@" || fail "seed $seed at scale $1"
}

# Prints the comment that introduces each loop that the last build fused.
fused_loops() {
    awk -F : 'NR == FNR { if (/time-fusion: up to/) is_fused[$2]; next }
        /^\/\* Of / { kind = $0 }
        FNR in is_fused { print kind }' log loops.c
}

cc -O1 "$parts/random_stencils.c" -o generate
: >report
for seed in ${RANDOM_STENCIL_SEEDS:-1}; do
    ./generate "$seed" 8 >loops.c
    build plain cc -O1
    build fused acc2cuda-cc --emulate --report
    { cat log && fused_loops; } >>report
    compare 1 2
    if has_gpu && has_nvcc; then
        build plain acc2cuda-cc --disable=all
        build fused acc2cuda-cc
        compare 3 8
    fi
done
contains report "Of floating values."
contains report "Of integers"
contains report "with edges by cases"
contains report "change places"
