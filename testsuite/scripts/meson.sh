#!/usr/bin/env bash
# Meson recognises the driver, and builds a thin archive, a shared library and a program with it.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

skip_if_sanitized
need meson ninja
cp -r "$SOURCE/testsuite/scripts/project" .
CC="acc2cuda-cc --emulate" expect 0 "" meson setup emulated project
expect 0 "" ninja -C emulated -j1
expect 0 "14950 on the device" emulated/app
lacks output warning
expect 0 "no work to do" ninja -C emulated
echo >>project/include/scale.h
expect 0 main.c.o ninja -C emulated -n

CC="acc2cuda-nvc --emulate" expect 0 "nvidia_hpc 24.1" meson setup -Dc_std=none as-nvc project
expect 0 "" ninja -C as-nvc -j1
expect 0 "14950 on the device" as-nvc/app

has_nvcc || skip "the rest needs the CUDA back end"
CC=acc2cuda-cc expect 0 "" meson setup cuda project
expect 0 "" ninja -C cuda -j1
expect 0 "14950 on the $(gpu_place)" cuda/app
lacks output warning
