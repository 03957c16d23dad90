#!/bin/bash
# Files as people save them, and pragmas as people write them, give one translation, with gcc and with clang.
# shellcheck source=testsuite/scripts/lib/common.sh
source "$SOURCE/testsuite/scripts/lib/common.sh"

# Writes a program whose directive is $1, after the lines in $2.
program() {
    printf '%s\n' "${2:-}" 'double f(double *a)' '{' '    double top = 0;' "$1" '    for (int i = 0; i < 64; i++)' \
        '        top = a[i] > top ? a[i] : top;' '    return top;' '}'
}

# The code that $1 becomes, without what tells where it came from.
translation() {
    acc2cuda --cc="$cc" --verify "$1" -o out.cu || fail "$1 was refused with $cc"
    LC_ALL=C sed -E '/^#line/d; /^namespace file_/d; s,//.*,,; s,/\*.*\*/,,; s/"([^"\\]|\\.)*"/""/g; s/(f_|"", )[0-9]+/\1/g; s/[[:space:]]+//g' \
        out.cu | tr -d '\n'
}

same() {
    [[ $(translation "$1") == "$wanted" ]] || { cat -- "$1" out.cu && fail "$1 was translated differently with $cc"; }
}

same_with() {
    program "$@" >variant.c
    same variant.c
}

clauses='copyin(a[0:64]) reduction(max:top) vector_length(32)'
program "#pragma acc parallel loop $clauses" >plain.c
for cc in gcc clang; do
    command -v "$cc" >/dev/null || { echo "$cc is not installed; not trying it" && continue; }
    wanted=$(translation plain.c)
    contains out.cu __global__

    sed 's/$/\r/' plain.c >crlf.c
    tr '\n' '\r' <plain.c >cr.c
    { printf '\357\273\277' && cat plain.c; } >mark.c
    { printf '/* caf\351 */\n' && cat plain.c; } >latin1.c
    tr ' ' '\t' <plain.c >tabs.c
    printf '%s' "$(cat plain.c)" >unended.c
    cp plain.c "a b'c\"d\\e\$(f).c"
    echo '#include "plain.c"' >includer.c
    for file in crlf.c cr.c mark.c latin1.c tabs.c unended.c a\ b*.c includer.c; do same "$file"; done

    same_with "  # pragma  acc parallel  loop, ${clauses// /, } // why"
    same_with $'#pragma acc parallel \\\r\n loop /* a\nb */ \\\n'"$clauses"
    same_with "_Pragma(\"acc parallel loop $clauses\")"
    same_with "ACC(parallel loop $clauses)" $'#define TEXT(x) _Pragma(#x)\n#define ACC(...) TEXT(acc __VA_ARGS__)'
    same_with '#pragma acc LOOP IN(a) reduction(OP:top) vector_length(JOIN(3, 2))' \
        $'#define N 1\n#undef N\n#define N 64\n#define LOOP parallel loop\n#define IN(x) copyin(x[0:N])\n#define OP max\n#define JOIN(a, b) a##b'
    same_with '#pragma acc parallel loop copyin(a[0:loop]) reduction(max:top) vector_length(max)' \
        $'#define loop 64\n#define max 32\n#define copyin(to, from) memcpy(to, from, 8)'

    # Each compiler's headers lean on its own builtins.
    printf '#include <%s.h>\n' stdatomic tgmath stdio sys/socket pthread >headers.c
    [[ $(uname -m) != x86_64 ]] || echo '#include <immintrin.h>' >>headers.c
    echo '_Static_assert(sizeof sqrt(1.f) == 4 && sizeof pow(1.f, 2) == 8 && sizeof fabs(1.f * I) == 4, "");
        int f(atomic_int *a, int e, struct sockaddr *s) { atomic_init(a, atomic_fetch_add(a, 1));
            return atomic_compare_exchange_weak(a, &e, atomic_load(a)) + accept(e, s, NULL); }' >>headers.c
    expect 0 '' acc2cuda --cc="$cc" --verify -O2 -D_GNU_SOURCE headers.c -o out.cu
done

for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32; do
    iconv -f ascii -t "$encoding" plain.c >wide.c
    expect 1 "it is in ${encoding:0:6}" acc2cuda wide.c -o out.cu
done
