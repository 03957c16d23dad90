#!/bin/bash
# A pointer just past present data works as an end pointer. As the start of an absent array, it stops the program.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

program=$SOURCE/testsuite/scripts/parts/border_pointer.c
cc -w "$program" -o serial

for flags in -O1 --disable=all; do
    acc2cuda-cc --emulate -w "$flags" "$program" -o translated
    for use in affine only_back last_few walk straddling gather tail tail_in_routine temporary routine shift member integer; do
        ./translated $use >actual 2>errors || fail "$use stopped with $flags: $(cat errors)"
        ./serial $use | cmp - actual || fail "$use is wrong with $flags"
        case $use in
        affine | only_back | last_few | walk | straddling) lacks errors warning ;;
        *) contains errors "is taken to be the end of that" ;;
        esac
    done
    for use in reversed reversed_store reversed_inner one_based one_based_in_routine view reversed_member; do
        expect 1 "is taken not to be present" ./translated $use
    done
done
