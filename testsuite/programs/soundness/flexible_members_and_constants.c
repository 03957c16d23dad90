/* A flexible array member stays behind its struct, in whatever order they arrive. Read-only memory that a
 * region could have written, but did not, is left alone. */
/* test: no-stderr warning */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { N = 50, PAGE = 4096 };

typedef struct {
    int count;
    double values[];
} Vector;

#pragma acc routine seq
static void add_to(Vector *vector, int i)
{
    vector->values[i] += i + vector->count;
}

static void work(Vector *v)
{
#pragma acc parallel loop
    for (int i = 2; i < N; i++)
        add_to(v, i);
}

static void flexible_members(void)
{
    Vector *v = calloc(1, sizeof *v + N * sizeof(double));
    if (!v)
        abort();
    v->count = N;
#pragma acc data copyin(v[0 : 1])
#pragma acc data copy(v->values[0 : N])
    work(v);
#pragma acc data copy(v->values[2 : N - 2])
#pragma acc data copyin(v[0 : 1])
    work(v);
#pragma acc enter data copyin(v->values[0 : N])
    work(v);
    work(v);
#pragma acc exit data copyout(v->values[0 : N])
#pragma acc parallel loop copyin(v->count) copy(v->values[0 : N])
    for (int i = 0; i < v->count; i++)
        v->values[i] *= 2;
    Vector *table[1] = {v};
#pragma acc parallel loop copyin(table[0 : 1][0 : 1]) copy(v->values[0 : N])
    for (int i = 0; i < N; i++)
        table[0]->values[i] += 1;
    printf("%g %g %g\n", v->values[0], v->values[2], v->values[N - 1]);
    free(v);
}

static int clip(int n, int *values, int limit)
{
    int sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        if (values[i] > limit)
            values[i] = limit;
        sum += values[i];
    }
    return sum;
}

static int clip_by_clause(int n, int *values, int limit)
{
    int sum = 0;
#pragma acc data copy(values[0 : n]) async(1)
    sum = clip(n, values, limit);
#pragma acc wait
    return sum;
}

static int count_letters(char **words, char letter, int erase)
{
    int count = 0;
#pragma acc parallel loop reduction(+ : count)
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 5; j++) {
            count += words[i][j] == letter;
            if (erase)
                words[i][j] = 0;
        }
    return count;
}

static void read_only_memory(void)
{
    static const int constants[] = {3, 1, 4, 1, 5, 9};
    printf("%d %d\n", clip(6, (int *)constants, 9), clip_by_clause(6, (int *)constants, 9));
    char *words[] = {"hello", "world"};
    printf("%d\n", count_letters(words, 'l', 0));

    /* Only the second page is protected, and only the first has anything to clip. */
    int *pages = mmap(NULL, 2UL * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    int count = 2 * PAGE / (int)sizeof *pages;
    pages[7] = 100;
    pages[count - 1] = 5;
    mprotect(pages + count / 2, PAGE, PROT_READ);
    int sum = clip(count, pages, 10);
    printf("%d %d\n", sum, pages[7]);
    munmap(pages, 2UL * PAGE);
}

int main(void)
{
    flexible_members();
    read_only_memory();
    return 0;
}
