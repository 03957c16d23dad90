/* Data that a region only reads by one name and writes by another, and pointers whose names mislead. */
#include <stdio.h>

enum { N = 64 };
static int pool[2 * N], order[N];
static struct {
    int *target;
} holder;
static int *declared;
#pragma acc declare create(declared)

static void reset(void)
{
    for (int i = 0; i < 2 * N; i++)
        pool[i] = (i * 7 + 1) % 61;
}

static void show(const char *name)
{
    unsigned long digest = 0;
    for (int i = 0; i < 2 * N; i++)
        digest = digest * 31 + (unsigned long)pool[i];
    printf("%s %lu\n", name, digest);
    reset();
}

static void through_pointer(int *out)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[order[i]] = pool[N + i];
    show(__func__);
}

static void in_place(const int *in, int *out)
{
#pragma acc serial
    for (int i = 0; i < N; i++)
        out[order[i]] = in[i] + 1;
    show(__func__);
}

static void through_member(void)
{
    holder.target = pool;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        holder.target[i] = pool[N + i];
    show(__func__);
}

#pragma acc routine seq
static void put(int i, int value)
{
    declared[i] = value;
}

static void through_declared_pointer(void)
{
    declared = pool;
#pragma acc parallel loop attach(declared)
    for (int i = 0; i < N; i++)
        put(i, pool[N + i]);
    show(__func__);
}

static void through_row(int **table, int *row)
{
#pragma acc serial
    for (int k = 0; k < 2; k++)
        for (int i = 0; i < N; i++)
            row[order[i]] += table[k][i];
    show(__func__);
}

static void partly_present(const int *in, int *out)
{
#pragma acc data copy(pool[0 : N])
#pragma acc serial
    for (int i = 0; i < 2 * N; i++) {
        int value = in[i] + 1;
        out[i] = value;
    }
    show(__func__);
}

static void piece_of_array(void)
{
    int *piece = pool + N;
#pragma acc data copy(piece[0 : 8])
#pragma acc parallel loop
    for (int i = 0; i < 2 * N; i++)
        pool[i] += i;
    show(__func__);
}

static void shift(int *array, const int *end, int length)
{
#pragma acc kernels
    for (int i = 1; i < N; i++)
        array[i] = end[order[i] - length] + 1;
}

/* `second` is the name of one array and serves as the end of the other. */
static void on_the_border(int *first, int *second)
{
#pragma acc enter data copyin(first[0 : N])
#pragma acc enter data copyin(second[0 : N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        second[order[i] - N] += i;
    shift(first, second, N);
#pragma acc exit data copyout(first[0 : N], second[0 : N])
    show(__func__);
}

static void swapped_members(void)
{
    struct {
        int *now, *next;
    } grid = {pool, pool + N};
#pragma acc data copy(grid) copy(grid.now[0 : N], grid.next[0 : N])
    for (int step = 0; step < 4; step++) {
#pragma acc parallel loop present(grid.now[0 : N], grid.next[0 : N])
        for (int i = 1; i < N - 1; i++)
            grid.next[i] = grid.now[i - 1] + grid.now[i + 1];
        int *keep = grid.now;
        grid.now = grid.next;
        grid.next = keep;
    }
    printf("%d\n", (int)(grid.next - grid.now));
    show(__func__);
}

static void mint_step(int *array)
{
#pragma mint copy(array, toDevice, N)
#pragma mint parallel
    {
#pragma mint for
        for (int i = 0; i < N; i++)
            array[i] += i;
    }
#pragma mint copy(array, fromDevice, N)
}

static void mint_members(void)
{
    struct {
        int *in, *out;
    } pair = {pool, pool + N};
#pragma mint copy(pair.in, toDevice, N)
#pragma mint parallel
    {
        pool[3] = 1000;
        mint_step(pool);
#pragma mint for
        for (int i = 0; i < N; i++)
            pair.out[i] = pair.in[i] * 2;
    }
#pragma mint copy(pair.out, fromDevice, N)
    show(__func__);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        order[i] = (i * 5 + 3) % N;
    reset();
    int *rows[] = {pool, pool + N};
    through_pointer(pool);
    in_place(pool, pool);
    through_member();
    through_declared_pointer();
    through_row(rows, rows[1]);
    partly_present(pool, pool);
    piece_of_array();
    on_the_border(pool, pool + N);
    swapped_members();
    mint_members();
    return 0;
}
