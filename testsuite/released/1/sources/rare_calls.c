/* The calls and templates that the other programs of this corpus leave out. */
/* test: tolerance 1e-9 */
/* test: acc-flags -rdc=false */
/* test: environment ACC2CUDA_FUSION=always */
#include <complex.h>
#include <ctype.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#ifdef _OPENACC
#include <openacc.h>
#endif

enum { N = 1000, NZ = 12, NY = 21, NX = 70 };

static int values[N], resident[N], linked[N], *raw, tickets;
#pragma acc declare device_resident(resident) link(linked) deviceptr(raw) create(tickets)

#pragma acc routine seq
static int next_ticket(void)
{
    return ++tickets;
}

#pragma acc routine seq
static int declared_sum(int i)
{
    return resident[i] + linked[i];
}

static void declared(void)
{
    int sum = 0, ticket = 0;
    for (int i = 0; i < N; i++)
        linked[i] = values[i] = i % 17 + 1;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        resident[i] = 2 * i;
#pragma acc parallel loop copyin(linked) reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += declared_sum(i);
#pragma acc serial copyout(ticket)
    {
        tickets = 40;
        ticket = next_ticket();
    }
    printf("declared %d %d\n", sum, ticket);
}

static void operators(void)
{
    int all = 1, any = 0, mask = -1, bits = 0, odd = 0, flags[1] = {0};
#pragma acc parallel loop reduction(&& : all) reduction(|| : any) reduction(& : mask) reduction(| : bits) reduction(^ : odd) async(1)
    for (int i = 0; i < N; i++) {
        all = all && values[i] > 0;
        any = any || values[i] == 17;
        mask &= values[i] | 64;
        bits |= values[i];
        odd ^= values[i];
    }
#pragma acc wait(devnum : 0 : queues : 1)
#pragma acc parallel loop copy(flags)
    for (int i = 0; i < N; i++) {
#pragma acc atomic
        flags[0] |= 1 << values[i];
    }
    atomic_int counter = 3;
    counter += 4;
    counter++;
    printf("operators %d %d %d %d %d %d %d\n", all, any, mask, bits, odd, flags[0], counter);
}

static void attached(void)
{
    struct {
        int *data;
    } holder = {values};
#pragma acc enter data copyin(holder, values)
#pragma acc enter data attach(holder.data)
#pragma acc parallel loop present(holder)
    for (int i = 0; i < N; i++)
        holder.data[i] += i;
#pragma acc exit data detach(holder.data)
#pragma acc exit data copyout(values) delete (holder)
    printf("attached %d\n", values[N - 1]);
}

static void compressed_rows(int rows, int width, double matrix[rows][width], const int *start,
                            const int *items)
{
#pragma acc parallel loop copy(matrix[0:rows][0:width]) copyin(start[0:rows + 1], items[0:N])
    for (int row = 0; row < rows; row++) {
        double sum = 0;
#pragma acc loop reduction(+ : sum)
        for (int k = start[row]; k < start[row + 1]; k++)
            sum += items[k];
        matrix[row][1] = sum;
    }
    printf("rows %.1f %.1f\n", matrix[0][1], matrix[rows - 1][1]);
}

static void report(int step)
{
    printf("step %d\n", step);
}

static void diagonals(void)
{
    static double a[NZ][NY][NX], b[NZ][NY][NX];
    for (int i = 0; i < NZ * NY * NX; i++)
        a[i / (NY * NX)][i / NX % NY][i % NX] = i * 7 % 23;
#pragma acc data copy(a, b)
    for (int t = 0; t < 4; t++) {
#pragma acc parallel loop collapse(3)
        for (int z = 1; z < NZ - 1; z++)
            for (int y = 1; y < NY - 1; y++)
                for (int x = 1; x < NX - 1; x++)
                    b[z][y][x] = 0.25 * (a[z - 1][y - 1][x - 1] + a[z][y + 1][x + 1] + a[z + 1][y + 1][x] +
                                         a[z + 1][y][x - 1]);
#pragma acc parallel loop collapse(3)
        for (int z = 1; z < NZ - 1; z++)
            for (int y = 1; y < NY - 1; y++)
                for (int x = 1; x < NX - 1; x++)
                    a[z][y][x] = 0.25 * (b[z - 1][y - 1][x - 1] + b[z][y + 1][x + 1] + b[z + 1][y + 1][x] +
                                         b[z + 1][y][x - 1]);
        if (t == 2)
            report(t);
    }
    double sum = 0;
    for (int i = 0; i < NZ * NY * NX; i++)
        sum += (i % 5 + 1) * a[i / (NY * NX)][i / NX % NY][i % NX];
    printf("diagonals %.9e\n", sum);
}

static void library(int c, double x, unsigned long long word)
{
    long found[32];
#pragma acc serial copyout(found)
    {
        long *next = found;
        char *text = malloc(8);
        __builtin_prefetch(text);
        if (c < 0)
            abort();
        if (c == 0)
            __builtin_trap();
        *next++ = !!(isalnum)(c) + 2 * !!(isalpha)(c) + 4 * !!(isblank)(c) + 8 * !!(iscntrl)(c);
        *next++ = !!(isdigit)(c) + 2 * !!(isgraph)(c) + 4 * !!(islower)(c) + 8 * !!(isprint)(c);
        *next++ = !!(ispunct)(c) + 2 * !!(isspace)(c) + 4 * !!(isupper)(c);
        *next++ = (*__ctype_tolower_loc())[c] + 256 * (*__ctype_toupper_loc())[c];
        *next++ = !!__builtin_isinf(x) + 2 * isless(x, 3.0) + 4 * isgreaterequal(x, 2.5);
        *next++ = ffs(c) + 100 * __builtin_ffsl((long)word) + 10000 * __builtin_ffsll((long long)word);
        *next++ = __builtin_popcountl(word) + 100 * __builtin_popcountll(word);
        *next++ = __builtin_clz((unsigned)c) + 100 * __builtin_clzll(word);
        *next++ = __builtin_ctzl(word) + 100 * __builtin_ctzll(word);
        *next++ = __builtin_parity((unsigned)c) + 2 * __builtin_parityl(word) + 4 * __builtin_parityll(word);
        *next++ = __builtin_bswap16((unsigned short)c);
        *next++ = (long)__builtin_bswap64(word);
        *next++ = (long)cimag(conj(x * I) * 4);
        puts("from the device");
        putchar('!');
        putchar('\n');
        free(text);
    }
    for (int i = 0; i < 13; i++)
        printf("%ld ", found[i]);
    printf("\n");
}

int main(void)
{
#pragma acc init device_type(nvidia) device_num(0)
#pragma acc set device_type(nvidia) device_num(0) default_async(2)
    static double matrix[10][3];
    int start[11];
    for (int row = 0; row <= 10; row++)
        start[row] = 10 * row * row;
    declared();
    operators();
    attached();
    compressed_rows(10, 3, matrix, start, values);
    diagonals();
    fflush(stdout);
    library('Q', 2.5, 0x12345600);
#pragma acc shutdown
    return 0;
}
