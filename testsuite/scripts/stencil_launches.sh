#!/bin/bash
# Time loops that --report calls fused really do run in a few launches.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

# Prints each loop that made no launch, or more than its program expects.
excesses() {
    ACC_NOTIFY=1 "$@" 2>&1 >/dev/null | awk '
        function check() { if (name && (launches == 0 || launches > most)) print name ": " launches " launches" }
        $1 == "expect" { check(); name = $2; most = $3; launches = 0 }
        / launch / { launches++ }
        END { check(); if (!name) print "nothing was expected" }'
}

for program in ways_of_writing copies_back integers edges_by_cases; do
    acc2cuda-cc --emulate "$SOURCE/testsuite/programs/stencil/$program.c" -lm -o $program
    excesses ./$program >found
    [[ ! -s found ]] || fail "$program: $(cat found)"
done
ACC2CUDA_FUSION=never excesses ./copies_back >found
contains found "interior: "
