/* Host code whose macros and declarations break if their headers are read again as C++. */
/* test: flags -fopenmp */
#define _POSIX_C_SOURCE 200809L
#include <errno.h>
#include <math.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <tgmath.h>
#include <wchar.h>

typedef int Four __attribute__((vector_size(16)));

static jmp_buf resume;
static volatile sig_atomic_t caught;
static atomic_int counter;
static _Atomic long total;

static void handle(int number)
{
    caught = number;
}

static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
}

static int dispatch(int which)
{
    static void *const targets[] = {&&even, &&odd};
    goto *targets[which & 1];
even:
    return 0;
odd:
    return 1;
}

static int next(void)
{
    static int count;
    return count++;
}

static void system_calls(void)
{
#ifndef __clang__
    int ordered[2] = {7, 7};
    ordered[next()] = next();
    say("%d %d\n", ordered[0], ordered[1]);
#endif

    char message[64];
    int status = strerror_r(EDOM, message, sizeof message);
    fd_set set;
    FD_ZERO(&set);
    FD_SET(3, &set);
    struct sigaction action = {.sa_handler = handle};
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
    struct stat facts;
    struct timeval now;
    say("%d %d %d %d\n", status, FD_ISSET(3, &set), caught == SIGUSR1,
        stat("/", &facts) + gettimeofday(&now, NULL));

    volatile int rounds = 0;
    if (setjmp(resume) < 2)
        longjmp(resume, ++rounds);
    const char *line = "a:b";
    char *colon = strchr(line, ':');
    say("%d %s %zu \"é\" ?\?) \xff\n", rounds, colon, wcslen(L"wide"));
}

static void threads(int n)
{
    double grid[n][n];
    double complex sum = 0;
    int new = 0;
#pragma omp parallel for default(none) shared(grid, n, counter, total) reduction(+ : new, sum)
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            grid[i][j] = *(double[]){i + j};
        new += i;
        sum += i * I;
        counter++;
        total += 2.5F > i;
        atomic_fetch_add(&counter, 2);
    }
    int expected = 3 * n;
    _Bool swapped = atomic_compare_exchange_strong(&counter, &expected, 1);
    say("%d %d %ld %g %g %d\n", swapped, counter, total, grid[n - 1][1], cimag(sum), new);
}

int main(int argc, char **argv)
{
    (void)argv;
    system_calls();
    threads(argc + 7);
    Four four = {1, 2, 3, 4};
    four = four * four + argc;
    double (*either)(double) = argc ? sin : cos;
    say("%d %d %.6f %zu\n", four[3], dispatch(argc), either(1), sizeof sqrt(2.0F));

#ifdef __x86_64__
    __float128 tenth = 0.1Q * argc;
    say("%a\n", (double)(tenth - 0.1L));
#endif

    int squares[4];
#pragma acc parallel loop copyout(squares)
    for (int i = 0; i < 4; i++)
        squares[i] = i * i;
    say("%d\n", squares[3]);
}
