/* See helpers.h. */
#include "testsuite/runtime/helpers.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

void run(acc2cuda_region *region)
{
    acc2cuda_enter(region);
    acc2cuda_end(region);
}

void launch(acc2cuda_region *region, void (*kernel)(const void *arguments), unsigned blocks, unsigned threads,
            Arguments arguments)
{
    acc2cuda_launch(region, &(acc2cuda_kernel){.function = (const void *)kernel,
                                               .grid = {blocks, 1, 1},
                                               .block = {threads, 1, 1},
                                               .arguments = &arguments,
                                               .closure_bytes = sizeof arguments,
                                               .run = kernel});
}

static void add(const void *closure)
{
    const Arguments *arguments = closure;
    ((int *)arguments->first)[acc2cuda_emulator_block.x] += (int)arguments->number;
}

void add_on_device(int *host, unsigned count, int amount, int queue)
{
    acc2cuda_region *region = BEGIN(COMPUTE);
    acc2cuda_async(region, queue);
    acc2cuda_enter(region);
    launch(region, add, count, 1, (Arguments){acc2cuda_device_pointer(region, "host", host), NULL, amount});
    acc2cuda_end(region);
}

int device_int(const void *device)
{
    int value = 0;
    acc_memcpy_from_device(&value, (void *)device, sizeof value);
    return value;
}

void *device_pointer_at(const void *device)
{
    void *value = NULL;
    acc_memcpy_from_device(&value, (void *)device, sizeof value);
    return value;
}

int present_int(const void *host)
{
    return device_int(acc_deviceptr((void *)host));
}

void check_child(int status, void (*program)(void), const char *const *texts)
{
    FILE *messages = tmpfile();
    assert_non_null(messages);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        /* A failed assertion must end the child, not go on to the next test in it. */
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        dup2(fileno(messages), STDERR_FILENO);
        program();
        exit(0);
    }
    int ending = 0;
    assert_int_equal(waitpid(child, &ending, 0), child);
    static char printed[1 << 16];
    rewind(messages);
    printed[fread(printed, 1, sizeof printed - 1, messages)] = '\0';
    fclose(messages);
    if (!WIFEXITED(ending) || WEXITSTATUS(ending) != status)
        fail_msg("the child ended with %#x, and printed: %s", ending, printed);
    for (; *texts; texts++)
        if (!strstr(printed, *texts))
            fail_msg("\"%s\" is not in: %s", *texts, printed);
}
