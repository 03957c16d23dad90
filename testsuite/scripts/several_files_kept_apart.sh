#!/usr/bin/env bash
# Where the link step cannot merge, the ordinary link stays: right, unfused, and explained by --report.
# shellcheck source=testsuite/scripts/lib/several_files.sh
. "$SOURCE/testsuite/scripts/lib/several_files.sh"

# apart TEXT LINK-ARGUMENT...
apart() {
    expect 0 "$1" acc2cuda-cc --report "${@:2}" -o app
    is_unfused ./app
}

acc2cuda-cc -c main.c step.c timer.c
# shellcheck disable=SC2046,SC2086
c++ ${ACC2CUDA_FLAGS:-} main.o step.o timer.o $(acc2cuda --libs) -o app
is_unfused ./app
lacks app "acc2cuda source"

apart "" --disable=several-files main.o step.o timer.o
for flag in --disable=several-files --disable=all -flto -ffreestanding -fdirectives-only "-ffile-prefix-map=$PWD=."; do
    acc2cuda-cc "$flag" -c timer.c -o bare.o
    lacks bare.o "acc2cuda source"
done
if command -v clang >/dev/null; then
    ACC2CUDA_CC=clang acc2cuda-cc -c timer.c -o bare.o
    lacks bare.o "acc2cuda source"
fi
{ echo 'char table[] = {' && seq -f %g, 400000 && echo '};'; } >table.c
echo 'static inline const char *name(void) { return ".nvFatBinSegment"; }' >marker.c
acc2cuda-cc -w -c table.c marker.c
for object in table.o marker.o; do lacks $object "acc2cuda source"; done
cc -c timer.c -o bare.o
apart "bare.o stays apart: it carries no source" main.o step.o bare.o
apart "timer.c stays apart: it was compiled with other options than step.c" main.o step.o -fno-strict-aliasing timer.c

echo 'other = now;' >symbols
cp symbols symbols.ld
for option in -Wl,--wrap=other -Wl,--defsym,other=0 -Wl,-z,muldefs -Wl,-Map,- symbols -Wl,symbols.ld; do
    apart "the files stay apart: the link has" main.o step.o timer.o $option
done
expect 0 timer.o acc2cuda-cc main.o step.o timer.o -Wl,--trace -o app
TMPDIR=$PWD/missing apart "no temporary file can be written" main.o step.o timer.o

# This compiler stands for the same one on a machine with another processor.
printf '#!/bin/sh\nexec c++ -DOTHER_PROCESSOR "$@"\n' >elsewhere
chmod +x elsewhere
mkdir native
(cd native && acc2cuda-cc -mtune=native -c ../{main,step,timer}.c)
expect 0 "are planned together" acc2cuda-cc --report native/*.o -o app
ACC2CUDA_CXX=$PWD/elsewhere apart "compiled for another machine's processor" native/*.o

# A partial link keeps the section, beside code that it does not describe.
echo 'int more;' | cc -x c -c - -o more.o
acc2cuda-cc -r timer.o more.o -o partial.o
apart "its object was changed after it was compiled" main.o step.o partial.o

while IFS='|' read -r reason code; do
    { cat timer.c && echo "$code"; } >tied.c
    apart "$reason" main.o step.o tied.c
done <<'END'
'spare' has the attribute 'weak'|__attribute__((weak)) int spare;
'start' has the attribute 'constructor'|__attribute__((constructor)) static void start(void) {}
'later' has the attribute 'alias'|double later(void) __attribute__((alias("now")));
'spare' has the attribute 'section'|int spare __attribute__((section("mine")));
it has 'asm', which may rely|void pause_a_little(void) { __asm__("nop"); }
a pragma sets its options|#pragma GCC optimize("O3")
it has 'asm' at file scope|__asm__(".text");
is a nested function|int outer(void) { int inner(void) { return 1; } return inner(); }
END

# A file with this loop has to be compiled again.
loop='void spare(Plate p, double *u) { while (p.n--) step(p, u, u); }'
{ cat timer.c && printf '#pragma GCC visibility push(hidden)\n%s\n' "$loop"; } >hidden.c
apart "'spare' would be exported differently" main.o step.o hidden.c

# Files that cannot be one unit, and a compiler that fails.
{ cat timer.c && echo 'extern int main; int *start(void) { return &main; }'; } >clash.c
apart "'main' has the type 'int' here" -w main.o step.o clash.c
ACC2CUDA_CXX=false apart "the files stay apart: a tool failed" main.o step.o timer.o

# A compiler that would never finish is stopped.
printf '#!/bin/sh\nulimit -St >limit\nkill -XCPU $$\n' >endless
chmod +x endless
ACC2CUDA_CXX=$PWD/endless apart "the files stay apart" main.o step.o timer.o
lacks limit unlimited

# The merged object comes first, so the earlier library would answer a call that the later one did.
{ cat timer.c && echo "$loop int which(void); int ask(void) { return which(); }"; } >asks.c
echo 'int which(void) { return 1; }' | cc -x c -c - -o which.o
ar rcs early.a which.o
ar rcs late.a which.o
apart "would take other members of 'early.a'" main.o step.o early.a asks.c late.a
ar rcsT thin.a which.o
cc -shared which.o -o libwhich.so
for early in thin.a -Wl,early.a -lwhich; do
    LD_LIBRARY_PATH=$PWD apart "'$early' stands between them" -L. main.o step.o $early asks.c late.a
done

# Another library's function may take the place of a shared library's.
acc2cuda-cc -fPIC -c main.c step.c timer.c
expect 0 "the link has '-shared'" acc2cuda-cc --report -shared main.o step.o timer.o -o libheat.so
expect 0 "are planned together" acc2cuda-cc --report -shared -Wl,-Bsymbolic main.o step.o timer.o -o libheat.so
expect 0 "the link has '-shared'" acc2cuda-cc --report -shared -Wl,-Bsymbolic,--export-dynamic-symbol=now \
    main.o step.o timer.o -o libheat.so

# A library with versions records its own name.
echo 'V1 { global: *; };' >versions
expect 0 "are planned together" acc2cuda-cc --report -shared -Wl,-Bsymbolic,--version-script=versions \
    main.o step.o timer.o -o libheat.so
readelf -V libheat.so >output
contains output "Name: libheat.so"

# An object is whole without objcopy.
mkdir tools
printf '#!/bin/sh\nexit 1\n' >tools/objcopy
chmod +x tools/objcopy
PATH=$PWD/tools:$PATH acc2cuda-cc -fPIC -c main.c
apart "main.o stays apart: it carries no source" main.o step.o timer.o
