#include "testsuite/generator/files.h"

#include <inttypes.h>

static const char headers[] =
    "#include <math.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
    "static unsigned long long digest;\n"
    "static void mix_bits(unsigned long long x) { digest = (digest ^ digest >> 29) * 1000003 + x; }\n"
    "static void show(const char *name) { printf(\"%s %llu\\n\", name, digest), digest = 0; }\n";

static const struct {
    const char *name, *text;
} helpers[] = {
    /* Neither the sign of a zero nor the bits of a NaN count. */
    {"mix",
     "static void mix(double x) { uint64_t u = 1; x += 0; if (x == x) memcpy(&u, &x, 8); mix_bits(u); }\n"},
    {"unknown_zero", "static volatile int unknown_zero;\n"},
    {"PER_GANG", "#ifdef _OPENACC\n#define PER_GANG(name, gang) name\n#else\n#define PER_GANG(name, gang) "
                 "name[gang]\n#endif\n"},
};

/* The serial build also checks that a program which should be exact is. */
static const char batch_main[] =
    "#ifndef CPU_SECONDS\n#define CPU_SECONDS 30\n#endif\n"
    "int main(int argc, char **argv) {\n"
    "    setvbuf(stdout, NULL, _IOLBF, 0);\n"
    "    for (int i = 1; i < argc; i++)\n"
    "        for (size_t k = 0; k < sizeof programs / sizeof *programs; k++) {\n"
    "            if (strcmp(argv[i], programs[k].number) != 0)\n"
    "                continue;\n"
    "            printf(\"program %s%s\\n\", argv[i], programs[k].excuses);\n"
    "            alarm(300), setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {CPU_SECONDS}}, NULL);\n"
    "            feclearexcept(FE_INEXACT);\n"
    "            programs[k].run();\n"
    "#ifndef _OPENACC\n"
    "            if (!programs[k].rounds && fetestexcept(FE_INEXACT))\n"
    "                return fputs(\"error: the arithmetic is not exact\\n\", stderr), 1;\n"
    "#endif\n"
    "            puts(\"end\");\n"
    "        }\n"
    "}\n";

static const char *with_helpers(const char *programs)
{
    const char *text = headers;
    for (int i = 0; i < COUNT_OF(helpers); i++)
        text = joined(text, mentions(programs, helpers[i].name) ? helpers[i].text : "");
    return string_format("%s\n%s", text, programs);
}

void batch_add(Batch *batch, uint64_t number, Wishes wishes)
{
    const char *tag = string_format("_%" PRIu64, number);
    const char *text = any_program(string_format("static void program%s(void)", tag), tag, wishes);
    /* The library's conversions of __int128 round on the way to an exact result. */
    bool may_round = program.rounds || mentions(text, "__int128");
    /* Messages then name the program. */
    text_printf(&batch->programs, "#ifdef WITH%s\n#line 1 \"program%s.c\"\n%s#endif\n", tag, tag, text);
    text_printf(&batch->table, "#ifdef WITH%s\n    {\"%s\", program%s, %d, \"%s\"},\n#endif\n", tag, tag + 1,
                tag, may_round, program.excuses);
}

const char *batch_file(const Batch *batch)
{
    return string_format("#include <fenv.h>\n#include <sys/time.h>\n#include <unistd.h>\n%s"
                         "#line 1 \"main.c\"\nstatic const struct { const char *number; void (*run)(void); "
                         "int rounds; const char *excuses; } programs[] = {\n%s};\n%s",
                         with_helpers(text_string(&batch->programs)), text_string(&batch->table), batch_main);
}

const char *single_file(Wishes wishes)
{
    return with_helpers(any_program("int main(void)", "", wishes));
}
