/* An updated place that starts from no variable, and a pointer that goes back out of the data that it points
 * to, by subscripts whose bounds are long. */
/* test: stderr bits 100 */
/* test: fails the elements of before that the region may use are not present */
#include <stdio.h>
#include <stdlib.h>

#pragma acc routine seq
static int *at(int *array, int index)
{
    return array + index;
}

int main(void)
{
    static int pool[104], sums[2];
    int *total = sums, *values = pool + 4, *before = pool + 4, n = 100, width = 9;
#pragma acc kernels copy(total[0:2])
    for (int i = 0; i < n; i++) {
#pragma acc atomic
        *at(total, 1) = abs(i + 1) ^ *at(total, 1);
    }
    fprintf(stderr, "bits %d\n", sums[1]);

#pragma acc kernels copy(values[0:100])
    for (int i = 0; i < n / 50; i++) {
        values[i] = before[i - 2];
        for (int j = 0; j < width; j++)
            for (int k = 0; k < 9; k++)
                values[10 + i * 45 + (j + k) % 45] = before[k % 2 - 2];
    }
}
