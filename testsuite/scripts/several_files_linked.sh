#!/usr/bin/env bash
# The link step fuses across objects and archives, keeps timers true, and remembers its work.
# shellcheck source=testsuite/scripts/lib/several_files.sh
. "$SOURCE/testsuite/scripts/lib/several_files.sh"

expect 0 "main.c, step.c, timer.c are planned together" acc2cuda-cc --report --keep main.c step.c timer.c -o app
contains output "time-fusion: up to 8 steps a pass"
contains app.merged.acc.cu DeferWaits
is_fused ./app
lacks app "acc2cuda source"

# The clock is never read while a step is held back.
acc2cuda-cc -c step.c timer.c
acc2cuda-cc -DTICK_EVERY=16 main.c step.o timer.o -o app
is_fused ./app
order=$(grep -oE '^tick| launch ' notices | uniq | tr -d '\n')
[[ $order == "tick launch tick launch tick launch tick" ]] || fail "the order is: $order"
expect 0 "the call of 'now'" acc2cuda-cc --report -DTICK_EVERY=1 main.c step.o timer.o -o ticking
contains output "they gain nothing together"
is_unfused ./ticking

# A region that is still waited for does not hide the gain of another.
{ cat step.c && printf 'void clear(double *u)\n{\n#pragma acc \\\n serial copy(u[0:1])\n*u = 0;\n}\n'; } >two.c
acc2cuda-cc main.c two.c timer.o -o app
is_fused ./app

# The link needs neither the sources nor the options that they were compiled with.
acc2cuda-cc -O2 -c main.c step.c timer.c
acc2cuda-cc -DTICK_EVERY=1 -O2 -c main.c -o ticking.o
rm main.c heat.h
echo "not C any more" >step.c
expect 0 "" acc2cuda-cc main.o step.o timer.o -o app
[[ ! -s output ]] || fail "the link says: $(cat output)"
is_fused ./app

# A member that the link leaves alone must stay out, though it calls the step.
echo 'void step(), missing(void); void unused(void) { step(); missing(); }' >unused.c
acc2cuda-cc -O2 -c unused.c
cp step.o a_step_with_a_long_name.o
ar rcs libheat.a unused.o a_step_with_a_long_name.o timer.o
ar rcs libwhole.a main.o step.o timer.o
for inputs in "main.o libheat.a" "main.o -L. -lheat -lheat" "-Wl,--whole-archive libwhole.a -Wl,--no-whole-archive" \
    "main.o libheat.a -Wl,--dependency-file=app.d"; do
    # shellcheck disable=SC2086
    expect 0 "are planned together" acc2cuda-cc --report $inputs -o app
    is_fused ./app
done
lacks app.d merged
# The other linkers trace members in another way.
if command -v ld.gold >/dev/null; then
    expect 0 "are planned together" acc2cuda-cc --report -fuse-ld=gold main.o libheat.a -o app
    is_fused ./app
fi

# With nothing changed, neither a gain nor the lack of one is worked out again.
acc2cuda-cc ticking.o step.o timer.o -o app
for main in ticking.o main.o; do
    expect 0 "the cache answers" acc2cuda-cc -v --report $main step.o timer.o -o app
    lacks output merged.cu
done
contains output "time-fusion: up to 8 steps a pass"
is_fused ./app

# Another compiler, or a damaged entry, is a miss.
printf '#!/bin/sh\nexec c++ "$@"\n' >other-c++
chmod +x other-c++
ACC2CUDA_CXX=$PWD/other-c++ expect 0 merged.cu acc2cuda-cc -v main.o step.o timer.o -o app
truncate -s -9 "$ACC2CUDA_CACHE"/*
truncate -s 300M "$ACC2CUDA_CACHE"/{old.acc2cuda-link,not-ours}
touch -d yesterday "$ACC2CUDA_CACHE"/{old.acc2cuda-link,not-ours}
expect 0 merged.cu acc2cuda-cc -v main.o step.o timer.o -o app
is_fused ./app
[[ ! -e $ACC2CUDA_CACHE/old.acc2cuda-link && -e $ACC2CUDA_CACHE/not-ours ]] || fail "the cache evicts wrongly"

ACC2CUDA_CACHE=$PWD/expected/cache expect 0 "are planned together" acc2cuda-cc --report main.o step.o timer.o -o app
ACC2CUDA_CACHE='' XDG_CACHE_HOME=$PWD/xdg acc2cuda-cc ticking.o step.o timer.o -o app
ACC2CUDA_CACHE='' XDG_CACHE_HOME='' HOME=$PWD/home acc2cuda-cc ticking.o step.o timer.o -o app
ls xdg/acc2cuda/* home/.cache/acc2cuda/* >/dev/null
