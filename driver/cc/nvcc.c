/* Calls of nvcc. It pastes its arguments into shell commands and splits them at commas, so the user's names
 * reach it through temporary files and links, and the flags that must reach it directly are checked. */
#include "driver/cc/nvcc.h"

#include "driver/options/arguments.h"
#include "driver/system/cleanup.h"
#include "driver/system/command.h"
#include "driver/system/failure.h"
#include "driver/system/files.h"
#include "driver/toolchain/toolchain.h"
#include "driver/translation/translate.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define TARGET_MARKER "acc2cuda target: "
#define SPECIAL_IN_QUOTES "$`\"\\\n"
#define SPECIAL_ANYWHERE SPECIAL_IN_QUOTES "' \t;&|<>()*?[]{}#~"

static const char *checked(const char *word, const char *special)
{
    const char *bad = strpbrk(word, special);
    if (bad)
        fail_usage("cannot pass '%s' to nvcc, whose shell would act on the '%c' in it", word, *bad);
    return word;
}

static const char *linked_under_plain_name(const char *path, const char *name)
{
    const char *link = temporary_path(name);
    const char *target = path_resolved(path);
    if (!target || symlink(target, link) != 0)
        fail("cannot link to '%s': %s", path, strerror(errno));
    return link;
}

static void add_host_flag(StringList *command, const char *flag)
{
    Text escaped = {0};
    for (const char *c = checked(flag, SPECIAL_ANYWHERE); *c; c++)
        text_printf(&escaped, "%s%c", *c == ',' ? "\\" : "", *c);
    add_words(command, "-Xcompiler", text_string(&escaped), NULL);
}

static StringList nvcc_command(void)
{
    StringList command = {0};
    list_add(&command, require_nvcc());
    if (!string_equal(host_cxx(), "c++"))
        add_words(&command, "-ccbin", checked(host_cxx(), SPECIAL_IN_QUOTES), NULL);
    return command;
}

/* A device link for another target than its objects' only warns, and drops their code. So each object carries
 * its target's flags as a comment, for the link to repeat. */
static const char *header_recording(StringList target)
{
    const char *path = temporary_path("target.h");
    Text header = {0};
    text_printf(&header, "#ifndef __CUDA_ARCH__\nasm(\".ident \\\"%s%s\\\"\");\n#endif\n", TARGET_MARKER,
                joined(target, " "));
    write_file(path, &header);
    return path;
}

static StringList recorded_target(const Request *request, StringList files)
{
    const char *target = NULL, *witness = NULL;
    list_each (file, files) {
        const char *recorded = string_after(file, TARGET_MARKER);
        if (recorded && target && !string_equal(recorded, target))
            fail("'%s' was compiled with %s but '%s' with %s; files that share device code need the same "
                 "--arch",
                 witness, target, file, recorded);
        if (recorded) {
            target = recorded;
            witness = file;
        }
    }
    return target ? split(target, " ") : architecture_flags(request);
}

static StringList compile_command(const Request *request, StringList host_flags, bool relocatable)
{
    StringList command = nvcc_command();
    StringList flags = generated_code_flags(request);
    bool sets_level = false, has_lines = false;
    list_each (flag, host_flags) {
        add_host_flag(&command, flag);
        sets_level = sets_level || string_starts_with(flag, "-O");
        has_lines = has_lines || matches_any(flag, "-g -g[1-3] -ggdb*");
    }
    list_each (flag, flags)
        if (!sets_level || !string_starts_with(flag, "-O"))
            list_add(&command, checked(flag, SPECIAL_IN_QUOTES));
    bool fuses = true;
    list_each (flag, request->host_flags)
        if (string_starts_with(flag, "-ffp-contract="))
            fuses = !string_ends_with(flag, "=off");
    if (!fuses && !request->options.check)
        list_add(&command, "-fmad=false");
    if (has_lines)
        list_add(&command, "-lineinfo");
    if (relocatable)
        add_words(&command, "-rdc=true", "-include", header_recording(architecture_flags(request)), NULL);
    add_list(&command, request->device_flags);
    return command;
}

static void compile(StringList command, const char *path, const char *object)
{
    const char *draft = temporary_path("draft.o");
    add_words(&command, "-c", "-x", "cu", checked(path, SPECIAL_IN_QUOTES), "-o", draft, NULL);
    run_command(command);
    copy_file(draft, object);
}

void nvcc_compile_generated(const Job *job, const char *path, StringList host_flags, bool relocatable)
{
    compile(compile_command(job->request, host_flags, relocatable), path, job->object);
}

/* Macros go in a header, where their values may hold anything. */
static void add_search_flags(StringList *command, StringList flags)
{
    Text header = {0};
    for (int i = 0; i < flags.count; i += 2) {
        const char *name = flags.items[i], *value = flags.items[i + 1];
        int length = (int)strcspn(value, "=");
        if (string_equal(name, "-D"))
            text_printf(&header, "#define %.*s %s\n", length, value,
                        value[length] ? value + length + 1 : "1");
        else if (string_equal(name, "-U"))
            text_printf(&header, "#undef %s\n", value);
        else if (matches_any(name, "-include -imacros"))
            text_printf(&header, "#include \"%s\"\n", file_exists(value) ? path_resolved(value) : value);
        else
            add_words(command, string_equal(name, "-isystem") ? name : "-I",
                      checked(value, SPECIAL_IN_QUOTES ","), NULL);
    }
    const char *path = temporary_path("command-line.h");
    write_file(path, &header);
    add_words(command, "-include", path, NULL);
}

/* By the host compiler, since nvcc's rules would name the temporary header. */
static void write_cuda_dependencies(const Job *job, const char *path)
{
    const Request *request = job->request;
    if (!request->dependencies.flag)
        return;
    StringList command = {0};
    add_words(&command, host_cxx(), "-D__CUDACC__", NULL);
    add_list(&command, request->search_flags);
    add_list(&command, dependency_flags(request, job->product));
    add_list(&command, header_search_flags(request));
    add_words(&command, "-w", "-E", "-x", "c++", path, "-o", "/dev/null", NULL);
    run_command(command);
}

void nvcc_compile_written(const Job *job, const char *path, StringList host_flags)
{
    StringList command = compile_command(job->request, host_flags, !job->request->no_device_link);
    add_search_flags(&command, job->request->search_flags);
    /* Files that are linked on the device are registered together, when the last of them is. */
    if (!job->request->no_device_link)
        add_words(&command, "-include", "acc2cuda/loading.cuh", NULL);
    compile(command, path, job->object);
    write_cuda_dependencies(job, path);
}

const char *nvcc_device_link(const Request *request, StringList files)
{
    const char *object = temporary_path("device-link.o");
    StringList command = nvcc_command();
    /* The runtime sizes the stack of recursive routines. */
    add_words(&command, "-Xnvlink", "--suppress-stack-size-warning", NULL);
    add_list(&command, recorded_target(request, files));
    add_words(&command, "-Xcompiler", "-fPIC", "-dlink", "-o", object, NULL);
    list_each (file, files) {
        const char *name = path_with_suffix(path_name(file), string_ends_with(file, ".a") ? ".a" : ".o");
        list_add(&command, linked_under_plain_name(file, name));
    }
    run_command(command);
    return object;
}
