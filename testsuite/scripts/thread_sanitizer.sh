#!/bin/bash
# The runtime's own code has no data race when several threads use it, or watch it.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

# Older versions of the sanitizer cannot start under wide address randomisation.
run() {
    if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

echo 'int main(void) { return 0; }' >probe.c
{ cc -fsanitize=thread probe.c -lcmocka -o probe && run ./probe; } || skip "ThreadSanitizer or CMocka is missing"

flags=(-g -fsanitize=thread -D_GNU_SOURCE -I"$SOURCE" -I"$SOURCE/runtime/include")
for file in "$SOURCE"/runtime/{*,backends/emulator}/*.c; do
    name=${file#"$SOURCE"/}
    [[ $name != runtime/interposer/* ]] || continue
    cc "${flags[@]}" -c "$file" -o "${name//\//_}.o"
done
cc "${flags[@]}" "$SOURCE"/testsuite/runtime/{threads_test,helpers}.c ./*.o -lcmocka -lm -o threads
expect 0 "PASSED" run ./threads
ACC_TIME=1 ACC_TRACE=trace.json expect 0 "time by region" run ./threads
ACC_TUNE=tuning.txt expect 0 "PASSED" run ./threads
contains tuning.txt counting

# The same under generated code, with its graphs, joins, kept data and scalars on the device.
solver=$SOURCE/testsuite/programs/runtime/threads_solving.c
cc -pthread "$solver" -o serial
acc2cuda "$solver" -o solver.cu
c++ "${flags[@]}" -std=gnu++17 -DACC2CUDA_EMULATE -x c++ solver.cu -x none ./*.o -o solver
ACC_NOTIFY=1 expect 0 "graph" run ./solver
contains output "$(./serial | cut -c 1-7 | tail -n 1)"
contains output "joined"
expect 0 "" run ./solver

# The shared heap.
acc2cuda -gpu=managed "$SOURCE/testsuite/programs/managed/threads.c" -o heap.cu
c++ "${flags[@]}" -std=gnu++17 -DACC2CUDA_EMULATE -x c++ heap.cu -x none ./*.o -o heap
ACC_NOTIFY=1 expect 0 "in managed memory" run ./heap
