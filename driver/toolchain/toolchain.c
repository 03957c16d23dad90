/* Where the runtime and the other tools are. The runtime is found from this program's own path, so that an
 * installation can be moved. */
#include "driver/toolchain/toolchain.h"

#include "driver/options/arguments.h"
#include "driver/system/command.h"
#include "driver/system/failure.h"
#include "driver/system/files.h"
#include "driver/toolchain/cards.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define OPENACC_VERSION "202211"
/* The oldest with asynchronous copies and FP64 tensor cores; its PTX serves every later card. */
#define DEFAULT_ARCHITECTURE "80"
/* The first with atomic sums of doubles. */
enum { OLDEST_ARCHITECTURE = 60 };

/* cmake/package/forward.h.in says why OpenACC's headers have a folder of their own. */
#define OPENACC_H_FOLDER "lib/acc2cuda"
#define EMULATED_TOOLKIT_FOLDER "include/acc2cuda/emulator/toolkit"

const char *installed(const char *relative)
{
    const char *program = path_resolved("/proc/self/exe");
    if (!program)
        fail("cannot tell where this program is installed: /proc is not mounted");
    return string_format("%s/%s", path_folder(path_folder(program)), relative);
}

const char *host_cxx(void)
{
    const char *chosen = getenv("ACC2CUDA_CXX");
    return chosen && *chosen ? chosen : "c++";
}

bool host_cxx_is_clang(void)
{
    return is_clang(host_cxx());
}

const char *find_nvcc(void)
{
    const char *chosen = getenv("ACC2CUDA_NVCC");
    if (chosen && *chosen)
        return find_program(chosen);
    const char *on_path = find_program("nvcc");
    if (on_path)
        return on_path;
    const char *home = getenv("CUDA_HOME");
    return find_program(string_format("%s/bin/nvcc", home && *home ? home : "/usr/local/cuda"));
}

const char *require_nvcc(void)
{
    const char *nvcc = find_nvcc();
    if (!nvcc)
        fail("cannot find nvcc; put it on the PATH or in ACC2CUDA_NVCC, or build for the CPU with --emulate");
    return nvcc;
}

/* The first of the toolkit's `folders` that holds `file`. nvcc may be a link into a toolkit, or out of one.
 */
static const char *toolkit_folder(const char *folders, const char *file)
{
    const char *nvcc = find_nvcc();
    if (!nvcc)
        return NULL;
    const char *spellings[] = {nvcc, path_resolved(nvcc)};
    StringList candidates = split(folders, " ");
    for (int i = 0; i < COUNT_OF(spellings); i++) {
        const char *root = path_folder(path_folder(spellings[i]));
        list_each (candidate, candidates)
            if (!string_equal(root, "/usr") && file_exists(string_format("%s/%s/%s", root, candidate, file)))
                return path_resolved(string_format("%s/%s", root, candidate));
    }
    return NULL;
}

/* NULL where the toolkit is missing or lies on the linker's own path. */
static const char *toolkit_library_folder(void)
{
    return toolkit_folder("lib64 lib targets/x86_64-linux/lib targets/sbsa-linux/lib", "libcudart_static.a");
}

const char *driver_stub_folder(void)
{
    const char *libraries = toolkit_library_folder();
    return libraries && file_exists(string_format("%s/stubs/libcuda.so", libraries))
               ? string_format("%s/stubs", libraries)
               : NULL;
}

StringList header_search_flags(const Request *request)
{
    StringList flags = {0};
    add_words(&flags, "-isystem", installed(OPENACC_H_FOLDER), "-idirafter", installed("include"), NULL);
    if (request->emulate)
        add_words(&flags, "-isystem", installed(EMULATED_TOOLKIT_FOLDER), NULL);
    const char *cuda_headers =
        toolkit_folder("include targets/x86_64-linux/include targets/sbsa-linux/include", "cuda_runtime.h");
    if (cuda_headers && !request->emulate)
        add_words(&flags, "-idirafter", cuda_headers, NULL);
    if (cuda_headers && !request->emulate && file_exists(string_format("%s/cccl", cuda_headers)))
        add_words(&flags, "-idirafter", string_format("%s/cccl", cuda_headers), NULL);
    return flags;
}

StringList c_command(const Request *request)
{
    StringList command = {0};
    list_add(&command, request->cc);
    if (!request->ignores_directives)
        list_add(&command, "-D_OPENACC=" OPENACC_VERSION);
    if (request->emulate)
        list_add(&command, "-D_ACC2CUDA_EMULATOR");
    if (request->stand_in)
        add_list(&command, stand_in_macros(request->stand_in));
    add_list(&command, request->c_flags);
    add_list(&command, header_search_flags(request));
    return command;
}

/* The newest target of nvcc's that is no newer than the card, which then compiles the PTX; 0 for none. */
static long target_for(long card, StringList known)
{
    long best = 0;
    list_each (name, known) {
        long number = matches_any(name, "compute_*") ? strtol(name + strlen("compute_"), NULL, 10) : 0;
        best = number <= card && number > best ? number : best;
    }
    return best;
}

static StringList targets_for_cards(void)
{
    StringList cards = installed_architectures(), command = {0}, targets = {0};
    if (!cards.count || !find_nvcc())
        return cards;
    add_words(&command, find_nvcc(), "--list-gpu-arch", NULL);
    const char *answer = output_of(command);
    if (!strstr(answer, "compute_"))
        return cards;
    list_each (card, cards) {
        long target = target_for(strtol(card, NULL, 10), split(answer, " \n"));
        if (target >= OLDEST_ARCHITECTURE)
            list_add(&targets, string_format("%ld", target));
        else
            print_warning("the sm_%s card in this machine is too old to build for; --arch names the target",
                          card);
    }
    return targets;
}

StringList target_architectures(const Request *request)
{
    static StringList cards; /* asking for them takes long */
    static bool has_asked;
    if (!request->architectures.count && !has_asked) {
        cards = targets_for_cards();
        has_asked = true;
    }
    StringList numbers = request->architectures.count ? request->architectures : cards, distinct = {0};
    list_each (number, numbers)
        if (!has_word(distinct, number))
            list_add(&distinct, number);
    if (!distinct.count)
        list_add(&distinct, DEFAULT_ARCHITECTURE);
    return distinct;
}

StringList architecture_flags(const Request *request)
{
    StringList distinct = target_architectures(request), flags = {0};
    list_each (number, distinct) {
        if (distinct.count == 1)
            list_add(&flags, string_format("-arch=sm_%s", number));
        else
            add_words(&flags, string_format("-gencode=arch=compute_%s,code=sm_%s", number, number),
                      string_format("-gencode=arch=compute_%s,code=compute_%s", number, number), NULL);
    }
    return flags;
}

static bool asks_for_sanitizer(const Request *request, const char *name)
{
    list_each (flag, request->host_flags)
        if (string_starts_with(flag, "-fsanitize=") && strstr(flag, name))
            return true;
    return false;
}

/* The emulator sees a kernel's accesses through the calls that the compiler plants for an address sanitizer.
 */
static void add_access_checks(StringList *flags, const Request *request)
{
    if (asks_for_sanitizer(request, "thread") || asks_for_sanitizer(request, "memory"))
        return;
    StringList settings = split("asan-instrumentation-with-call-threshold=0", " ");
    if (!asks_for_sanitizer(request, "address")) {
        list_add(flags, "-fsanitize=kernel-address");
        add_words(&settings, "asan-stack=0", "asan-globals=0", NULL);
    }
    bool uses_clang = host_cxx_is_clang();
    list_each (setting, settings) {
        if (uses_clang)
            add_words(flags, "-mllvm", string_format("-%s", setting), NULL);
        else
            list_add(flags, string_format("--param=%s", setting));
    }
}

/* nvcc's own front end reads both sides, and does not ask the host's compiler. */
static void add_other_char(StringList *flags, const Request *request)
{
    const char *sign = CHAR_MIN < 0 ? "unsigned" : "signed";
    bool is_for_nvcc = !request->emulate && !request->options.omits_gpu;
    list_add(flags, string_format("%s-f%s-char", is_for_nvcc ? "-Xcompiler=" : "", sign));
    if (is_for_nvcc)
        list_add(flags, string_format("-Xcudafe=--%s_chars", sign));
}

StringList generated_code_flags(const Request *request)
{
    StringList flags = {0};
    add_words(&flags, string_format("-I%s", installed(OPENACC_H_FOLDER)),
              string_format("-I%s", installed("include")), NULL);
    if (request->options.targets_cores)
        list_add(&flags, request->emulate || request->options.omits_gpu ? "-fopenmp" : "-Xcompiler=-fopenmp");
    if (request->options.omits_gpu) {
        add_words(&flags, "-std=gnu11", "-O3", NULL);
    } else if (request->emulate) {
        add_words(&flags, "-std=gnu++17", "-O1", "-fno-strict-aliasing", "-DACC2CUDA_EMULATE", NULL);
        list_add(&flags, string_format("-I%s", installed(EMULATED_TOOLKIT_FOLDER)));
        add_access_checks(&flags, request);
    } else {
        add_words(&flags, "-std=c++17", "-O2", NULL);
        add_list(&flags, architecture_flags(request));
    }
    if (request->options.semantics.flips_char)
        add_other_char(&flags, request);
    if (runs_on_host(request))
        add_words(&flags, "-include", "acc2cuda/on_host.cuh", NULL);
    /* A kernel and the host version that checks it must round alike. */
    if (request->options.check && request->emulate)
        list_add(&flags, "-ffp-contract=off");
    else if (request->options.check)
        add_words(&flags, "-fmad=false", "-Xcompiler=-ffp-contract=off", NULL);
    return flags;
}

const char *runtime_name(const Request *request, bool is_shared)
{
    const char *kind = request->options.omits_gpu ? "_multicore" : request->emulate ? "_emulator" : "";
    return string_format("acc2cuda%s%s", kind, is_shared ? "_shared" : "");
}

bool asks_for_shared_runtime(const Request *request)
{
    return request->runtime == RUNTIME_UNSTATED ? has_word(request->link_flags, "-shared")
                                                : request->runtime == RUNTIME_SHARED;
}

static void add_folder(StringList *flags, const char *folder, bool is_searched_at_run_time)
{
    list_add(flags, string_format("-L%s", folder));
    if (is_searched_at_run_time)
        add_words(flags, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
}

StringList runtime_libraries(const Request *request, bool is_shared)
{
    const char *name = runtime_name(request, is_shared);
    const char *path = installed(string_format("lib/lib%s.%s", name, is_shared ? "so" : "a"));
    if (!file_exists(path))
        fail("%s is missing%s", path,
             request->emulate ? ""
                              : ": rebuild acc2cuda where the CUDA Toolkit is installed, or use --emulate");
    StringList flags = {0};
    add_folder(&flags, installed("lib"), is_shared);
    list_add(&flags, string_format("-l%s", name));
    bool uses_cuda = !request->emulate && !request->options.omits_gpu;
    const char *toolkit = uses_cuda ? toolkit_library_folder() : NULL;
    if (toolkit)
        add_folder(&flags, toolkit, true);
    /* Kernels register with one copy of CUDA's library, and only that copy can launch them. */
    if (uses_cuda)
        list_add(&flags, is_shared ? "-lcudart" : "-lcudart_static");
    /* After the runtime, since libgomp has acc_ routines of its own. Atomics on 16 bytes are calls. */
    if (request->options.targets_cores)
        add_words(&flags, request->options.omits_gpu ? "-fopenmp" : "-lgomp", "-latomic", NULL);
    return flags;
}

StringList system_libraries(void)
{
    return split("-lrt -lpthread -ldl -lstdc++ -lm", " ");
}
