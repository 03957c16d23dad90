#!/bin/bash
# Random loop nests give the same results as serial C, with every optimisation and with none.
# For a longer search, set RANDOM_NEST_SEEDS="$(seq 100)".
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

cc -O1 "$SOURCE/testsuite/scripts/parts/random_nests.c" -o generate
: >report
for seed in ${RANDOM_NEST_SEEDS:-1}; do
    ./generate "$seed" 40 >nests.c
    cc -w nests.c -o serial
    ./serial >expected
    for flag in --report --disable=all; do
        acc2cuda-cc --emulate "$flag" nests.c -o translated >>report 2>&1 || fail "seed $seed: $(tail report)"
        ./translated >actual || fail "seed $seed with $flag ended with status $?"
        diff expected actual || fail "seed $seed with $flag differs from serial C"
    done
done
# The nests must keep reaching the mappings that they are there to test.
for mapping in grid vectorise transpose histogram rows; do
    contains report "$mapping:"
done
