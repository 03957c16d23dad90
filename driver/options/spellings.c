/* Other spellings of options: the long ones of gcc and clang, and those of NVIDIA's, PGI's, Intel's and
 * Cray's compilers. Each is replaced by the words that are read instead, which may be none. */
#include "driver/options/arguments.h"
#include "driver/system/command.h"

#include <string.h>

typedef struct {
    const char *patterns, *meaning;
} Synonym;

/* The first row that matches decides. */
static const Synonym synonyms[] = {
    {"-fast -fastsse -O4 -O5", "-O3"},
    {"-mp -mp=* -fopenmp=libomp -fopenmp=libiomp5 -qopenmp -fiopenmp -homp", "-fopenmp"},
    {"-nomp -Mnoopenmp -qno-openmp -hnoomp", "-fno-openmp"},
    {"-qopenmp-simd", "-fopenmp-simd"},
    {"-Mnofma -Kieee -fmad=false --fmad=false -no-fma -nofma -ffp-model=strict -ffp-model=precise",
     "-ffp-contract=off"},
    {"-gopt -Mdwarf* -glldb -gfull --debug", "-g"},
    {"-gline-tables-only -gmlt", "-g1"},
    {"-c89 --c89", "-std=gnu89"},
    {"-c99 -c9x --c99", "-std=gnu99"},
    {"-c11 -c1x --c11", "-std=gnu11"},
    {"-c17 -c18 --c17 --c18", "-std=gnu17"},
    {"-c23 -c2x --c23", "-std=gnu2x"},
    {"-KPIC -Kpic", "-fPIC"},
    {"-Muchar -fno-signed-char", "-funsigned-char"},
    {"-Mschar -fno-unsigned-char", "-fsigned-char"},
    {"-fno-strict-overflow", "-fwrapv"},
    {"-fstrict-overflow", "-fno-wrapv"},
    {"-Mfcon", "-fsingle-precision-constant"},
    {"-Mnodalign", "-fpack-struct=4"},
    {"-alias=traditional -no-ansi-alias", "-fno-strict-aliasing"},
    {"-Mnobuiltin", "-fno-builtin"},
    {"-Mnostdinc", "-nostdinc"},
    {"-Mnostdlib", "-nostdlib"},
    {"-Mnostartup", "-nostartfiles"},
    {"-Minstrument*", "-finstrument-functions"},
    {"-Mframe", "-fno-omit-frame-pointer"},
    {"-Mcpp", "-E"},
    {"-xHost -xhost", "-march=native"},
    {"-pthreads", "-pthread"},
    {"-static-nvidia -Bstatic_pgi", "--runtime=static"},
    {"-fopenacc -hacc", "-acc"},
    {"-fno-openacc -hnoacc", "-noacc"},
    {"-V", "--version"},
    {"--verbose", "-v"},
    {"--compile", "-c"},
    {"--assemble", "-S"},
    {"--preprocess", "-E"},
    {"--dependencies", "-M"},
    {"--user-dependencies", "-MM"},
    {"--write-dependencies", "-MD"},
    {"--write-user-dependencies", "-MMD"},
    {"--all-warnings", "-Wall"},
    {"--extra-warnings", "-Wextra"},
    {"--no-warnings", "-w"},
    {"--optimize", "-O"},
    {"--profile", "-p"},
    {"--no-standard-includes", "-nostdinc"},
    {"--no-standard-libraries", "-nostdlib"},
    {"--device-link", "-dlink"},
    /* The rest only tune, report, or name libraries that are linked anyway. NVIDIA's and PGI's: */
    {"-cuda -nocuda -Mcuda -acclibs -cudalibs -c++libs -pgc++libs -pgcpplibs -gpulibs -nvmalloc "
     "-nonvmalloc -traceback -notraceback -switcherror -silent -alias=ansi -Knoieee -X[acst] -target=gpu "
     "--display_error_number --no_display_error_number --brief_diagnostics --remarks -Mno* -Manno "
     "-Masmkeyword -Mautoinline* -Mbuiltin -Mcache_align -Mchk* -Mconcur* -Mdalign -Mdaz -Mdepchk -Mdse "
     "-Melf -Mflushz -Mfma -Mfpapprox* -Mfpmisalign -Mfprelaxed* -Mfunc32 -Midiom -Minform=* -Minline* "
     "-Mipa* -Mkeepasm -Mlarge_arrays -Mlist -Mllvm -Mloop32 -Mlre* -Mm128 -Mmovnt -Mnontemporal -Mpfi* "
     "-Mpfo* -Mpre -Mpre=* -Mprefetch* -Mpreprocess -Mprof* -Mpropcond -Mrecip-div -Mreentrant "
     "-Msafe_lastval -Msafeptr* -Mscalarsse -Msecond_underscore -Msignextend -Msingle -Msmart* "
     "-Mstack_arrays -Mstride0 -Munroll* -Mvarargs -Mvect* -Mzerotrip",
     ""},
    /* gcc's and clang's offloading, nvcc's, Intel's and Mint's: */
    {"-fopenacc-dim=* -fopenacc-kernels=* -foffload=* -foffload-options=* -foffload-abi=* "
     "-fopenmp-targets=* -pass-exit-codes --cuda-path=* --expt-* --extended-lambda "
     "-forward-unknown-to-host-compiler -Wno-deprecated-gpu-targets -ipo -ip -no-ipo -qopt-* -qno-opt-* "
     "-xCORE-* -xCOMMON-* -xAVX* -xSSE* -ax[A-Z]* -ansi-alias -restrict -prec-div -no-prec-div -prec-sqrt "
     "-no-prec-sqrt -unroll -unroll-aggressive -diag-* -vec-report* -static-intel -shared-intel "
     "-opt:unroll -opt:sliding -opt:swap",
     ""},
};

/* These take a value, after `=` or as the next word. It follows the meaning, if there is one. */
static const Synonym valued_synonyms[] = {
    {"--include", "-include"},
    {"--imacros", "-imacros"},
    {"--include-directory", "-I"},
    {"--include-directory-after", "-idirafter"},
    {"--define-macro", "-D"},
    {"--undefine-macro", "-U"},
    {"--library-directory", "-L"},
    {"--output", "-o"},
    {"--language", "-x"},
    {"--prefix", "-B"},
    {"--entry", "-e"},
    {"--force-link", "-u"},
    {"--for-linker", "-Xlinker"},
    {"--for-assembler", "-Xassembler"},
    {"--target", "-target"},
    {"-rpath", "-Xlinker -rpath -Xlinker"},
    {"-soname", "-Xlinker -soname -Xlinker"},
    {"--gpu-architecture --offload-arch --cuda-gpu-arch", "-arch"},
    {"-Xptxas --ptxas-options", "-Xnvcc -Xptxas -Xnvcc"},
    {"-tp -fp-model -maxrregcount --maxrregcount --diag_suppress --diag_warning --diag_remark "
     "--diag_error -Xopenmp-target -Xcuda-ptxas",
     ""},
};

/* gcc takes these with two dashes too. */
static const char doubled[] =
    "--ansi --pedantic --pedantic-errors --pipe --shared --static --static-pie --pie --no-pie "
    "--save-temps --trigraphs --specs=* --no-canonical-prefixes --dump*";

static void read_next(Arguments *arguments, const char *meaning, const char *value)
{
    StringList words = split(meaning, " ");
    if (value && words.count)
        list_add(&words, value);
    list_each (word, words)
        list_insert(&arguments->words, arguments->next + word_index, word);
}

static bool respell_valued(Arguments *arguments, const char *word)
{
    const char *name = string_copy(word, strcspn(word, "="));
    for (int i = 0; i < COUNT_OF(valued_synonyms); i++) {
        if (matches_any(name, valued_synonyms[i].patterns)) {
            read_next(arguments, valued_synonyms[i].meaning, take_value(arguments, word, name, "="));
            return true;
        }
    }
    const char *value = take_value(arguments, word, "--std", "=");
    if (value)
        read_next(arguments, string_format("-std=%s", value), NULL);
    return value != NULL;
}

bool respell_option(Arguments *arguments, const char *word)
{
    /* It widens arithmetic, unlike the others that begin so. */
    if (string_equal(word, "-Mnosingle"))
        return false;
    /* nvc's -Werror takes a word, which CMake gives it. */
    if (string_equal(word, "-Werror") && arguments->next < arguments->words.count &&
        string_equal(arguments->words.items[arguments->next], "all-warnings"))
        arguments->next++;
    for (int i = 0; i < COUNT_OF(synonyms); i++) {
        if (matches_any(word, synonyms[i].patterns)) {
            read_next(arguments, synonyms[i].meaning, NULL);
            return true;
        }
    }
    if (matches_any(word, doubled))
        read_next(arguments, word + 1, NULL);
    else if (matches_any(word, "-R/* -R.* -R$*"))
        read_next(arguments, "-rpath", word + strlen("-R"));
    else if (matches_any(word, "-z?*")) /* clang takes only two words */
        read_next(arguments, "-z", word + strlen("-z"));
    else if (string_equal(word, "-R"))
        read_next(arguments, "-rpath", NULL);
    else
        return respell_valued(arguments, word);
    return true;
}
