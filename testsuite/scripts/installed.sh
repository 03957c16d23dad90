#!/usr/bin/env bash
# An installation, moved elsewhere, serves the two-step build, pkg-config and find_package.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

skip_if_sanitized
cmake --install "$PREFIX" --prefix first >/dev/null
mv first moved
export PATH=$PWD/moved/bin:$PATH
[[ $(acc2cuda --cflags) == "-I$PWD/moved/"* ]] || fail "the flags lead elsewhere: $(acc2cuda --cflags)"
! grep -rlI -e "$SOURCE" -e "$PREFIX" moved || fail "installed files name the checkout"

expect 0 __NVCOMPILER_MAJOR__ moved/bin/acc2cuda-nvc -dM -E -x c /dev/null

# gcc has an acc_prof.h of its own.
for header in acc_callback.h acc_prof.h accelmath.h; do
    expect 0 "moved/" acc2cuda-cc -M -x c - <<<"#include <$header>"
    grep -qE "moved/[^ ]*include/$header" output || fail "$header is another compiler's"
done
acc2cuda-cc --emulate -fPIC -shared moved/share/doc/acc2cuda/samples/python/fields.c -o libfields.so
expect 0 "$PWD/moved/lib/libacc2cuda_emulator_shared.so.1" ldd libfields.so

cp moved/share/doc/acc2cuda/samples/saxpy.c .
acc2cuda saxpy.c -o out.cu
read -ra cflags < <(acc2cuda --emulate --cflags)
read -ra libs < <(acc2cuda --emulate --libs)
c++ -x c++ out.cu "${cflags[@]}" -c -o out.o
c++ out.o "${libs[@]}" -o app
expect 0 "0 wrong" ./app
if has_nvcc; then
    read -ra flags < <(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs acc2cuda)
    nvcc out.cu "${flags[@]}" -o app
    expect 0 "0 wrong" ./app
    read -ra flags < <(acc2cuda --cflags --libs)
    nvcc out.cu "${flags[@]}" -o app
    expect 0 "0 wrong" ./app
fi

cp -r "$SOURCE/testsuite/scripts/project" .
cmake -S project -B build -DCMAKE_PREFIX_PATH="$PWD/moved" -DACC2CUDA_EMULATE=ON >/dev/null
expect 0 "main.c:12:" cmake --build build
expect 0 "14950 on the device" build/app
lacks output warning
sed -i 's/OFFSET 1/OFFSET 2/' project/include/scale.h
expect 0 "" cmake --build build
expect 0 "15050 on the device" build/app
if has_nvcc; then
    cmake build -DACC2CUDA_EMULATE=OFF >/dev/null
    expect 0 "" cmake --build build --clean-first
    expect 0 "15050 on the $(gpu_place)" build/app
fi
