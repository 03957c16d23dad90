#!/usr/bin/env bash
# A project fetches acc2cuda from a git URL, builds it and uses it.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

skip_if_sanitized
mkdir repository
tar -C "$SOURCE" --exclude=./.git --exclude='./build*' -c . | tar -C repository -x
git -C repository init -q -b main
git -C repository add .
git -C repository -c user.name=test -c user.email=test@localhost commit -qm "A copy of the checkout"

cp -r "$SOURCE/testsuite/scripts/project" .
expect 0 "building for the emulator" cmake -S project -B build -DREPOSITORY="file://$PWD/repository" \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
expect 0 "main.c:12:" cmake --build build --parallel 2
expect 0 "14950 on the device" build/app
