#!/usr/bin/env bash
# Follows docs/tutorial.md: makes each `diff` block's edit, runs each `sh` block, and finds each line of a `text`
# block in what that printed. In those lines, ... stands for any text.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

edit() {
    local before after program
    before=$(sed -n 's/^[ -]//p' block) after=$(sed -n 's/^[ +]//p' block) program=$(<heat.c)
    [[ $program == *"$before"* ]] || fail "heat.c lacks: $before"
    printf '%s\n' "${program/"$before"/"$after"}" >heat.c
}

find_lines() {
    local line
    sed 's/[][\\*^$]/\\&/g; s/\.\.\./.*/g' block | while IFS= read -r line; do
        grep -qx -- "$line" output || { cat output && fail "no line matches: $line"; }
    done
}

{ has_gpu && has_nvcc; } || export ACC2CUDA_EMULATE=1
cp "$SOURCE/docs/tutorial/heat.c" .
commands=0
while IFS= read -r line; do
    case $line in
    '```'?*) kind=${line#'```'} && : >block ;;
    '```')
        case $kind in
        diff) edit ;;
        sh) expect 0 "" bash -e block </dev/null && commands=$((commands + 1)) ;;
        text) find_lines ;;
        *) fail "a block of unknown kind: $kind" ;;
        esac
        ;;
    *) printf '%s\n' "$line" >>block ;;
    esac
done <"$SOURCE/docs/tutorial.md"
((commands > 0)) || fail "the tutorial has no commands"
