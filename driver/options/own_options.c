/* The options that are acc2cuda's own, and their help. */
#include "driver/options/arguments.h"
#include "driver/system/command.h"
#include "driver/system/failure.h"

#include <stddef.h>
#include <string.h>

static const struct {
    const char *name;
    size_t field;
} switches[] = {
    {"--report", offsetof(Request, report)},
    {"--check", offsetof(Request, options.check)},
    {"--emulate", offsetof(Request, emulate)},
    {"--keep", offsetof(Request, keep)},
    {"--always-translate", offsetof(Request, always_translate)},
    {"--verify", offsetof(Request, inspection.verify)},
    {"--time-passes", offsetof(Request, inspection.time)},
    {"--cflags", offsetof(Request, wants_cflags)},
    {"--libs", offsetof(Request, wants_libs)},
    {"--help", offsetof(Request, wants_help)},
    {"-h", offsetof(Request, wants_help)},
    {"--version", offsetof(Request, wants_version)},
};

#define OPTIMISATION_ROW(id, name, summary) {name, summary},
static const struct {
    const char *name, *summary;
} optimisations[] = {OPTIMISATIONS(OPTIMISATION_ROW)};

static const char shared_help[] =
    "  --report                 say what was done to each region, and why\n"
    "  --check                  build a program that compares each region with its host version\n"
    "  --disable=NAME[,NAME]    leave out optimisations; 'all' leaves out every one\n"
    "  --sections=last|length   how to read a[x:y] in a PGI Accelerator directive\n"
    "  -gpu=managed             share the heap between host and device, so that it needs no data clauses\n"
    "  -acc=multicore           build for the host's cores, through C and OpenMP; -acc=gpu,multicore for "
    "both\n"
    "  --emulate                build for the CPU emulator, which needs no GPU and no nvcc\n"
    "  --arch=sm_NN[,sm_NN]     the target; by default the cards here, or else sm_80, with PTX\n"
    "  --runtime=static|shared  the runtime to link; by default the shared one for or with a shared library\n"
    "  --cc=PROGRAM             the C compiler and preprocessor (cc)\n"
    "  --as=nvc|pgcc            have that compiler's macros and version, as acc2cuda-nvc and acc2cuda-pgcc "
    "do\n"
    "  --dump-after=PASS        print the tree, or the plan, after a pass\n"
    "  --verify, --time-passes  check the tree after each pass; print what each pass cost\n"
    "  --help, --version\n";

/* Build systems know a compiler by this text. Meson takes gcc's version from its macros, but clang's from the
 * first number. */
static const char *version_text(const Request *request, const char *program)
{
    const char *own = string_format("%s %s\n", program, ACC2CUDA_VERSION);
    if (!string_ends_with(program, "-cc"))
        return own;
    if (request->stand_in)
        return stand_in_version(request->stand_in);
    StringList command = {0};
    add_words(&command, request->cc, "--version", NULL);
    const char *other = output_of(command);
    return strstr(other, "clang") ? string_format("%s%s", other, own) : string_format("%s%s", own, other);
}

void answer_questions(const Request *request, const char *program, const char *usage)
{
    if (request->wants_help) {
        printf("%s%s\nOptimisations:\n", usage, shared_help);
        for (int i = 0; i < OPTIMISATION_COUNT; i++)
            printf("  %-13s %s\n", optimisations[i].name, optimisations[i].summary);
        printf("\nPasses: %s\n", joined(pass_names(), ", "));
        succeed();
    }
    if (request->wants_version) {
        fputs(version_text(request, program), stdout);
        succeed();
    }
}

static void disable(Options *options, const char *list)
{
    StringList names = split(list, ",");
    if (!names.count)
        fail_usage("'--disable' needs a value");
    list_each (name, names) {
        StringList others = {0};
        for (int i = 0; i < OPTIMISATION_COUNT; i++) {
            if (string_equal(name, "all") || string_equal(name, optimisations[i].name))
                options->disabled[i] = true;
            else
                list_add(&others, optimisations[i].name);
        }
        if (others.count == OPTIMISATION_COUNT)
            fail_usage("no optimisation is called '%s'; --disable takes all, %s", name, joined(others, ", "));
    }
}

static const char *known_pass(const char *name)
{
    StringList names = pass_names();
    list_each (known, names)
        if (string_equal(known, name))
            return name;
    fail_usage("no pass is called '%s'; --dump-after takes %s", name, joined(names, ", "));
}

static SectionReading section_reading(const char *name)
{
    if (!matches_any(name, "last length"))
        fail_usage("--sections takes 'last' for a[first:last] or 'length' for a[start:length], not '%s'",
                   name);
    return string_equal(name, "last") ? SECTIONS_LAST : SECTIONS_LENGTH;
}

static RuntimeLinkage runtime_linkage(const char *name)
{
    if (!matches_any(name, "static shared"))
        fail_usage("--runtime takes 'static' or 'shared', not '%s'", name);
    return string_equal(name, "static") ? RUNTIME_STATIC : RUNTIME_SHARED;
}

void add_architectures(Request *request, const char *list)
{
    StringList names = split(list, ",");
    list_each (name, names) {
        const char *number = name + strcspn(name, "0123456789");
        if (matches_any(name, "native ccnative"))
            continue;
        if (!matches_any(string_copy(name, number - name), "sm_ cc compute_") ||
            !matches_any(number, "[1-9][0-9] [1-9][0-9][0-9af] [1-9][0-9][0-9][af]"))
            fail_usage("'%s' is no architecture; write it like sm_90", name);
        list_add(&request->architectures, number);
    }
}

bool read_own_option(Request *request, Arguments *arguments, const char *word)
{
    for (int i = 0; i < COUNT_OF(switches); i++) {
        if (string_equal(word, switches[i].name)) {
            *(bool *)((char *)request + switches[i].field) = true;
            return true;
        }
    }
    const char *value;
    if ((value = take_value(arguments, word, "--disable", "=")))
        disable(&request->options, value);
    else if ((value = take_value(arguments, word, "--dump-after", "=")))
        request->inspection.dump_after = known_pass(value);
    else if ((value = take_value(arguments, word, "--sections", "=")))
        request->options.sections = section_reading(value);
    else if ((value = take_value(arguments, word, "--arch", "=")))
        add_architectures(request, value);
    else if ((value = take_value(arguments, word, "--runtime", "=")))
        request->runtime = runtime_linkage(value);
    else if ((value = take_value(arguments, word, "--cc", "=")))
        request->cc = value;
    else if ((value = take_value(arguments, word, "--as", "=")))
        request->stand_in = stand_in_named(value);
    return value != NULL;
}

StringList code_settings(const Request *request)
{
    const Options *options = &request->options;
    StringList words = {0};
    if (request->emulate)
        list_add(&words, "--emulate");
    if (options->check)
        list_add(&words, "--check");
    if (options->targets_cores)
        list_add(&words, "-acc=gpu,multicore");
    if (options->shares_heap)
        list_add(&words, "-gpu=managed");
    if (options->sections != SECTIONS_UNSTATED)
        list_add(&words, options->sections == SECTIONS_LAST ? "--sections=last" : "--sections=length");
    for (int i = 0; i < OPTIMISATION_COUNT; i++)
        if (options->disabled[i])
            list_add(&words, string_format("--disable=%s", optimisations[i].name));
    if (asks_for_iso_c(request))
        list_add(&words, "-std=c11");
    if (runs_on_host(request))
        list_add(&words, "-acc=host");
    add_list(&words, semantic_flags(options->semantics));
    add_list(&words, request->host_flags);
    list_each (flag, request->device_flags)
        add_words(&words, "-Xnvcc", flag, NULL);
    return words;
}
