/* How many cores a loop gets. */
#include "runtime/cores/cores.h"

#include "runtime/api/api.h"
#include "runtime/core/settings.h"
#include "runtime/regions/environment.h"
#include "runtime/regions/regions.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

/* Starting and joining the threads takes about as long as this many operations. */
enum { LEAST_WORK = 20000, SMALL_PARTS_PER_CORE = 16, MOST_CORES = 1024 };

CoreSettings a2c_core_settings;

static acc2cuda_team *team;
static int (*openmp_cores)(void);
static int default_cores;
static _Thread_local int chosen_cores, sharing_depth;
static _Thread_local long gang_number, gang_count;

void acc2cuda_offer_cores(acc2cuda_team *offered, int (*count)(void))
{
    team = offered;
    openmp_cores = count;
    a2c_has_code_for_cores = true;
}

static void count_call(void *calls, long part)
{
    (void)part;
    atomic_fetch_add((atomic_int *)calls, 1);
}

/* Programs that also build without OpenMP define an omp_get_thread_num that gives 0. OpenMP's loops would
 * call it, and each thread would run every iteration. */
static bool openmp_works(int cores)
{
    atomic_int calls = 0;
    team(count_call, &calls, 2, cores < 2 ? 2 : cores);
    return calls == 2;
}

/* A child of `fork` has none of OpenMP's threads, and libgomp would wait for them. */
static void give_up_cores(void)
{
    default_cores = 0;
}

static void configure(void)
{
    const char *when = getenv("ACC2CUDA_CORES");
    a2c_core_settings.shares_all = when && strcmp(when, "always") == 0;
    a2c_core_settings.notifies = a2c_setting("ACC_NOTIFY", 0) != 0;
    long cores = a2c_setting("ACC_NUM_CORES", 0);
    cores = cores ? cores : openmp_cores();
    default_cores = cores < MOST_CORES ? (int)cores : MOST_CORES;
    if (!openmp_works(default_cores)) {
        fprintf(stderr,
                "acc2cuda: warning: the program defines OpenMP's own functions, so its regions run on "
                "one core; make them static\n");
        give_up_cores();
    }
    pthread_atfork(NULL, NULL, give_up_cores);
}

int acc2cuda_core_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* Each thread has a rounding mode of its own. */
    if (a2c_selected_device(a2c_thread()) || a2c_host_is_serial || !team || fegetround() != FE_TONEAREST)
        return 1;
    pthread_once(&once, configure);
    return !default_cores ? 1 : chosen_cores ? chosen_cores : default_cores;
}

void acc_set_num_cores(int cores)
{
    chosen_cores = cores < 0 ? 0 : cores < MOST_CORES ? cores : MOST_CORES;
}

void a2c_run_on_cores(acc2cuda_work *work, void *context, long parts)
{
    team(work, context, parts, acc2cuda_core_count());
}

int acc2cuda_uses_cores(Region *region)
{
    return region->enabled && !a2c_host_is_serial;
}

static long parts_for(long count, double work, int per_core)
{
    long cores = count > 1 ? acc2cuda_core_count() : 1;
    if (cores == 1 || (work < LEAST_WORK && !a2c_core_settings.shares_all))
        return 1;
    return count < cores * per_core ? count : cores * per_core;
}

long acc2cuda_parts(long count, double cost)
{
    return parts_for(count, (double)count * cost, 1);
}

long acc2cuda_small_parts(long count, double cost)
{
    return parts_for(count, (double)count * cost, SMALL_PARTS_PER_CORE);
}

/* One thread combines the copies, so there are only so many that this takes no longer than a part does. */
long acc2cuda_parts_with_copies(long count, double cost, double values)
{
    long parts = acc2cuda_parts(count, cost);
    while (parts > 1 && !a2c_core_settings.shares_all &&
           (double)(parts * parts) * values > (double)count * cost)
        parts--;
    return parts;
}

/* A team that shrinks loses its threads, so every loop gets them all. */
int acc2cuda_cores(const char *file, int line)
{
    int cores = acc2cuda_core_count();
    if (a2c_core_settings.notifies)
        fprintf(stderr, "acc2cuda: %s:%d: a loop on %d cores\n", file, line, cores);
    return cores;
}

void acc2cuda_begin_sharing(void)
{
    sharing_depth++;
}

void acc2cuda_end_sharing(void)
{
    sharing_depth--;
}

int acc2cuda_is_sharing(void)
{
    return sharing_depth > 0;
}

void acc2cuda_act_as_gang(long number, long count)
{
    gang_number = number;
    gang_count = count;
}

long acc2cuda_gang_number(void)
{
    return gang_number;
}

long acc2cuda_gang_count(void)
{
    return gang_count;
}

void *acc2cuda_allocate(size_t bytes, const char *name)
{
    enum { CACHE_LINE = 64 };
    void *memory = NULL;
    if (posix_memalign(&memory, CACHE_LINE, bytes ? bytes : 1) != 0)
        a2c_fault_at(NULL, acc_error_out_of_memory, "no host memory for the %zu bytes of '%s'", bytes, name);
    return memory;
}

void acc2cuda_release_memory(void **memory)
{
    free(*memory);
}
