/* The inputs of runtime-scaling: each does one thing to the runtime n times. With no argument, lists them.
 * With a name and n, prints the CPU seconds and the peak kilobytes. */
#include <acc2cuda/abi.h>
#include <openacc.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { WIDTH = 4 };

static long n;
static int *pool;  /* n pieces of WIDTH */
static int **rows; /* every other piece of twice as many, so that no two touch */

static void enter_sections(void)
{
    for (long i = 0; i < n; i++) {
#pragma acc enter data copyin(pool[i * WIDTH : WIDTH])
    }
}

static void exit_sections(long first, long step)
{
    for (long i = first; i >= 0 && i < n; i += step) {
#pragma acc exit data copyout(pool[i * WIDTH : WIDTH])
    }
}

static void sections_oldest_first(void)
{
    enter_sections();
    exit_sections(0, 1);
}

static void sections_newest_first(void)
{
    enter_sections();
    exit_sections(n - 1, -1);
}

static void sections_updated(void)
{
    enter_sections();
    for (long i = 0; i < n; i++) {
#pragma acc update self(pool[i * WIDTH : WIDTH])
    }
#pragma acc update device(pool[0 : n * WIDTH])
}

static void sections_joined(void)
{
    int *whole = pool;
    long count = n * WIDTH;
    enter_sections();
#pragma acc serial loop
    for (long i = 0; i < count; i++)
        whole[i]++;
}

/* A region that uses the whole array follows each section. */
static void sections_between_regions(void)
{
    for (long i = 0; i < n; i++) {
#pragma acc enter data copyin(pool[i * WIDTH : WIDTH])
        acc2cuda_region *region = acc2cuda_begin(ACC2CUDA_COMPUTE, __FILE__, __LINE__, __func__, "serial");
        acc2cuda_map(region, ACC2CUDA_PRESENT | ACC2CUDA_IMPLICIT, "pool", pool, 0, n * WIDTH, sizeof *pool);
        acc2cuda_enter(region);
        acc2cuda_end(region);
    }
}

/* What a launch does with a pointer whose subscripts come from data. An emulated kernel would cost by the
 * size of all device memory, where the processor has no protection keys. */
static void follow(int *piece)
{
    acc2cuda_region *region = acc2cuda_begin(ACC2CUDA_COMPUTE, __FILE__, __LINE__, __func__, "serial");
    acc2cuda_enter(region);
    acc2cuda_follow(region, ACC2CUDA_FORWARD, "piece", piece, sizeof *piece);
    acc2cuda_device_pointer(region, "piece", piece);
    acc2cuda_end(region);
}

static void neighbours_followed(void)
{
    for (long i = 0; i < n; i++) {
        int *section = pool + i * WIDTH;
#pragma acc enter data copyin(section[0 : WIDTH])
        follow(section);
    }
}

static void attaches(long first, long step)
{
    acc_copyin(rows, (size_t)n * sizeof *rows);
    acc_copyin(pool, 2 * (size_t)n * WIDTH * sizeof *pool);
    for (long i = first; i >= 0 && i < n; i += step)
        acc_attach((void **)&rows[i]);
    acc_update_self(rows, (size_t)n * sizeof *rows);
    for (long i = first; i >= 0 && i < n; i += step)
        acc_detach((void **)&rows[i]);
}

static void attaches_in_order(void)
{
    attaches(0, 1);
}

static void attaches_in_reverse(void)
{
    attaches(n - 1, -1);
}

static void host_pointers(void)
{
    for (long i = 0; i < n; i++)
        if (acc_hostptr(acc_copyin(rows[i], WIDTH * sizeof *pool)) != rows[i])
            abort();
}

static void mapped_data(void)
{
    for (long i = 0; i < n; i++)
        acc_map_data(rows[i], acc_malloc(WIDTH * sizeof *pool), WIDTH * sizeof *pool);
    for (long i = 0; i < n; i++) {
        void *memory = acc_deviceptr(rows[i]);
        acc_unmap_data(acc_hostptr(memory));
        acc_free(memory);
    }
}

static void many_tables(void)
{
    for (long i = 0; i < n; i++) {
        int **table = rows + i;
#pragma acc enter data copyin(table[0 : 1][0 : WIDTH])
    }
    for (long i = 0; i < n; i++) {
        int **table = rows + i;
#pragma acc exit data delete (table)
    }
}

static void sections_of_a_table(void)
{
    for (long i = 0; i < n; i++) {
#pragma acc enter data copyin(rows[i : 1][0 : WIDTH])
    }
    for (long i = 0; i < n; i++) {
#pragma acc exit data copyout(rows[i : 1][0 : WIDTH])
    }
}

static void rows_of_a_present_table(void)
{
#pragma acc data copy(rows[0 : n][0 : WIDTH])
    for (long i = 0; i < n; i++) {
#pragma acc data present(rows[i : 1][0 : WIDTH])
        {
#pragma acc update device(rows[i : 1][0 : WIDTH])
        }
    }
}

static void clauses(void)
{
    acc2cuda_region *region = acc2cuda_begin(ACC2CUDA_DATA, __FILE__, __LINE__, __func__, "data");
    for (long i = 0; i < n; i++)
        acc2cuda_map(region, ACC2CUDA_COPY, "row", rows[i], 0, WIDTH, sizeof *pool);
    acc2cuda_enter(region);
    acc2cuda_end(region);
}

static void nest_from(long depth)
{
    int *own = rows[depth];
#pragma acc data copy(own[0 : WIDTH])
    {
        follow(own + 1);
        if (depth + 1 < n)
            nest_from(depth + 1);
    }
}

static void nested_regions(void)
{
    nest_from(0);
}

static void queues(void)
{
    for (long i = 0; i < n; i++) {
        int *row = rows[i];
#pragma acc enter data copyin(row[0 : WIDTH]) async(i)
#pragma acc update self(row[0 : WIDTH]) async(i)
#pragma acc wait(i)
#pragma acc exit data delete (row[0 : WIDTH])
    }
}

#define INPUT(function)                                                                                      \
    {                                                                                                        \
#function, function                                                                                  \
    }
static const struct {
    const char *name;
    void (*run)(void);
} inputs[] = {
    INPUT(sections_oldest_first),
    INPUT(sections_newest_first),
    INPUT(sections_updated),
    INPUT(sections_joined),
    INPUT(sections_between_regions),
    INPUT(neighbours_followed),
    INPUT(attaches_in_order),
    INPUT(attaches_in_reverse),
    INPUT(host_pointers),
    INPUT(mapped_data),
    INPUT(many_tables),
    INPUT(sections_of_a_table),
    INPUT(rows_of_a_present_table),
    INPUT(clauses),
    INPUT(nested_regions),
    INPUT(queues),
};

static void measure(void (*run)(void))
{
    pool = calloc(2 * (size_t)n * WIDTH, sizeof *pool);
    rows = calloc((size_t)n, sizeof *rows);
    if (!pool || !rows)
        abort();
    for (long i = 0; i < n; i++)
        rows[i] = pool + 2 * i * WIDTH;
    acc_init(acc_device_nvidia);
    clock_t start = clock();
    run();
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%f %ld\n", (double)(clock() - start) / CLOCKS_PER_SEC, usage.ru_maxrss);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        if (argc < 3) {
            puts(inputs[i].name);
        } else if (strcmp(argv[1], inputs[i].name) == 0) {
            n = strtol(argv[2], NULL, 10);
            measure(inputs[i].run);
        }
    }
    return 0;
}
