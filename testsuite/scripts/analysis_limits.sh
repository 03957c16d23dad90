#!/usr/bin/env bash
# Past each limit of the analysis, a loop stays serial and the report says why.
set -euo pipefail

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
