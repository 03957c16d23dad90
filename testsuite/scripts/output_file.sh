#!/usr/bin/env bash
# An output is written whole or not at all, and no name of a file reaches a shell.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

cp "$SOURCE/samples/saxpy.c" .
mkdir out tmp
export TMPDIR=$PWD/tmp
unchanged() {
    [[ $(<out/a.cu) == older && $(ls -A out) == a.cu && -z $(ls -A tmp) ]] || fail "$1 left: $(ls -A out tmp)"
}

echo older >out/a.cu
echo 'int main(void) { return missing; }' >bad.c
expect 1 "bad.c:1:" acc2cuda bad.c -o out/a.cu
unchanged "an error"

expect 1 "No space left" acc2cuda saxpy.c -o /dev/full
expect 1 "No space left" bash -c 'acc2cuda saxpy.c >/dev/full'
expect 1 "cannot write 'absent/a.cu'" acc2cuda saxpy.c -o absent/a.cu
printf 'int a%d;\n' {1..40} >long.c
printf '/* %0600d */\nint b%d;\n' {1,1,2,2,3,3,4,4,5,5,6,6,7,7,8,8} >>long.c
expect 1 "File too large" bash -c 'ulimit -f 4 && acc2cuda long.c -o out/a.cu'
unchanged "a write that fails half way"

# A C++ compiler that has its caller ended stands for an interrupt at the worst time.
# shellcheck disable=SC2016
printf '#!/bin/sh\nkill -TERM "$(cat pid)"\nexec sleep 60\n' >interrupt
chmod +x interrupt
ACC2CUDA_CXX=./interrupt expect 143 "" bash -c 'echo $$ >pid && exec acc2cuda-cc --emulate saxpy.c -o out/a.cu'
unchanged "an interrupt"

chmod 640 out/a.cu
ln -s out/a.cu link.cu
acc2cuda saxpy.c -o link.cu
[[ -L link.cu && $(stat -c %a out/a.cu) == 640 ]] || fail "the link or the permissions were lost"
contains out/a.cu __global__

# shellcheck disable=SC2016
name='it'\''s "a" $(touch ran) `touch ran`; \ , é'
mkdir "$name"
cp saxpy.c "$name/$name.c"
acc2cuda-cc --emulate "$name/$name.c" -o "$name/$name"
expect 0 "0 wrong" "$name/$name"
if has_nvcc; then
    acc2cuda-cc -c "$name/$name.c" -o "$name/$name.o"
    acc2cuda-cc "$name/$name.o" -o "$name/$name"
    expect 0 "0 wrong" "$name/$name"
    touch "$name.cu"
    expect 2 "whose shell would act on" acc2cuda-cc -c "$name.cu"
fi
[[ ! -e ran && -z $(ls -A tmp) ]] || fail "a shell saw a name, or a temporary file is left"
