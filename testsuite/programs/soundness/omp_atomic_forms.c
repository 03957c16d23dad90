/* Every form of `omp atomic` in regions and routines. A routine's host version keeps it for OpenMP's threads.
 */
/* test: flags -fopenmp */
/* test: no-report runs serially */
/* test: no-report has no effect */
/* test: also --disable=all */
/* test: also --check */
#include <stdio.h>

enum { N = 3000 };
static int order[N], counts[4];

static void count(int *place, int amount)
{
#pragma omp atomic update seq_cst
    *place += amount;
}

static void in_both_languages(void)
{
    int sum = 0;
#pragma acc parallel loop copy(sum, counts)
    for (int i = 0; i < N; i++) {
#pragma omp atomic
#pragma acc atomic
        sum += i;
#pragma acc atomic
#pragma omp atomic
        counts[0]++;
        count(&counts[1 + i % 3], i % 5);
    }
#pragma omp parallel for num_threads(4)
    for (int i = 0; i < 100 * N; i++)
        count(&counts[0], 2);
    printf("%d %d %d %d %d\n", sum, counts[0], counts[1], counts[2], counts[3]);
}

static void reads_writes_and_captures(void)
{
    int next = 0, flag = 0, last = -1;
    long tickets = 0, handed_on = 0;
    double total = 0;
#pragma acc kernels copy(next, flag, last, total) copyout(order)
#pragma acc loop independent reduction(+ : tickets, handed_on)
    for (int i = 0; i < N; i++) {
        int mine, before, raised;
#pragma omp atomic capture
        mine = next++;
#pragma omp atomic relaxed, capture
        {
            before = last;
            last = i;
        }
#pragma omp atomic write release
        flag = 7;
#pragma omp atomic read acquire
        raised = flag;
#pragma omp atomic
        total = 0.5 * raised + total;
        order[mine] = 1;
        tickets += mine;
        handed_on += before;
    }
    printf("%d %ld %ld %.1f %d\n", next, tickets, handed_on + last, total, order[N - 1]);
}

#if __GNUC__ >= 12 || __clang_major__ >= 15
static void comparisons(void)
{
    double highest[2] = {-1, -1};
    short lowest = 9999;
    int owner = -1, other = 0, winners = 0, swaps = 0, rises = 0, level = 0;
#pragma acc parallel loop copy(highest, lowest, owner, other, level) reduction(+ : winners, swaps, rises)
    for (int i = 0; i < N; i++) {
        int value = i * 37 % 1009, won, seen = -2;
        double half = value / 2.0;
#pragma omp atomic compare
        if (highest[i % 2] < half) {
            highest[i % 2] = half;
        }
#pragma omp atomic compare
        lowest = (short)(value + 3) < lowest ? (short)(value + 3) : lowest;
#pragma omp atomic compare capture
        {
            won = owner == -1;
            if (won) {
                owner = i;
            } else {
                seen = owner;
            }
        }
        winners += won + (!won && seen < 0);
#pragma omp atomic compare capture
        {
            seen = other;
            if (other == 0) {
                other = 5;
            }
        }
        swaps += seen == 0;
#pragma omp atomic compare capture
        seen = level = level < value ? value : level;
        rises += seen >= value;
    }
    printf("%.1f %.1f %d %d %d %d %d\n", highest[0], highest[1], lowest, winners, swaps, rises, level);
}
#else
static void comparisons(void) {}
#endif

int main(void)
{
    in_both_languages();
    reads_writes_and_captures();
    comparisons();
    return 0;
}
