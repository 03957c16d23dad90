/* From the command line and the environment to a request. */
#include "driver/options/request.h"

#include "driver/options/arguments.h"
#include "driver/system/command.h"
#include "driver/system/failure.h"
#include "driver/system/files.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_RESPONSE_FILE = 16 };

const char *take_value(Arguments *arguments, const char *word, const char *name, const char *joint)
{
    if (string_equal(word, name)) {
        if (arguments->next == arguments->words.count)
            fail_usage("'%s' needs a value", name);
        return arguments->words.items[arguments->next++];
    }
    if (!string_starts_with(word, name) || !string_starts_with(word + strlen(name), joint))
        return NULL;
    return word + strlen(name) + strlen(joint);
}

bool matches_any(const char *word, const char *patterns)
{
    StringList list = split(patterns, " ");
    list_each (pattern, list)
        if (fnmatch(pattern, word, 0) == 0)
            return true;
    return false;
}

void add_link_flag(Request *request, const char *flag)
{
    list_add(&request->inputs, (Input){INPUT_LINK_FLAG, flag, NULL});
}

/* Reads a word of a response file, with gcc's quoting, and moves past it. */
static const char *read_quoted_word(const char **cursor)
{
    Text word = {0};
    char quote = 0;
    const char *c = *cursor;
    for (; *c && (quote || !isspace((unsigned char)*c)); c++) {
        if (*c == '\\' && c[1])
            text_append_bytes(&word, ++c, 1);
        else if (*c == quote)
            quote = 0;
        else if (!quote && (*c == '"' || *c == '\''))
            quote = *c;
        else
            text_append_bytes(&word, c, 1);
    }
    *cursor = c;
    return text_string(&word);
}

static void add_expanded(StringList *words, const char *word, int depth)
{
    if (word[0] != '@' || !file_exists(word + 1)) {
        list_add(words, word);
        return;
    }
    if (depth == DEEPEST_RESPONSE_FILE)
        fail_usage("the response file '%s' includes itself", word + 1);
    Text contents = read_file(word + 1);
    for (const char *c = text_string(&contents); *(c += strspn(c, " \t\r\n\f\v"));)
        add_expanded(words, read_quoted_word(&c), depth + 1);
}

static InputKind input_kind(const char *path, const char *language)
{
    if (language ? matches_any(language, "c cpp-output") : matches_any(path, "*.c *.i -"))
        return INPUT_C;
    if (language ? matches_any(language, "cu cuda") : string_ends_with(path, ".cu"))
        return INPUT_CUDA;
    if (language || matches_any(path, "*.cc *.cpp *.cxx *.C *.s *.S *.h"))
        return INPUT_OTHER_SOURCE;
    return INPUT_LINKED_FILE;
}

bool input_is_cxx(Input input)
{
    return input.language ? string_equal(input.language, "c++")
                          : matches_any(input.text, "*.cc *.cpp *.cxx *.C");
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value && !string_equal(value, "0") ? value : NULL;
}

static void settle_targets(Request *request)
{
    Options *options = &request->options;
    options->omits_gpu = options->targets_cores && !request->targets_gpu;
    if (options->omits_gpu && options->check)
        fail_usage("--check compares a GPU with the host, and -acc=multicore leaves the GPU out");
    options->targets_cores &= !options->check;
    options->shares_heap &= !options->omits_gpu;
    list_each (flag, request->host_flags)
        if (matches_any(flag, "-fopenmp -fopenmp=* -fno-openmp"))
            options->has_openmp = !string_equal(flag, "-fno-openmp");
}

/* C++ is not translated, and CUDA's C++ headers would ask those compilers for extensions that g++ lacks. */
static void settle_stand_in(Request *request)
{
    bool has_c = false, has_cxx = false;
    list_each (input, request->inputs) {
        has_c |= input.kind == INPUT_C;
        has_cxx |= input_is_cxx(input);
    }
    if (has_cxx && !has_c)
        request->stand_in = NULL;
}

/* Options that were copied from a typeset page begin with a dash or a minus sign. */
static const char *with_plain_hyphen(const char *word)
{
    static const char *const dashes[] = {"\u2010", "\u2011", "\u2012", "\u2013", "\u2014", "\u2212"};
    for (int i = 0; i < COUNT_OF(dashes); i++) {
        if (string_starts_with(word, dashes[i]) && word[strlen(dashes[i])] && !file_exists(word)) {
            const char *plain = string_format("-%s", word + strlen(dashes[i]));
            print_warning("'%s' does not begin with a plain hyphen; taking it as '%s'", word, plain);
            return plain;
        }
    }
    return word;
}

Request *request_from_words(StringList words)
{
    Arguments arguments = {0};
    add_list(&arguments.words, words);
    Request *request = NEW(Request);
    request->cc = setting("ACC2CUDA_CC") ? setting("ACC2CUDA_CC") : "cc";
    while (arguments.next < arguments.words.count) {
        const char *word = with_plain_hyphen(arguments.words.items[arguments.next++]);
        if (word[0] != '-' || !word[1])
            list_add(&request->inputs,
                     (Input){input_kind(word, arguments.language), word, arguments.language});
        else if (!read_own_option(request, &arguments, word) && !respell_option(&arguments, word) &&
                 !read_clang_option(request, &arguments, word) &&
                 !read_foreign_option(request, &arguments, word))
            read_cc_option(request, &arguments, word);
    }
    list_each (word, request->unknown_flags) {
        if (!request->excuses_unknown_flags)
            fail_usage("unknown option '%s'; --help lists the options", word);
        print_warning("ignoring the unknown option '%s'", word);
    }
    settle_clang_options(request);
    settle_targets(request);
    settle_stand_in(request);
    return request;
}

bool runs_on_host(const Request *request)
{
    return request->targets_host && !request->targets_gpu && !request->options.targets_cores;
}

Request *read_request(int argc, char **argv)
{
    StringList words = {0};
    if (setting("ACC2CUDA_FLAGS"))
        words = split(setting("ACC2CUDA_FLAGS"), " \t\n");
    for (int i = 1; i < argc; i++)
        add_expanded(&words, argv[i], 0);

    Request *request = request_from_words(words);
    request->emulate |= setting("ACC2CUDA_EMULATE") != NULL;
    request->emulate &= !request->options.omits_gpu;
    if (!request->architectures.count && setting("ACC2CUDA_ARCH"))
        add_architectures(request, setting("ACC2CUDA_ARCH"));
    return request;
}

void refuse_overwriting_inputs(const Request *request, const char *output)
{
    list_each (input, request->inputs)
        if (input.kind != INPUT_LINK_FLAG && output && is_same_file(input.text, output))
            fail_usage("the output '%s' is the input '%s'; name another file after -o", output, input.text);
}
