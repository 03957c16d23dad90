#!/bin/bash
# Random stencil time loops leave every array as they do with no optimisation.
# For a longer search, set RANDOM_STENCIL_SEEDS="$(seq 100)". A GPU, if there is one, runs them on larger grids too.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"
parts=$SOURCE/testsuite/scripts/parts

# compare SCALE TRIALS [FLAG]
compare() {
    acc2cuda-cc "${@:3}" -I"$parts" --disable=all loops.c -lm -o plain 2>log || fail "seed $seed: $(tail log)"
    acc2cuda-cc "${@:3}" -I"$parts" --report loops.c -lm -o fused >>report 2>&1 || fail "seed $seed: $(tail report)"
    ./plain write "$1" "$2" | ACC2CUDA_FUSION=always ./fused check "$1" "$2" || fail "seed $seed ${3:-}"
}

cc -O1 "$parts/random_stencils.c" -o generate
: >report
for seed in ${RANDOM_STENCIL_SEEDS:-1}; do
    ./generate "$seed" 8 >loops.c
    compare 1 2 --emulate
    if has_gpu && has_nvcc; then
        compare 3 8
    fi
done
contains report "time-fusion: up to"
contains report "change places"
