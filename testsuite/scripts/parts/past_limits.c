/* Goes past the limit that its first argument names, by as much as its second says. */
#include <alloca.h>
#include <assert.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma acc routine seq
static long descend(long depth)
{
    return depth ? descend(depth - 1) * 3 % (depth + 7) + 1 : 0;
}

#pragma acc routine seq
static long hoard(long levels, long bytes)
{
    char work[bytes];
    work[bytes - 1] = 1;
    return (levels > 1 ? hoard(levels - 1, bytes) : 0) + work[bytes - 1];
}

#pragma acc routine seq
static long grab(long bytes)
{
    volatile char *block = alloca(bytes);
    return block[bytes - 1] = 1;
}

#pragma acc routine seq
static long can_allocate(long bytes)
{
    void *volatile block = malloc(bytes);
    long could = block != NULL;
    free(block);
    return could;
}

static long run(char what, long amount)
{
    long result = 0;
#pragma acc serial copy(result)
    {
        printf("before\n");
        assert(what != 'f');
        if (what == 'r')
            result = descend(amount) > 0;
        if (what == 'w')
            result = hoard(1, amount);
        if (what == 'n')
            result = hoard(amount, 1 << 20);
        if (what == 'a')
            result = grab(amount);
        if (what == 'm')
            result = can_allocate(amount);
    }
    return result;
}

/* What was set aside for stacks and work arrays is there for data. */
static long crowd(long percent)
{
    run('w', 100);
    void *most = acc_malloc(acc_get_property(0, acc_device_nvidia, acc_property_memory) / 100 * percent);
    long result = most && run('w', 100) && run('r', 20);
    acc_free(most);
    acc_shutdown(acc_device_nvidia);
    return result && run('w', 100) && run('r', 200);
}

int main(int argc, char **argv)
{
    long amount = strtol(argv[argc - 1], NULL, 10);
    printf("result %ld\n", strcmp(argv[1], "crowd") == 0 ? crowd(amount) : run(argv[1][0], amount));
}
