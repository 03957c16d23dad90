#!/usr/bin/env bash
# The test runner and the benchmark table notice each way of being wrong.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

# A stand-in compiler that only defines _OPENACC keeps this quick.
mkdir -p prefix/bin prefix/lib cases
cp "$PREFIX/bin/acc2cuda-test" prefix/bin
cp -r "$PREFIX/lib/acc2cuda" prefix/lib
cat >prefix/bin/acc2cuda-cc <<'END'
#!/usr/bin/env bash
for word; do [[ $word == --* ]] || words+=("$word"); done
exec cc -D_OPENACC "${words[@]}"
END
chmod +x prefix/bin/acc2cuda-cc

# program NAME INSTRUCTION PLAIN-BODY TRANSLATED-BODY
program() {
    printf '%s\n' "${2:+/* test: $2 */}" '#include <stdio.h>' 'int main(void) {' '#ifndef _OPENACC' "$3;" '#else' "$4;" \
        '#endif' '}' >"cases/$1.c"
}
program pass_near '' 'puts("x=1.0000000 n=3")' 'puts("x=1.0000001 n=3")'
program pass_fails 'fails absent' '' 'fputs("absent", stderr); return 1'
program fail_far '' 'puts("1.000")' 'puts("1.001")'
program fail_integer '' 'puts("9007199254740993")' 'puts("9007199254740992")'
program fail_nan '' 'puts("1.0")' 'puts("nan")'
program fail_short '' 'puts("a")' ''
program fail_long '' '' 'puts("a")'
program fail_status '' '' 'return 3'
program fail_build '' '' 'not C'
program fail_no_failure 'fails absent' '' 'fputs("absent", stderr)'
program fail_report 'report fused' '' ''
program fail_variant 'also -Dputs=printf' 'puts("a"); puts("b")' 'puts("a"); puts("b")'
program fail_unknown 'tolerence 1' '' ''
program fail_hang 'timeout 2' '' 'extern unsigned sleep(unsigned); sleep(60)'
program skip_cuda 'needs cuda' '' ''

expect 1 "" prefix/bin/acc2cuda-test --emulate --build-only --work work cases
expect 1 "2 passed, 12 failed, 1 skipped" prefix/bin/acc2cuda-test --run-only --work work
for file in cases/*.c; do
    name=$(basename "$file" .c) verdict=${name%%_*}
    grep -qE "^${verdict^^} +cases.$name " output || fail "wrong verdict on $name: $(cat output)"
done

ratios() { echo "a a.tuned 1.5 1e-9" | awk -v card=card -f "$SOURCE/testsuite/bench/ratios.awk" results -; }
printf '%s\n' 'a ms=4.0 check=1.0e+00' 'a.tuned ms=2.0 check=1.0e+00' >results
expect 0 "goal missed" ratios
awk -f "$SOURCE/testsuite/bench/chart.awk" output >chart.svg
contains chart.svg ">2.00<"
echo 'a ms=2.5 check=1.0e+00' >>results
expect 0 " 1.25 " ratios
sed -i '1s/check=.*/check=1.00001e+00/' results
expect 1 WRONG ratios
sed -i '1s/check=.*/check=nan/' results
expect 1 WRONG ratios
sed -i '/^a ms/d' results
expect 1 "no result from a" ratios
