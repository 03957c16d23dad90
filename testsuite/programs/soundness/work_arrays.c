/* Local arrays that a thread's stack cannot hold, or that only the device can size, and malloc's. */
#include <alloca.h>
#include <stdio.h>
#include <stdlib.h>

#pragma acc routine seq
static long touch(long *array, int length, int seed)
{
    for (int k = 0; k < length; k += length / 7 + 1)
        array[k] = seed + k;
    return array[length - 1] = seed;
}

#pragma acc routine seq
static long nested(int length, int seed)
{
    long outer[length], sum = touch(outer, length, seed);
    for (int round = 1; round <= 3; round++) {
        long inner[round * length], third[3000];
        sum += touch(inner, round * length, round) + touch(third, 3000, 5) + inner[0] + third[0];
        if (round == seed % 5)
            return sum + outer[0];
    }
    return sum + outer[length - 1];
}

#pragma acc routine seq
static long passed_by_jumps(int way)
{
    if (way == 0)
        goto done;
    switch (way) {
        long work[5000];
    case 1:
        way += touch(work, 5000, 3);
        break;
    default:
        way += touch(work, 5000, 4) + work[0];
    }
    long later[4000];
    way += touch(later, 4000, way);
done:
    return way;
}

/* Each would fit a frame, but not all: CUDA allows 512 KiB. */
#define TWO(f, name) f(name##0) f(name##1)
#define EIGHT(f, name) TWO(f, name##a) TWO(f, name##b) TWO(f, name##c) TWO(f, name##d)
#define FORTY(f) EIGHT(f, p) EIGHT(f, q) EIGHT(f, r) EIGHT(f, s) EIGHT(f, t)
#define DECLARE(name) long name[2000];
#define FILL(name) sum += touch(name, length, (int)(sum % 9));
#define READ(name) sum += name[(length - 1) * (sum % 2)];

#pragma acc routine seq
static long many_arrays(int length, long sum)
{
    FORTY(DECLARE)
    FORTY(FILL)
    FORTY(READ)
    return sum;
}

#pragma acc routine vector
static long shared_by_a_team(int length, int seed)
{
    long row[length], sum = 0;
#pragma acc loop vector
    for (int k = 0; k < length; k++)
        row[k] = nested(k + 1, seed);
#pragma acc loop vector reduction(+ : sum)
    for (int k = 0; k < length; k++)
        sum += k * row[length - 1 - k];
    return sum;
}

#pragma acc routine seq
static long allocated(int length, int seed)
{
    long *block = malloc(length * sizeof *block);
    long sum = block ? touch(block, length, seed) + block[0] : -1;
    free(block);
    return sum;
}

#pragma acc routine seq
static long on_the_stack(int length, int seed)
{
    long *block = alloca(length * sizeof *block);
    return touch(block, length, seed) + block[0];
}

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 300;
    long sum = 0;
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += nested(1 + i * 37 % 20000, i) + passed_by_jumps(i % 3) + on_the_stack(1 + i % 300 * 10, i);
    printf("%ld\n", sum);
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < count / 10; i++)
        sum += many_arrays(2000 - i % 100, i);
    printf("%ld\n", sum);
#pragma acc parallel loop gang reduction(+ : sum)
    for (int i = 0; i < count / 100; i++)
        sum += shared_by_a_team(150 + i % 9, i);
    printf("%ld\n", sum);
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < 4; i++)
        sum += allocated(2000000 + i, i);
    printf("%ld\n", sum);
}
