/* Starts the preprocessor, without a shell, and collects what it prints. */
#include "lexer/preprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NO_INPUT = -1 };

static bool refuse(Diagnostics *diagnostics, const char *message)
{
    if (diagnostics)
        error_at(diagnostics, (Location){0}, "%s", message);
    return false;
}

/* Returns 0, or an error number. */
static int start(StringList command, int input, int output, bool is_quiet, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (input != NO_INPUT)
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    if (is_quiet)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    list_add(&command, NULL);
    int failure =
        posix_spawnp(child, command.items[0], &actions, NULL, (char *const *)command.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* Returns whether it came to the end. */
static bool collect(int descriptor, Text *output)
{
    char block[1 << 16];
    while (output->length <= MOST_PREPROCESSED_BYTES) {
        ssize_t count = read(descriptor, block, sizeof block);
        if (count > 0)
            text_append_bytes(output, block, (size_t)count);
        else if (count == 0 || errno != EINTR)
            return count == 0;
    }
    return false;
}

static bool run(StringList command, int input, const char *subject, Diagnostics *diagnostics, Text *output)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return refuse(diagnostics, string_format("cannot open a pipe: %s", strerror(errno)));
    pid_t child = 0;
    int failure = start(command, input, ends[1], !diagnostics, &child);
    close(ends[1]);
    bool is_whole = !failure && collect(ends[0], output);
    close(ends[0]);
    if (failure)
        return refuse(diagnostics, string_format("cannot run the preprocessor '%s': %s", command.items[0],
                                                 strerror(failure)));
    if (!is_whole)
        kill(child, SIGTERM);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (output->length > MOST_PREPROCESSED_BYTES)
        return refuse(diagnostics, string_format("%s is over the limit of %d MB once preprocessed", subject,
                                                 MOST_PREPROCESSED_BYTES >> 20));
    if (!is_whole || !WIFEXITED(status) || WEXITSTATUS(status) != 0)
        return refuse(diagnostics, string_format("the preprocessor failed on %s", subject));
    return true;
}

/* Why the file is not C text that can be read, or NULL. */
static const char *fault_of_file(const char *name)
{
    struct stat status;
    if (stat(name, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? strerror(EISDIR) : NULL;
    FILE *file = fopen(name, "rb");
    if (!file)
        return strerror(errno);
    unsigned char head[4] = {1, 1, 1, 1};
    size_t count = fread(head, 1, sizeof head, file);
    (void)fclose(file);
    bool has_mark = (head[0] == 0xFF && head[1] == 0xFE) || (head[0] == 0xFE && head[1] == 0xFF);
    if (count == sizeof head && ((!head[0] && !head[1]) || (!head[2] && !head[3] && (has_mark || !head[1]))))
        return "it is in UTF-32, or is not text; save it as UTF-8";
    if (has_mark || (!head[0] && !head[2]) || (!head[1] && !head[3]))
        return "it is in UTF-16; save it as UTF-8";
    return memcmp(head, "\177ELF", sizeof head) == 0 ? "it is a compiled file, not C source" : NULL;
}

static void add_words(StringList *command, const char *const *words)
{
    for (; *words; words++)
        list_add(command, *words);
}

static bool preprocess_as(const char *language, const Options *options, Diagnostics *diagnostics,
                          Text *output)
{
    const char *input = options->input;
    const char *fault = fault_of_file(input);
    if (fault)
        return refuse(diagnostics, string_format("cannot read '%s': %s", input, fault));
    StringList command = {0};
    list_each (word, options->preprocessor)
        list_add(&command, word);
    /* The compiler would take these for an option and for a file of options. */
    const char *path = *input == '-' || *input == '@' ? string_format("./%s", input) : input;
    add_words(&command, (const char *[]){"-E", "-dD", "-x", language, path, NULL});
    return run(command, NO_INPUT, string_format("'%s'", input), diagnostics, output);
}

bool preprocess(const Options *options, Diagnostics *diagnostics, Text *output)
{
    return preprocess_as("c", options, diagnostics, output);
}

bool preprocess_cxx(const Options *options, Text *output)
{
    return preprocess_as("c++", options, NULL, output);
}

bool preprocess_bare(const Options *options, Diagnostics *diagnostics, const Text *input, Text *output)
{
    StringList command = {0};
    list_each (word, options->preprocessor) {
        if (*word == '-')
            break;
        list_add(&command, word);
    }
    add_words(&command, (const char *[]){"-E", "-P", "-undef", "-nostdinc", "-w", "-x", "c", "-", NULL});
    int file = memfd_create("pragmas", MFD_CLOEXEC);
    bool is_done =
        file >= 0 && pwrite(file, input->bytes, input->length, 0) == (ssize_t)input->length
            ? run(command, file, "the macros in pragmas", diagnostics, output)
            : refuse(diagnostics, string_format("cannot hold the pragmas in memory: %s", strerror(errno)));
    if (file >= 0)
        close(file);
    return is_done;
}
