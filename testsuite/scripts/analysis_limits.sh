#!/usr/bin/env bash
# Past each limit of the analysis, a loop stays serial and the report says why. Programs that are only
# large translate in little memory, keep their parallel loops, and give the right answers.
# shellcheck source=testsuite/scripts/lib/common.sh
source "$SOURCE/testsuite/scripts/lib/common.sh"

# repeat COUNT TEXT: the text that many times, with @ replaced by a number.
repeat() {
    for ((k = 0; k < $1; k++)); do printf '%s\n' "${2//@/$k}"; done
}

# stays_serial REASON PARAMETERS BODY
stays_serial() {
    printf 'void f(int n, double *a %s) {\n#pragma acc kernels\n%s\n}\n' "$2" "$3" >input.c
    acc2cuda --report input.c -o out.cu 2>report.txt
    grep -q "stays serial: $1" report.txt || { echo "no loop stays serial because $1" && exit 1; }
}

stays_serial 'its loops are nested too deeply' '' "$(repeat 40 'for (int i@ = 0; i@ < n; i@++)') a[i0] = i39;"
stays_serial 'it writes too many outer variables' "$(repeat 501 ', double t@')" \
    "for (int i = 0; i < n; i++) { $(repeat 501 't@ = t@ * 2 + a[i];') }"
stays_serial 'too many of its pointers may overlap' "$(repeat 50 ', double *p@')" \
    "for (int i = 0; i < n; i++) { $(repeat 50 'p@[i] += 1;') }"

# translates KIND SIZE: writes KIND.c. A cost that doubled at each step would pass these limits many times over.
translates() {
    "$SOURCE/testsuite/bench/growing-program" "$1" "$2" kernels clauses >"$1.c"
    (
        # The sanitizers reserve more addresses than any such limit allows.
        [[ ${ACC2CUDA_FLAGS:-} == *sanitize* ]] || ulimit -v 2000000
        acc2cuda --report "$1.c" -o out.cu 2>report.txt
    ) || fail "$1 of size $2 is not translated: $(tail -1 report.txt)"
}
is_parallel() { translates "$@" && contains report.txt 'loop i is independent'; }

for kind in chain_of_{doubles,hashes,indices,clamps,constants,local_constants} chain_to_a_bound \
    chain_in_a_{stencil,stencil_test,product,product_index} calls_{nested,nested_in_an_index,at_each_level}; do
    is_parallel "$kind" 40
done
translates nest_with_recurrence 40
is_parallel ifs_choosing 100
is_parallel loops_in_a_loop 100
is_parallel reactions_in_place 60

# One program runs them all.
mkdir parts
mv chain_*.c calls_*.c nest_*.c ifs_*.c loops_*.c reactions_*.c parts
for part in parts/*.c; do
    name=$(basename "$part" .c)
    echo "#define work work_$name"
    echo "#define main main_$name"
    sed -E "s/\b([xf][0-9]+|larger|next)\b/${name}_\1/g" "$part"
    printf '#undef %s\n' work main
    calls+="main_$name();"
done >all.c
echo "int main(void) { $calls }" >>all.c
acc2cuda-test --emulate all.c

is_parallel reactions_in_place 300
is_parallel reactions_with_outer_array 300
is_parallel reactions_declared_first 600

# Each guard puts one more minimum or maximum around a bound, which must not double its length.
cat >guards.c <<'END'
typedef struct {
    double *data;
} Grid;

void sweep(Grid to, Grid from, int z0, long *z1, unsigned char y1, int x0, int x1, unsigned nz, long ny, short nx)
{
#pragma acc kernels present(to.data[0:1080], from.data[0:1080], z1[0:1])
    for (int z = z0; z < *z1; z++)
        for (unsigned y = 0; y < y1; y++)
            for (int x = x0; x <= x1; x++) {
                if (!(z >= 1 && z < nz && y >= 1 && y < ny && x >= 1 && x < nx))
                    continue;
                to.data[(z * 10 + y) * 12 + x] =
                    from.data[((z - 1) * 10 + y) * 12 + x] + from.data[((z + 1) * 10 + y) * 12 + x] +
                    from.data[(z * 10 + y - 1) * 12 + x] + from.data[(z * 10 + y) * 12 + x + 1];
            }
}
END
acc2cuda guards.c -o out.cu
contains out.cu 'extremes::'
(($(wc -l <out.cu) < 2000)) || fail "the bounds of guards.c take $(wc -l <out.cu) lines"
acc2cuda-cc --emulate -c guards.c

# With many candidates for each end of a section, none is compared with every other.
cat >ends.c <<'END'
void sweep(float *to, const float *from, unsigned long n1, unsigned n2, unsigned nx, long nz, unsigned long ny)
{
#pragma acc parallel loop
    for (short z = 0; z < 8; z++)
        for (unsigned long y = 0; y < 9; y++)
            for (unsigned x = 0; x < nx; x++)
                if (z >= 1 && z < nz && y >= 1 && y < ny && x >= 1 && x < 15) {
                    if ((unsigned long)x - 2 <= 7)
                        to[(z * n1 + y) * n2 + x] =
                            from[((z - 1) * n1 + y) * n2 + x] + from[((z + 1) * n1 + y) * n2 + x] +
                            from[(z * n1 + (y - 1)) * n2 + x] + from[(z * n1 + (y + 1)) * n2 + x] +
                            from[(z * n1 + y) * n2 + (x - 1)] + from[(z * n1 + y) * n2 + (x + 1)];
                } else {
                    to[(z * n1 + y) * n2 + x] = 1;
                }
}
END
acc2cuda ends.c -o out.cu
(($(wc -l <out.cu) < 6000)) || fail "the bounds of ends.c take $(wc -l <out.cu) lines"
