/* A loop that is not marked independent keeps its atomics in order, unless no order could show. */
/* test: also --disable=all
 * test: report loop counted is independent
 * test: report loop flagged is independent
 * test: report loop apart is independent
 * test: report the order of its atomics on 'last' matters */
#include <stdio.h>

enum { N = 600, ROWS = 70 };
static int out[N];

static void print_out(void)
{
    unsigned hash = 0;
    for (int i = 0; i < N; i++)
        hash = hash * 31 + out[i];
    printf("%u\n", hash);
}

static void last_store_stays(void)
{
#pragma acc kernels
    for (int i = 0; i < N; i++) {
#pragma acc atomic write
        out[i * 13 % 23] = i;
    }
    print_out();
#pragma acc parallel loop gang
    for (int row = 0; row < ROWS; row++) {
        int last = -1;
        for (int j = 0; j < ROWS; j++)
            if ((row + j) % 5) {
#pragma acc atomic write
                last = j;
            }
        out[row] = last;
    }
    print_out();
}

static void updates_that_do_not_commute(void)
{
#pragma acc parallel loop
    for (int row = 0; row < ROWS; row++)
        for (int j = 0; j < ROWS; j++) {
#pragma acc atomic update
            out[row] = j * j - out[row];
        }
    print_out();
#pragma acc kernels
    for (int i = 0; i < N; i++) {
#pragma acc atomic update
        out[i % 3] += i;
#pragma acc atomic update
        out[i % 3] ^= 5 * i;
    }
    print_out();
}

static void numbers_in_order(void)
{
    int next = 0;
#pragma acc kernels copy(next)
    for (int i = 0; i < N; i++) {
#pragma acc atomic capture
        out[i] = next++;
    }
    print_out();
#pragma acc parallel loop gang
    for (int row = 0; row < N / ROWS; row++) {
        int count = 0;
        for (int j = 0; j < ROWS; j++) {
#pragma acc atomic update
            count++;
            out[row * ROWS + j] = count;
        }
    }
    print_out();
}

static void steps_stay_outside(void)
{
#pragma acc parallel
#pragma acc loop seq
    for (int step = 0; step < 5; step++) {
#pragma acc loop
        for (int i = 0; i < N; i++) {
#pragma acc atomic write
            out[(i + step) % N] = step;
        }
    }
    print_out();
}

static void any_order_will_do(void)
{
    int found = 0;
#pragma acc kernels
    for (int counted = 0; counted < N; counted++) {
#pragma acc atomic update
        out[counted * 13 % 23] += 3;
#pragma acc atomic update
        out[counted % 7]--;
    }
#pragma acc kernels copy(found)
    for (int flagged = 0; flagged < N; flagged++)
        if (out[flagged] > 9) {
#pragma acc atomic write
            found = 1;
        }
#pragma acc kernels
    for (int apart = 0; apart < N; apart++) {
#pragma acc atomic update
        out[apart] = found - out[apart];
    }
    print_out();
}

int main(void)
{
    last_store_stays();
    updates_that_do_not_commute();
    numbers_in_order();
    steps_stay_outside();
    any_order_will_do();
    return 0;
}
