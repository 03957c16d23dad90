/* Data outside the heap moves as its clauses say, and pointers lead from there into the heap. */
/* test: acc-flags -ta=tesla:managed */
/* test: environment ACC2CUDA_ALLOCATOR=pinned */
/* test: no-stderr warning */
/* test: also --disable=all */
/* test: also --check */
#include <stdio.h>
#include <stdlib.h>

enum { N = 64, ROWS = 6 };

struct pair {
    int *from, *to;
};

static int *counting(int first)
{
    int *a = malloc(N * sizeof *a);
    for (int i = 0; i < N; i++)
        a[i] = first + i;
    return a;
}

static void step(struct pair *p)
{
#pragma acc parallel loop present(p[0 : 1], p->from[0 : N], p->to[0 : N])
    for (int i = 0; i < N; i++)
        p->to[i] = p->from[(i + 1) % N] + i;
}

static void struct_on_the_stack(void)
{
    struct pair p = {0};
#pragma acc enter data create(p)
    p.from = counting(0);
    p.to = counting(100);
#pragma acc enter data copyin(p.from[0 : N], p.to[0 : N])
    for (int t = 0; t < 5; t++) {
        step(&p);
        p = (struct pair){p.to, p.from};
    }
#pragma acc exit data copyout(p.from[0 : N], p.to[0 : N])
#pragma acc exit data delete (p)
    printf("%d %d\n", p.from[3], p.to[3]);
}

static void swapped_by_a_kernel(void)
{
    struct pair p = {counting(0), counting(100)};
#pragma acc serial copy(p)
    {
        int *old = p.from;
        p.from = p.to;
        p.to = old;
    }
    printf("%d %d\n", p.from[0], p.to[0]);
}

static void add_to_rows(int **table)
{
#pragma acc data copy(table[0 : ROWS][0 : N])
    {
#pragma acc parallel loop collapse(2)
        for (int i = 0; i < ROWS; i++)
            for (int j = 0; j < N; j++)
                table[i][j] += i * j + 1;
#pragma acc update self(table[0 : ROWS][0 : N])
        printf("%d ", table[2][5]);
    }
#pragma acc kernels
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < N; j++)
            table[i][j] *= 2;
    for (int i = 0; i < ROWS; i++)
        printf("%d ", table[i][N - 1]);
    puts("");
}

/* The table lies in the heap or not, and so do none, one or all of its rows. */
static void tables(void)
{
    static int outside[ROWS][N];
    int *on_stack[ROWS], **in_heap = malloc(sizeof on_stack);
    for (int kind = 0; kind < 6; kind++) {
        int **table = kind % 2 ? in_heap : on_stack;
        for (int i = 0; i < ROWS; i++)
            table[i] = kind < 2 || (kind < 4 && i != 2) ? counting(i) : outside[i];
        add_to_rows(table);
    }
}

/* What was true of a table's rows at one region need not be at the next. */
static void rows_that_move(void)
{
    static int outside[ROWS][N];
    int **table = malloc(ROWS * sizeof *table), *inside = counting(3);
    table[0] = counting(1);
    table[1] = inside;
    for (int step = 0; step < 6; step++) {
#pragma acc parallel loop copy(table[0 : 2][0 : N])
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < N; j++)
                table[i][j] += step + j;
        if (step % 2)
            table[1] = table[1] == inside ? outside[1] : inside;
    }
    for (int step = 0; step < 2; step++) {
        table[1] = step ? outside[2] : inside;
#pragma acc parallel loop copy(table[0 : 2][0 : N])
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < N; j++)
                table[i][j] += j;
    }
    printf("%d %d %d\n", inside[9], outside[1][9], outside[2][9]);
}

static int *weights;
#pragma acc declare create(weights)

#pragma acc routine seq
static int weight(int i)
{
    return weights[i];
}

static void declared_pointer(void)
{
    int result[N];
    weights = counting(7);
#pragma acc enter data copyin(weights[0 : N])
#pragma acc parallel loop copyout(result)
    for (int i = 0; i < N; i++)
        result[i] = weight(i);
#pragma acc exit data delete (weights[0 : N])
    printf("%d\n", result[N - 1]);
}

static void shift(int *to, const int *from, const int *order, int first, int end)
{
#pragma acc kernels
    for (int i = first; i < end; i++)
        to[i] = from[order[i - first] + first - 1] + 1;
}

/* Such a pointer lies outside its allocation, and must not make two names of one array seem apart. */
static void pointers_with_offsets(void)
{
    int *order = counting(1), *a = counting(0), *b = counting(0);
    shift(a - 1, a - 1, order, 1, N);
    shift(a + 1, a - 1, order, 1, N - 1);
    int *far = b - 3000000;
#pragma acc enter data copyin(far[3000000 : N])
    shift(b + 1 - 3000000, far, order, 3000000, 3000000 + N - 1);
#pragma acc exit data copyout(far[3000000 : N])
    printf("%d %d\n", a[N - 2], b[N - 1]);
}

int main(void)
{
    struct_on_the_stack();
    swapped_by_a_kernel();
    tables();
    rows_that_move();
    declared_pointer();
    pointers_with_offsets();
}
