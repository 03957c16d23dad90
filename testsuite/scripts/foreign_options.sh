#!/usr/bin/env bash
# Other compilers' options are accepted if they cannot change a result, and else followed or refused.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

cat >plain.c <<'END'
#include <stdio.h>
int main(void)
{
#ifdef _OPENMP
    puts("OpenMP");
#endif
    printf("char %d\n", (char)200);
}
END
cp "$SOURCE/samples/saxpy.c" .
acc2cuda saxpy.c -o wanted.cu

idle=(-acc=noautopar "-acc=gpu,host" "-ta=tesla,host" -acc=sync -Mkeepasm -Mnoopenmp -c++libs -cudalibs -acclibs
    -noswitcherror -tp host -tp=zen3 -ta=tesla:kepler "-ta=nvidia,cc3x,fermi+" -gpu=ccall-major -gpu=tripcount:host
    -gpu=mem:separate:pinnedalloc "-gpu=maxregcount:64,lto" -Mnovect -Mconcur=allcores -Mflushz -alias=ansi
    --diag_suppress 177 -cudalib=nvtx3 -KPIC -R/absent -rpath /absent -qopt-report=5 -xCORE-AVX2 -fp-model precise
    -znow -z relro -umain -B /absent -B/absent --pipe --std gnu11 --define-macro=UNUSED -pass-exit-codes
    -Xclang -fno-pch-timestamp -mllvm -inline-threshold=9 -target "$(cc -dumpmachine)" -Qunused-arguments
    -Rpass=inline -ferror-limit=3 -fvectorize -foffload=nvptx-none -fopenacc-dim=32 -fno-common)
expect 0 "" acc2cuda "${idle[@]}" saxpy.c -o got.cu
lacks output "unknown option"
cmp got.cu wanted.cu
for compiler in gcc clang; do
    command -v $compiler >/dev/null || continue
    [[ $compiler == gcc || ${ACC2CUDA_FLAGS:-} != *sanitize* ]] || continue
    expect 0 "" acc2cuda-cc --emulate --cc=$compiler "${idle[@]}" -B saxpy.c -o app
    if [[ $compiler == gcc ]]; then contains output "gcc is not clang"; else lacks output warning; fi
    expect 0 "0 wrong" ./app
    expect 0 NOW readelf -d app
done

# An en dash, as a makefile has it that was copied from a typeset page.
dash=$'\xe2\x80\x93'
expect 0 "taking it as '-mp'" acc2cuda-cc --emulate "${dash}ta=tesla" "${dash}mp" plain.c -o plain
expect 0 OpenMP ./plain
cp plain.c "${dash}file.c"
expect 0 "" acc2cuda-cc --emulate -c "${dash}file.c"
lacks output hyphen

runs() {
    acc2cuda-cc --emulate "${@:2}" plain.c -o plain
    expect 0 "$1" ./plain
}
runs "char 200" -Muchar
runs "char -56" -Muchar -Mschar
runs OpenMP -Xclang -fopenmp
runs char -mp -Mnoopenmp
lacks output OpenMP

expect 0 "-fsyntax-only" acc2cuda-cc --verbose -fsyntax-only plain.c
expect 0 "ignoring the unknown option '-Mfrobnicate'" acc2cuda-cc -Mfrobnicate -noswitcherror -fsyntax-only plain.c
expect 2 "unknown option '-Mfrobnicate'" acc2cuda-cc -Mfrobnicate -fsyntax-only plain.c
expect 2 "'zeroinit' in '-gpu=zeroinit' is not supported" acc2cuda -gpu=zeroinit saxpy.c
expect 2 "with '-fsingle-precision-constant'" acc2cuda -Mfcon saxpy.c
expect 2 "with '--target=riscv32-linux-gnu'" acc2cuda -target riscv32-linux-gnu saxpy.c
expect 0 "'-ftrapv' does not apply" acc2cuda -ftrapv saxpy.c -o got.cu
expect 0 -arch=sm_90 acc2cuda --cflags -gencode arch=compute_90,code=sm_90
expect 0 "" acc2cuda-cc -acc -noacc -c saxpy.c
# shellcheck disable=SC2086 # a sanitized build has several flags there
cc ${ACC2CUDA_FLAGS:-} saxpy.o -lm -o serial
expect 0 "0 wrong" ./serial

# The two-step build cannot forget the sign of char.
if [[ $(uname -m) == x86_64 ]]; then
    acc2cuda -funsigned-char plain.c -o plain.cu
    read -ra cflags < <(acc2cuda --emulate --cflags)
    expect 1 "--cflags -funsigned-char" c++ "${cflags[@]}" -fsyntax-only -x c++ plain.cu
fi
