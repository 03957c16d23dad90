/* A gang's leader updates a reduction's copy that lies in scratch memory, and cannot be broadcast. */
#include <stdio.h>

static float least[] = {9, 9, 9};

static void least_of_columns(int rows, int columns, float *cells, long *last)
{
#pragma acc parallel num_gangs(2) copy(cells[0:rows * columns]) copy(least[0:columns], last[0:2])
    {
        long mine = 0;
#pragma acc loop gang(static : 1) reduction(min : least[0:columns])
        for (int i = 0; i < rows; i++) {
            mine = columns;
            for (int j = 0, k = i * columns; j < columns; j++, k++) {
                least[j] = least[j] < cells[k] ? least[j] : cells[k];
                cells[k] = 0;
            }
        }
#pragma acc loop gang(static : 1)
        for (int i = 0; i < 2; i++)
            last[i] = mine;
    }
}

int main(void)
{
    float cells[] = {5, 2, 7, 1, 8, 9, 6, 6, 3, 4, 4, 4};
    long last[2] = {0};
    least_of_columns(4, 3, cells, last);
    printf("%g %g %g, %ld %ld\n", least[0], least[1], least[2], last[0], last[1]);
}
