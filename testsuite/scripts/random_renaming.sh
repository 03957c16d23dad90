#!/bin/bash
# Renaming what a program declares changes nothing but names in its translation and its report.
# RANDOM_RENAMING_SEEDS="$(seq 5)" tries those seeds on every program; RANDOM_RENAMING_PROGRAMS names others.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"
parts=$SOURCE/testsuite/scripts/parts
export LC_ALL=C

programs() (
    cd "$SOURCE"
    if [[ -n ${RANDOM_RENAMING_PROGRAMS:-} ]]; then
        xargs -n 1 <<<"$RANDOM_RENAMING_PROGRAMS"
    else
        printf '%s\n' samples/*.c testsuite/bench/*.c testsuite/programs/*/*.c testsuite/scripts/parts/spellings/*.c |
            awk -v all="${RANDOM_RENAMING_SEEDS:+1}" 'all || !/programs/ || /stencil/ || length % 8 == 0'
    fi
)

# instruction WORD: what follows `test: WORD` in the program.
instruction() { sed -nE "s,.*test: ($1) ,,p" "$file" | sed 's, *\*/.*,,'; }

# Writes the program with no macros left, in its directives either, where the preprocessor leaves them.
preprocess() {
    local flags
    mapfile -t flags < <(instruction flags | grep -oE -- '(^| )-(D|U|std=|fopenmp)[^ ]*' | tr -d ' ')
    cc -E -dD -D_OPENACC=202211 -isystem "$SOURCE/runtime/include" "${includes[@]}" "${flags[@]}" "$file" >whole.i || return
    # A macro may have the name of a clause; there it is hidden from expansion.
    awk '/^#(define|undef) /; sub(/^#pragma/, "@") && $2 ~ /^(acc|mint|omp)$/ {
            for (i = depth = 0; ++i <= length($0);) {
                if (!depth && substr($0, i) ~ /^(tile|copy|copyin|copyout|create|present|delete) *\(/) printf "hidden_"
                depth += (substr($0, i, 1) == "(") - (substr($0, i, 1) == ")")
                printf "%s", substr($0, i, 1)
            }
            print ""
        }' whole.i | cc -E -P -w -undef - | sed 's/hidden_//g' >pragmas.i
    awk '/^#pragma (acc|mint|omp) / { do getline <"pragmas.i"; while (!sub(/^ *@/, "#pragma ")) }
        !/^#(define|undef) / { print; next } { print "" }' whole.i
}

# translate NAME: from NAME/program.c, so that the files' names are the same.
translate() { (cd "$1" && acc2cuda --report "${options[@]}" program.c -o program.cu >report 2>&1); }

same() { awk -f "$parts/same_but_for_names.awk" table {plain,renamed}/program.cu {plain,renamed}/report; }

# try SEED WAY
try() {
    ./rename "$1" "$2" table <plain/program.c >renamed/program.c || return
    translate renamed || { grep -m 3 -A 2 error renamed/report || tail -n 3 renamed/report; return 1; }
    same
}

cc -O1 "$parts/random_renaming.c" -o rename
mkdir plain renamed
includes=()
! has_nvcc || includes+=(-isystem "$(dirname "$(command -v nvcc)")/../include")
! command -v mpicc >/dev/null || for folder in $(mpicc --showme:incdirs); do includes+=(-isystem "$folder"); done

# The comparison takes other names, and nothing else.
echo 'a x' >table
echo 'int f(int a, int b) { return acc2cuda::min(a, b) * a + 1; }' >plain/program.cu
echo 'p.c:1:5: a is private' >plain/report
for change in '' 's/\* x/* y/' 's/(x, y)/(y, x)/' s/min/max/ 's/+ 1/+ 2/' 's/int y/long y/' s/private/shared/ 's/x is/y is/'; do
    sed "$change" <<<'int g(int x, int y) { return acc2cuda::min(x, y) * x + 1; } // g' >renamed/program.cu
    sed "$change" <<<'p.c:1:7: x is private' >renamed/report
    if [[ -z $change ]]; then expect 0 '' same; else expect 1 became same; fi
done

tried=0 failed=0
for program in $(programs); do
    file=$(cd "$SOURCE" && realpath "$program")
    if grep -q 'test: emulator-only' "$file" && grep -q 'include <cuda' "$file"; then
        echo "Leaving out $program, which is written for the emulator's CUDA headers"
        continue
    fi
    if ! preprocess >plain/program.c 2>errors; then
        [[ -n $(instruction 'needs|ranks') ]] || fail "$program: $(cat errors)"
        echo "Leaving out $program, whose headers are not installed"
        continue
    fi
    mapfile -t options < <(instruction 'flags|acc-flags' | grep -oE -- '(--|-std=|-f)[^ ]+' || true)
    translate plain || fail "$program: $(cat plain/report)"
    for seed in ${RANDOM_RENAMING_SEEDS:-1}; do
        for way in apart together; do
            tried=$((tried + 1))
            try "$seed" "$way" >difference 2>&1 && continue
            failed=$((failed + 1))
            echo "$program, seed $seed, $way: $(cat difference)"
            [[ -z ${RANDOM_RENAMING_KEEP:-} ]] || {
                kept=$RANDOM_RENAMING_KEEP/$(basename "$program" .c)-$seed-$way
                mkdir -p "$kept" && cp -r plain renamed table "$kept"
            }
        done
    done
done
((tried > 0 && failed == 0)) || fail "$failed of $tried renamings changed more than names"
echo "$tried renamings changed only names"
