#!/usr/bin/env bash
# Under each linker, a program starts with an acc_register_library of its own, and without one.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

cat >tool.c <<'END'
#include <acc_callback.h>
#include <stdio.h>
void acc_register_library(acc_prof_reg add, acc_prof_reg remove, acc_prof_lookup_func look_up) { puts("registered"); }
END
acc2cuda-cc --emulate -c "$SOURCE/samples/saxpy.c" tool.c
for linker in bfd gold lld; do
    command -v ld.$linker >/dev/null || continue
    acc2cuda-cc --emulate -fuse-ld=$linker saxpy.o -o app
    expect 0 "" ./app
    acc2cuda-cc --emulate -fuse-ld=$linker saxpy.o tool.o -o app
    expect 0 registered ./app
done
