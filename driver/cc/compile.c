/* One source to one object: by cc, or by the translator and then nvcc or the emulator's C++ compiler. */
#include "driver/cc/compile.h"

#include "driver/cc/carry.h"
#include "driver/cc/managed.h"
#include "driver/cc/multicore.h"
#include "driver/cc/nvcc.h"
#include "driver/system/cleanup.h"
#include "driver/system/command.h"
#include "driver/system/failure.h"
#include "driver/system/files.h"
#include "driver/toolchain/toolchain.h"
#include "driver/translation/translate.h"
#include "lexer/preprocess.h"

static void add_source(StringList *command, const Job *job, const char *path)
{
    if (job->source.language)
        add_words(command, "-x", job->source.language, NULL);
    list_add(command, path);
}

static void compile_with_cc(const Job *job, const char *path)
{
    const Request *request = job->request;
    StringList command = c_command(request);
    add_list(&command, request->warning_flags);
    add_list(&command, dependency_flags(request, job->product));
    if (job->source.kind == INPUT_C)
        add_list(&command, managed_compile_flags(request));
    if (request->verbose)
        list_add(&command, "-v");
    if (request->stage == STAGE_SYNTAX)
        list_add(&command, "-fsyntax-only");
    else
        add_words(&command, request->stage == STAGE_ASSEMBLY ? "-S" : "-c", "-o", job->object, NULL);
    add_source(&command, job, path);
    run_command(command);
}

/* The user's -W flags are about their C, so cc applies them to that. It cannot see a use in a directive. */
static void give_requested_warnings(const Job *job, const char *path)
{
    const Request *request = job->request;
    if (!request->warning_flags.count)
        return;
    StringList command = c_command(request);
    add_list(&command, request->warning_flags);
    add_words(&command, "-Wno-unknown-pragmas", "-Wno-unused-variable", "-Wno-unused-but-set-variable",
              "-Wno-unused-parameter", "-Wno-unused-function", "-fsyntax-only", NULL);
    add_source(&command, job, path);
    run_command(command);
}

static StringList host_flags(const Request *request)
{
    StringList flags = {0};
    /* ISO C does not fuse multiply-adds, whereas g++ does in every mode. */
    if (asks_for_iso_c(request))
        list_add(&flags, "-ffp-contract=off");
    add_list(&flags, request->host_flags);
    return flags;
}

static void compile_for_emulator(const Job *job, const char *path, StringList source_flags)
{
    StringList command = {0};
    list_add(&command, host_cxx());
    add_list(&command, generated_code_flags(job->request));
    add_list(&command, host_flags(job->request));
    add_list(&command, source_flags);
    add_words(&command, "-c", "-x", "c++", path, "-o", job->object, NULL);
    run_command(command);
}

static void refuse_assembly(const Job *job)
{
    if (job->request->stage == STAGE_ASSEMBLY)
        fail_usage("-S cannot be used on '%s', which holds device code; --keep leaves the CUDA",
                   job->source.text);
}

static void compile_for_cores(const Job *job, const char *path)
{
    StringList command = generated_c_command(job->request, host_flags(job->request));
    add_words(&command, "-c", path, "-o", job->object, NULL);
    run_command(command);
}

void compile_translation(const Job *job, const char *name, const Translation *translation)
{
    const char *cuda = temporary_path(path_with_suffix(name, job->request->options.omits_gpu ? ".c" : ".cu"));
    write_file(cuda, &translation->cuda);
    if (job->request->options.omits_gpu)
        compile_for_cores(job, cuda);
    else if (job->request->emulate)
        compile_for_emulator(job, cuda, (StringList){0});
    else
        nvcc_compile_generated(job, cuda, host_flags(job->request), translation->needs_device_link);
}

static void compile_translated(const Job *job, const char *path, Text preprocessed)
{
    const Request *request = job->request;
    refuse_assembly(job);
    StringList inputs = {0};
    list_add(&inputs, path);
    Translation translation = translate(request, inputs);
    give_requested_warnings(job, path);
    write_dependencies(request, inputs, job->product);
    if (request->keep)
        write_file(path_with_suffix(path_name(path), request->options.omits_gpu ? ".acc.c" : ".acc.cu"),
                   &translation.cuda);
    if (request->stage == STAGE_SYNTAX)
        return;
    compile_translation(job, path_name(path), &translation);
    carry_source(job, path, preprocessed, &translation);
}

static void compile_cuda(const Job *job, const char *path)
{
    const Request *request = job->request;
    refuse_assembly(job);
    Job checked = *job;
    if (request->stage == STAGE_SYNTAX)
        checked.object = temporary_path("discarded.o");
    if (request->emulate) {
        StringList flags = dependency_flags(request, job->product);
        add_list(&flags, request->search_flags);
        compile_for_emulator(&checked, path, flags);
    } else {
        nvcc_compile_written(&checked, path, request->host_flags);
    }
}

/* Empty unless it is C that can be preprocessed; whatever compiles it says why not. */
static Text preprocessed_c(const Job *job, const char *path)
{
    Options options = options_for(job->request, path);
    Text text = {0};
    return job->source.kind == INPUT_C && preprocess(&options, NULL, &text) ? text : (Text){0};
}

/* Of what would go unnoticed in a file that is not translated. */
static void warn_of_pragmas(const Job *job, const char *path, Text text)
{
    Options options = options_for(job->request, path);
    if (job->source.kind == INPUT_CUDA)
        text = read_file(path); /* only nvcc can preprocess it */
    else if (input_is_cxx(job->source))
        preprocess_cxx(&options, &text);
    warn_of_lost_pragmas(diagnostics_new(stderr), job->source.text, &text, job->source.kind == INPUT_C);
}

void compile_source(const void *context)
{
    const Job *job = context;
    const char *path = rereadable(job->source.text);
    if (job->request->ignores_directives && job->source.kind != INPUT_CUDA) {
        compile_with_cc(job, path);
        return;
    }
    Text text = preprocessed_c(job, path);
    if (job->source.kind == INPUT_C && (job->request->always_translate || text_has_directives(&text))) {
        compile_translated(job, path, text);
        return;
    }
    warn_of_pragmas(job, path, text);
    if (job->source.kind == INPUT_CUDA)
        compile_cuda(job, path);
    else
        compile_with_cc(job, path);
    carry_source(job, path, text, NULL);
}
