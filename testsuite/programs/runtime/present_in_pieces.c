/* A kernel reaches a struct or an array through one address, though it was made present piece by piece. */
/* test: also --check */
#include <stdio.h>
#include <stdlib.h>

enum { N = 500 };

typedef struct {
    int count;
    double x[N];
    int factor;
    double y[N];
    double *far;
    int low, high;
} Record;

static void accumulate(Record *record)
{
#pragma acc parallel loop present(record->x, record->y) async(1)
    for (int i = 0; i < record->count; i++)
        record->y[i] += record->x[i] * record->factor;
}

static void array_members(Record *record)
{
#pragma acc enter data copyin(record->x)
#pragma acc enter data copyin(record->y)
    for (int round = 1; round <= 3; round++) {
        record->factor = round;
        accumulate(record);
#pragma acc wait
    }
#pragma acc exit data copyout(record->y) delete(record->x)
}

static void scalar_members(Record *record)
{
#pragma acc data copy(record->low, record->high, record->far[0:N])
    for (int round = 0; round < 2; round++) {
#pragma acc serial
        {
            record->low += 1;
            record->high += 2;
            record->far[7] += record->factor++;
        }
    }
}

static void sections(double *z)
{
#pragma acc data copy(z[10:10], z[100:10])
#pragma acc parallel loop
    for (int i = 0; i < 10; i++)
        z[10 + i] = z[100 + i] = i;
    for (int first = 0; first < N; first += N / 4) {
#pragma acc enter data copyin(z[first:N / 4]) async(first)
    }
#pragma acc parallel loop wait
    for (int i = 0; i < N; i++)
        z[i] += i;
    for (int first = 0; first < N; first += N / 4) {
#pragma acc exit data copyout(z[first:N / 4])
    }
}

int main(void)
{
    static Record record = {.count = N};
    record.far = calloc(N, sizeof *record.far);
    for (int i = 0; i < N; i++)
        record.x[i] = i;
    array_members(&record);
    scalar_members(&record);
    sections(record.far);
    printf("%g %d %d %d\n", record.y[N - 1], record.low, record.high, record.factor);
    printf("%g %g %g %g\n", record.far[7], record.far[15], record.far[105], record.far[N - 1]);
    free(record.far);
    return 0;
}
