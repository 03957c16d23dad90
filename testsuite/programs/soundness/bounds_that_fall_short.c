/* Bounds that were declared, or inferred from the host's stale values, and a region that goes elsewhere. */
/* test: no-stderr warning */
/* test: also --check */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

enum { N = 64 };
static int pool[2 * N], limits[2];

static void show(const char *name)
{
    unsigned long digest = 0;
    for (int i = 0; i < 2 * N; i++) {
        digest = digest * 31 + (unsigned long)pool[i];
        pool[i] = (i * 7 + 1) % 61;
    }
    printf("%s %lu\n", name, digest);
}

static void declared_smaller(int n, int array[4])
{
#pragma acc parallel loop copy(array)
    for (int i = 0; i < n; i++)
        array[i] += i;
    show(__func__);
}

static void ghost_cells(int n, int in[n], int out[n])
{
#pragma acc data copyin(in) copy(out)
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        out[i] = in[i - 1] + in[i + 1];
    show(__func__);
}

static void inside_of_array(int *piece)
{
#pragma acc data copy(piece[0 : 8])
#pragma acc parallel loop
    for (int i = 20; i < 2 * N - 1; i++)
        pool[i] += i;
    show(__func__);
}

static void piece_is_const(const int *piece)
{
#pragma acc data copy(piece[0 : 8])
#pragma acc parallel loop
    for (int i = 0; i < 2 * N; i++)
        pool[i] += i;
    show(__func__);
}

static void written_under_const(const int *in, int *out)
{
#pragma acc data copy(in[0 : N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] += i;
    show(__func__);
}

static void in_halves(int *first, int *second)
{
#pragma acc enter data copyin(first[0 : N])
#pragma acc enter data copyin(second[0 : N])
#pragma acc parallel loop default(present)
    for (int i = 0; i < 2 * N; i++)
        first[i] += i;
#pragma acc exit data copyout(first[0 : N], second[0 : N])
    show(__func__);
}

/* `end` starts one array and ends the other. */
static void shift_back(int *array, const int *end, const int *order, int shift)
{
#pragma acc kernels copyin(order[0 : N])
    for (int i = 1; i < N; i++)
        array[i] = end[order[i] + shift] + 1;
}

static void negative_offset(int *first, int *second)
{
    int order[N];
    for (int i = 0; i < N; i++)
        order[i] = i - 1;
#pragma acc enter data copyin(first[0 : N])
#pragma acc enter data copyin(second[0 : N])
    shift_back(first, second, order, -N);
#pragma acc exit data copyout(first[0 : N], second[0 : N])
    show(__func__);
}

static void stale_at_data_construct(int *array, int stale)
{
    limits[1] = stale;
#pragma acc data copy(limits)
    {
#pragma acc serial
        limits[1] = N;
#pragma acc data copy(array)
#pragma acc parallel loop
        for (int i = 0; i < limits[1]; i++)
            array[i] = i;
    }
    show(__func__);
}

static void stale_for_present_data(int *array, int first, int end)
{
    limits[0] = first;
    limits[1] = end;
#pragma acc enter data copyin(limits, array[0 : N])
#pragma acc serial
    {
        limits[0] = 4;
        limits[1] = 40;
    }
#pragma acc parallel loop
    for (int i = limits[0]; i < limits[1]; i++)
        array[i] += i;
#pragma acc exit data copyout(array[0 : N]) delete (limits)
    show(__func__);
}

static void bound_is_uploaded(int *array)
{
    limits[1] = 3;
#pragma acc enter data copyin(limits)
    limits[1] = N;
#pragma acc parallel loop copyin(always : limits)
    for (int i = 0; i < limits[1]; i++)
        array[i] += i;
#pragma acc exit data delete (limits)
    show(__func__);
}

static int declared[N];
#pragma acc declare create(declared)

/* A clause's pointer has the address of another variable, but its data lies elsewhere. */
static void based_at_declared_array(void)
{
    ptrdiff_t offset = ((intptr_t)pool - (intptr_t)declared) / (intptr_t)sizeof(int);
    int *base = declared;
    for (int i = 0; i < N; i++)
        declared[i] = 3 * i;
#pragma acc update device(declared)
#pragma acc data copy(base[offset : N])
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        pool[i] += declared[i];
    show(__func__);
}

static void packed_bound(int *array)
{
    struct __attribute__((packed)) {
        char tag;
        int count;
    } header = {0, N};
#pragma acc parallel loop
    for (int i = 0; i < header.count; i++)
        array[i] += i;
    show(__func__);
}

static void mint_writes_struct(int *array)
{
    struct {
        int values[N];
    } between = {{0}};
#pragma mint copy(array, toDevice, N)
#pragma mint parallel
    {
#pragma mint for
        for (int i = 0; i < N; i++)
            between.values[i] = array[i] * 2;
#pragma mint for
        for (int i = 0; i < N; i++)
            array[i] = between.values[N - 1 - i];
    }
#pragma mint copy(array, fromDevice, N)
    show(__func__);
}

int main(void)
{
    show("start");
    declared_smaller(N, pool);
    ghost_cells(N / 2, pool + 1, pool + N);
    inside_of_array(pool + 4);
    piece_is_const(pool + N);
    written_under_const(pool, pool);
    in_halves(pool, pool + N);
    negative_offset(pool, pool + N);
    stale_at_data_construct(pool, 2);
    stale_at_data_construct(pool, 2000000000);
    stale_for_present_data(pool, 0, 2000000000);
    stale_for_present_data(pool, N + 4, N + 9);
    bound_is_uploaded(pool);
    based_at_declared_array();
    packed_bound(pool);
    mint_writes_struct(pool);
    return 0;
}
