#!/bin/bash
# Random expressions mean the same after translation, in host code and in device code.
# For a longer search, set RANDOM_EXPRESSION_SEEDS="$(seq 100)".
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

# clang computes with a wide bit-field in its declared type.
cc -dM -E - </dev/null | grep __clang__ >/dev/null && skip "cc is not gcc"

cc "$SOURCE/testsuite/scripts/parts/random_expressions.c" -o generate
for seed in ${RANDOM_EXPRESSION_SEEDS:-1 2 3}; do
    ./generate "$seed" >program.c
    cc -w program.c -o plain
    acc2cuda-cc --emulate -w program.c -o translated
    ./plain >wanted
    ./translated >got
    diff wanted got || fail "seed $seed"
done
