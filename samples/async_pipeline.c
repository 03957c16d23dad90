/* A pipeline. Each block of an array goes up, is worked on and comes back on one of three queues, so that one
 * block's transfers overlap another's kernel. */
#include <math.h>
#include <stdio.h>

enum { BLOCKS = 8, BLOCK = 4096, N = BLOCKS * BLOCK, QUEUES = 3, NEWTON_STEPS = 16 };

int main(void)
{
    static double square[N], root[N];
    for (int i = 0; i < N; i++)
        square[i] = i + 1;

#pragma acc data create(square, root)
    {
        for (int block = 0; block < BLOCKS; block++) {
            int first = block * BLOCK;
#pragma acc update device(square[first:BLOCK]) async(block % QUEUES)
#pragma acc parallel loop async(block % QUEUES)
            for (int i = first; i < first + BLOCK; i++) {
                double guess = square[i];
                for (int step = 0; step < NEWTON_STEPS; step++)
                    guess = (guess + square[i] / guess) / 2;
                root[i] = guess;
            }
#pragma acc update self(root[first:BLOCK]) async(block % QUEUES)
        }
#pragma acc wait
    }

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += !(fabs(root[i] - sqrt(square[i])) < 1e-12);
    printf("async_pipeline: %d wrong\n", wrong);
    return wrong != 0;
}
