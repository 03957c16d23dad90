#!/usr/bin/env bash
# Merging at the link changes nothing that a file's own object did: it keeps its boundaries and its level of
# optimisation, or it stays apart.
# shellcheck source=testsuite/scripts/lib/several_files.sh
. "$SOURCE/testsuite/scripts/lib/several_files.sh"

cc -dM -E - </dev/null | grep __clang__ >/dev/null && skip "cc is not gcc"

sed -i 's/^    free(u);/    void ask(void);\n    ask();\n&/' main.c
printf '#include <%s.h>\n' complex fenv math pthread setjmp signal stdio stdlib string unistd >all.h

# compile OPTION...: for the cases that follow.
compile() {
    options=("$@")
    acc2cuda-cc "$@" -c main.c step.c timer.c
}

# A file with this loop has to be compiled again.
loop='#include "heat.h"\n__attribute__((used)) static void run_for(Plate p, double *u) { while (p.n--) step(p, u, u); }'

# same REPORT ASK OTHER [OUTSIDE]: three more files, the last compiled by cc, give cc's answer.
same() {
    printf '#include "all.h"\n%b\n%b\n' "$2" "$loop" >ask.c
    printf '#include "all.h"\n%b\n%b\n' "$3" "${loop:-void step(); void never(void) { step(); \}}" >other.c
    printf '#include "all.h"\n%b\n' "${4:-}" >outside.c
    cc -w "${options[@]}" -c outside.c
    cc -w "${options[@]}" main.c step.c timer.c ask.c other.c outside.o -lm -o plain
    ./plain >expected 2>/dev/null
    expect 0 "$1" acc2cuda-cc --report -w "${options[@]}" main.o step.o timer.o ask.c other.c outside.o -lm -o app
    ACC_NOTIFY=1 timeout 60 ./app >actual 2>notices || fail "the program failed: $2"
    cmp -s expected actual || fail "it printed $(cat actual), not $(cat expected): $2"
}
together="timer.c, ask.c, other.c are planned together"

compile
same "$together" 'jmp_buf back; void leave(void); static int stop; static void ring(int n) { stop = n; }
    static int count, list[3]; static int next(void) { return ++count; }
    void ask(void) { int stage = 0; if (!setjmp(back)) { stage = 2; leave(); }
        signal(SIGALRM, ring); ualarm(20000, 0); while (!stop);
        list[count++] = next(); printf("%d %d\\n", stage, list[0]); }' \
    'extern jmp_buf back; void leave(void) { longjmp(back, 1); }'
is_fused ./app

same "the inline 'f' stands for" 'inline int f(void) { return 1; } void ask(void) { printf("%d\\n", f()); }' \
    'int f(void) { return 2; }'
same "the program has its own 'exp'" 'void ask(void) { double x = 2; printf("%g\\n", exp(x)); }' '' \
    'double exp(double x) { return 1; }'
same "complex arithmetic" 'void ask(void) { for (float x = 1; x < 9; x++) printf("%a\\n", creal((x + I) / (3 + x * I))); }' ''
same "'n' has the attribute 'cleanup'" 'static void end(int *n) { puts("end"); }
    static void *run(void *p) { int n __attribute__((cleanup(end))); pthread_exit(p); }
    void ask(void) { pthread_t t; pthread_create(&t, 0, run, 0); pthread_join(t, 0); }' ''
same "'big' would get its value only when" 'int big[9000] = {[8999] = 7}; void ask(void) {}' '' \
    'extern int big[]; __attribute__((constructor(101))) static void start(void) { printf("%d\\n", big[8999]); }'
same "its call of 'cbrt'" 'void ask(void) { const double x = 27; printf("%a\\n", cbrt(x)); }' ''
same "$together" 'extern const double x; extern const int n[]; void ask(void) { printf("%a %a\\n", cbrt(x), cbrt(n[0])); }' \
    'const double x = 27; const int n[] = {27};'
same "its call of 'strcmp'" 'void ask(void) { printf("%d\\n", strcmp("a", "z")); }' ''
same "depends on the order of its sides" 'static int next(int *n) { return ++*n; }
    void ask(void) { int n = 0, list[3] = {0}; list[next(&n)] = n; printf("%d\\n", list[1]); }' ''
same "depends on the order of its sides" 'static int next(int *n) { return ++*n; }
    void ask(void) { int n = 0, list[3] = {0}; list[n++] = next(&n); printf("%d\\n", list[0]); }' ''
mkdir system
export C_INCLUDE_PATH=$PWD/system
cat >system/library.h <<'END'
static inline int next(int *n) { return ++*n; }
static inline int slot(void) { int n = 0, list[3] = {0}; list[next(&n)] = n; return list[1]; }
static inline double edge(void) { double x = 27; return cbrt(x); }
END
same "depends on the order of its sides" '#include <library.h>\nvoid ask(void) { printf("%d\\n", slot()); }' ''
same "$together" '#include <library.h>\nvoid ask(void) { printf("%a\\n", edge()); }' ''
odd='typedef struct { float a; struct {} none; float b; } Odd; typedef struct { double a, rest[]; } Open;'
same "by value" "$odd"'double sum(Odd, Open); void ask(void) { printf("%g\\n", sum((Odd){1, {}, 2}, (Open){4})); }' '' \
    "$odd"'double sum(Odd x, Open y) { return x.a + x.b + y.a; }'
unlike='static int n; static double complex next(void) { return ++n; }
    void ask(void) { printf("%g\\n", creal(next() - next())); }'
same "ask.c would have to become C++" "$unlike" ''
loop='' same "ask.c needs no change, and keeps its object" "$unlike" ''
is_fused ./app
if [[ $(uname -m) == x86_64 ]]; then
    echo "_Float16 x;" | cc -x c -fsyntax-only - &&
        same "it computes with '_Float16'" 'void ask(void) { volatile _Float16 a = 1.1; printf("%a\\n", (double)(a * a)); }' ''
    same "another calling convention" 'extern int (__attribute__((ms_abi)) *f)(int); void ask(void) { printf("%d\\n", f(4)); }' \
        '' '__attribute__((ms_abi)) static int g(int x) { return x; } void *f = g;'
fi

compile -O2 -D_FORTIFY_SOURCE=2
same "it reads the floating-point flags" 'void ask(void) { const double zero = 0; double x = 1 / zero;
    printf("%d %g\\n", fetestexcept(FE_DIVBYZERO), x); }' ''
same "$together" 'void *caller(void); int peek(void) __attribute__((pure)), drawn(void); volatile unsigned odd = 1;
    static void ring(int n) { fflush(stdout); _exit(0); }
    void ask(void) { void *first = caller(), *second = caller(); printf("%d %d\\n", first != second, drawn());
        if (!odd) printf("%d", peek());
        signal(SIGALRM, ring); ualarm(20000, 0); for (unsigned i = odd; i; i += 2); puts("ended"); }' \
    'void *caller(void) { return __builtin_return_address(0); }
    int peek(void); int drawn(void) { int first = peek(); return peek() - first; }' \
    'int peek(void) { static int n; return ++n; }'
is_fused ./app
same "it changes the rounding" 'extern const double three; void ask(void) { fesetround(FE_UPWARD); printf("%a\\n", 1 / three); }' \
    'const double three = 3;'
same "the check in '__strcpy_chk'" 'char name[8], *volatile given = "a"; void ask(void) { puts(strcpy(name, given)); }' ''
same "$together" 'extern const struct cube { double volume; } c; void ask(void) { printf("%a\\n", cbrt(c.volume)); }' \
    'const struct cube { double volume; } c = {27};'
# A function is inlined in its own file alone, though another calls it.
same "$together" 'double edge(double x) { return cbrt(x); } double outside(void);
    void ask(void) { printf("%a %a\\n", edge(27), outside()); }' \
    'double edge(double); double outside(void) { return edge(27); }'

compile -Ofast
same "its call of 'sinf'" 'void ask(void) { float sum = 0; for (int i = 0; i < 999; i++) sum += sinf(i); printf("%d\\n", sum < 0); }' ''
