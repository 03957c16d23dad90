/* The link. cc does it, so that every linker flag keeps its meaning; nvcc first links the device code of the
 * files that share some. */
#include "driver/cc/link.h"

#include "driver/cc/libraries.h"
#include "driver/cc/managed.h"
#include "driver/cc/multicore.h"
#include "driver/cc/nvcc.h"
#include "driver/options/arguments.h"
#include "driver/system/command.h"
#include "driver/system/failure.h"
#include "driver/system/files.h"
#include "driver/toolchain/toolchain.h"

#include <string.h>

/* Names of sections and symbols that tell what an object holds. */
#define CUDA_CODE ".nvFatBinSegment"
#define EMULATED_CODE "acc2cuda_emulator_"
#define RELOCATABLE_DEVICE_CODE "__nv_relfatbin"

#define STATIC_RUNTIME "-lacc2cuda -lacc2cuda_emulator libacc2cuda*.a -lcudart_static libcudart_static.a"
/* The emulator stands for these, and the real ones must not serve the calls that it lacks. */
#define EMULATED_LIBRARIES "-lcuda -lcudart -lcudart_static libcuda.so* libcudart.so* libcudart_static.a"

bool holds_link_marker(const char *text)
{
    return strstr(text, CUDA_CODE) || strstr(text, EMULATED_CODE) || strstr(text, RELOCATABLE_DEVICE_CODE);
}

/* The archive that -lNAME stands for, if it lies in a folder that -L names. */
static const char *find_archive(const Request *request, const char *name)
{
    const char *file = name[0] == ':' ? name + 1 : string_format("lib%s.a", name);
    list_each (input, request->inputs) {
        if (input.kind != INPUT_LINK_FLAG || !string_starts_with(input.text, "-L"))
            continue;
        const char *path = string_format("%s/%s", input.text + 2, file);
        if (file_exists(path_with_suffix(path, ".so")))
            return NULL;
        if (file_exists(path))
            return path;
    }
    return NULL;
}

const char *linked_file(const Request *request, Input input)
{
    if (input.kind == INPUT_LINK_FLAG && string_starts_with(input.text, "-l"))
        return find_archive(request, input.text + 2);
    return input.kind == INPUT_LINKED_FILE ? input.text : NULL;
}

StringList objects_and_archives(const Request *request)
{
    StringList files = {0};
    list_each (input, request->inputs) {
        const char *path = linked_file(request, input);
        bool is_new = path && !matches_any(path_name(path), "*.so *.so.* libacc2cuda*.a libcudart_static.a");
        list_each (earlier, files)
            is_new = is_new && !is_same_file(earlier, path);
        if (is_new)
            list_add(&files, path);
    }
    return files;
}

static StringList files_to_device_link(const Request *request, const LinkedFiles *files)
{
    StringList chosen = {0};
    list_each (file, files->code) {
        if (string_after(file, request->emulate ? CUDA_CODE : EMULATED_CODE))
            fail("'%s' was compiled %s --emulate, unlike this link; rebuild it", file,
                 request->emulate ? "without" : "with");
        if (string_after(file, RELOCATABLE_DEVICE_CODE))
            list_add(&chosen, file);
    }
    return chosen;
}

void link_device_code(const Request *request)
{
    LinkedFiles files = linked_files(request);
    StringList sharing = files_to_device_link(request, &files), command = {0};
    const char *output = request->output ? request->output : "a_dlink.o";
    if (sharing.count) {
        copy_file(nvcc_device_link(request, sharing), output);
        return;
    }
    add_words(&command, request->cc, "-c", "-x", "c", "/dev/null", "-o", output, NULL);
    run_command(command);
}

/* A program must use the runtime that its shared libraries use. */
static bool links_shared_runtime(const Request *request, const LinkedFiles *files)
{
    Request other = {.emulate = !request->emulate};
    bool is_used = false;
    list_each (library, files->shared) {
        if (string_after(library, string_format("lib%s.so.", runtime_name(&other, true))))
            fail("'%s' was linked %s --emulate, unlike this link; rebuild it", library,
                 other.emulate ? "with" : "without");
        is_used = is_used || string_after(library, string_format("lib%s.so.", runtime_name(request, true)));
    }
    return asks_for_shared_runtime(request) || (is_used && request->runtime == RUNTIME_UNSTATED);
}

static void add_runtime(StringList *command, const Request *request, const LinkedFiles *files, bool is_shared)
{
    add_list(command, managed_link_flags(request, files->code));
    /* Not every linker sees that the shared runtime needs CUDA's library. */
    bool is_called = mentions_symbol(files, "acc_* acc2cuda_*");
    list_add(command, is_called && is_shared ? "-Wl,--no-as-needed" : "-Wl,--as-needed");
    /* The runtime keeps the addresses of a library's kernels, and CUDA may yet call back into the runtime. */
    if (is_called && (is_shared || has_word(request->link_flags, "-shared")))
        list_add(command, "-Wl,-z,nodelete");
    add_list(command, runtime_libraries(request, is_shared));
    list_add(command, "-Wl,--as-needed");
    add_list(command, system_libraries());
    /* As with gcc -fopenacc, OpenMP's timer needs no flag. Link-time optimisation hides an object's calls. */
    if (mentions_symbol(files, "omp_* __gnu_lto_slim"))
        list_add(command, "-lgomp");
    list_add(command, "-Wl,--no-as-needed");
}

void link_program(const Request *request, const char *trace)
{
    bool is_partial = has_word(request->link_flags, "-r");
    LinkedFiles files = is_partial ? (LinkedFiles){0} : linked_files(request);
    request = with_targets_of(request, files.code);
    bool is_shared = links_shared_runtime(request, &files);
    StringList command = {0};
    list_add(&command, request->cc);
    add_list(&command, request->link_flags);
    if (request->verbose)
        list_add(&command, "-v");
    /* First, because it names every archive member that has device code, and so draws them all in. */
    StringList sharing = files_to_device_link(request, &files);
    if (sharing.count)
        list_add(&command, nvcc_device_link(request, sharing));
    /* libgomp has acc_ routines of its own, which must not be found before ours. */
    StringList openmp = {0};
    list_each (input, request->inputs) {
        const char *name = path_name(input.text);
        if (request->emulate && matches_any(name, EMULATED_LIBRARIES))
            continue;
        StringList *place = matches_any(name, "-lgomp libgomp.*") ? &openmp : &command;
        if (!is_shared || !matches_any(name, STATIC_RUNTIME))
            list_add(place, input.text);
    }
    if (!is_partial)
        add_runtime(&command, request, &files, is_shared);
    add_list(&command, openmp);
    if (has_word(command, "-lcuda") && driver_stub_folder())
        list_add(&command, string_format("-L%s", driver_stub_folder()));
    if (request->output)
        add_words(&command, "-o", request->output, NULL);
    if (trace)
        list_add(&command, "-Wl,--trace,--trace"); /* GNU ld names members only when asked twice */
    run_command_into(command, trace);
}
