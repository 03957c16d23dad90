/* `p` lies where the present `before` ends, and the array that starts there is in no clause. The argument
 * chooses a use of it. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 16 };

struct View {
    int *data, count;
};

static int pool[2 * N], order[N], out[N];
static volatile int unknown_zero;

#pragma acc routine seq
static int from_end(const int *end, int count, int k)
{
    return end[k - count];
}

#pragma acc routine seq
static int element(struct View view, int k)
{
    return view.data[k];
}

#define USE(name, ...)                                                                                       \
    if (strcmp(argv[argc - 1], name) == 0) {                                                                 \
        _Pragma("acc parallel loop") for (int i = 0; i < n; i++)                                             \
        {                                                                                                    \
            __VA_ARGS__;                                                                                     \
        }                                                                                                    \
    }

int main(int argc, char **argv)
{
    int n = N + unknown_zero, low = 4 + unknown_zero, shift = -n;
    int *before = pool, *p = pool + n;
    struct View after = {p, n};
    for (int i = 0; i < 2 * N; i++)
        pool[i] = 100 + i;
    for (int i = 0; i < N; i++)
        order[i] = i * 5 % N;
#pragma acc data copyin(before[0 : n], order) copyout(out)
    {
        USE("affine", out[i] = p[i - n])
        USE("only_back", out[i] = p[-1 - order[i]])
        USE("last_few", out[i] = (p - low)[i % 4])
        USE("walk", out[i] = 0; for (int *q = p - order[i]; q < p; q++) out[i] += *q)
        USE("gather", out[i] = p[order[i] - n])
        USE("tail", out[i] = (p - low)[order[i] / 4])
        USE("tail_in_routine", out[i] = from_end(p, low, order[i] / 4))
        USE("temporary", int *begin = p - n; out[i] = begin[order[i]])
        USE("routine", out[i] = from_end(p, n, order[i]))
        USE("shift", out[i] = p[order[i] + shift])
        USE("member", out[i] = after.data[order[i] - after.count])
        USE("integer", out[i] = *(int *)((uintptr_t)p - sizeof(int) * (order[i] + 1)))

        USE("reversed", out[i] = p[n - 1 - order[i]])
        USE("reversed_store", p[N - 1 - order[i]] = out[i] = i)
        USE("reversed_inner", out[i] = p[n - 2 - order[i] / 2])
        USE("one_based", int *v = p - 1; out[i] = v[order[i] + 1])

        USE("straddling", out[i] = p[i - 1] + p[i])
        USE("one_based_in_routine", out[i] = from_end(p, 1, order[i] + 1))
        USE("view", struct View view = {p, n}; out[i] = element(view, order[i]))
        USE("reversed_member", out[i] = after.data[after.count - 2 - order[i] / 2])
    }
    for (int i = 0; i < N; i++)
        printf("%d %d\n", out[i], p[i]);
}
