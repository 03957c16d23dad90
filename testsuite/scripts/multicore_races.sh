#!/bin/bash
# Code for the host's cores has no data race. ThreadSanitizer cannot see how libgomp orders its threads, so the
# programs use LLVM's runtime, whose Archer tool tells it.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

[[ ${ACC2CUDA_FLAGS:-} != *sanitize* ]] || skip "ThreadSanitizer goes with no other sanitizer"
archer=$(compgen -G '/usr/lib/llvm-*/lib/libarcher.so' | tail -n 1) || skip "LLVM's OpenMP runtime is missing"
# Older versions of the sanitizer cannot start under wide address randomisation.
run() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}
echo 'int main(void) { return 0; }' >probe.c
{ cc -fsanitize=thread probe.c -o probe && run ./probe; } || skip "ThreadSanitizer is missing"

flags="-O0 -g -fsanitize=thread -L${archer%/*} -Wl,-rpath,${archer%/*}"
export OMP_TOOL_LIBRARIES=$archer TSAN_OPTIONS="ignore_noninstrumented_modules=1 halt_on_error=1"

cat >race.c <<'END'
/* test: self-checking */
int main(void)
{
    static int sums[7], at[3000];
    for (int i = 0; i < 3000; i++)
        at[i] = i % 7;
#pragma acc parallel loop
    for (int i = 0; i < 3000; i++)
        sums[at[i]] += i;
    return 0;
}
END
expect 1 "ThreadSanitizer: data race" run acc2cuda-test --multicore --verbose --acc-flags "$flags" race.c

# The variants beside the emulator are left out, since it switches stacks.
cp -r "$SOURCE/testsuite/programs/multicore" .
sed -i 's/test: also [^*]*//' multicore/*.c
read -ra more <<<"${MULTICORE_RACES_PROGRAMS:-}"
run acc2cuda-test --multicore --verbose --jobs 1 --acc-flags "$flags" multicore "${more[@]}" \
    "$SOURCE"/testsuite/programs/{planning/counted_gangs,soundness/levels_that_show}.c
run "$SOURCE/testsuite/generator/hunt" --generator "$PREFIX/testsuite/generate-programs" \
    --prefix "$PREFIX" --jobs 1 --multicore --no-coverage --flags "$flags" --batch 40 1 "${MULTICORE_RACES_SEEDS:-40}"
