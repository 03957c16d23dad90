#!/bin/bash
# What is generated for the samples and benchmarks keeps to the width, says when each kernel runs and works each
# count out once; and --report leaves out a bound that nobody could read.
# shellcheck source=testsuite/scripts/lib/common.sh
. "$SOURCE/testsuite/scripts/lib/common.sh"

# Prints what is wrong with the launchers and the lines of a generated file.
faults() {
    awk 'length > 110 { print FILENAME ":" FNR ": past the width" }
        /^static void launch_/ { in_launcher = 1; is_announced = 0; split("", counts) }
        !in_launcher { next }
        /\/\* (When|Else, when|Otherwise|Always)/ { is_announced = 1 }
        /launch\(region/ && !is_announced { print FILENAME ":" FNR ": no comment says when this runs" }
        match($0, /_count[_0-9]* = .* \? .*;$/) {
            value = substr($0, index($0, "="))
            if (counts[value]++) print FILENAME ":" FNR ": a count is worked out again"
        }
        /^}/ { in_launcher = 0 }' "$1"
}

cat >planted.cu <<END
static void launch_f_1(int n)
{
    long i_count = n > 0 ? (long)n : 0L;
    long j_count = n > 0 ? (long)n : 0L;
    acc2cuda::launch(region, f_1_grid, $(printf 'argument, %.0s' {1..10})n);
}
END
[[ $(faults planted.cu | wc -l) == 3 ]] || fail "the planted faults are not found: $(faults planted.cu)"

for program in "$SOURCE"/samples/*.c "$SOURCE"/testsuite/bench/*.c; do
    ! grep -qE 'test: (needs|ranks)' "$program" || continue
    output=$(basename "$program" .c).cu
    (cd "$(dirname "$program")" && acc2cuda "$(basename "$program")") >"$output" 2>messages || fail "$(cat messages)"
    [[ -z $(faults "$output") ]] || fail "$(faults "$output")"
done

cat >bounds.c <<'END'
void scatter(int n, int m, int row, int column, double *a)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            a[i * row + j * column] = 1;
}
END
acc2cuda --report bounds.c -o bounds.cu 2>report
contains report "implicit copy(a[...:...])"
[[ -z $(faults bounds.cu) ]] || fail "$(faults bounds.cu)"
