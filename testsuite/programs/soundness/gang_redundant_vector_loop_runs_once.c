/* Each of num_gangs(8) gangs must run a vector loop that no gang loop encloses; the loop runs only once. */
#include <stdio.h>
int main(void)
{
    int arrived = 0, hits[32] = {0};
#pragma acc parallel num_gangs(8) copy(arrived, hits)
    {
#pragma acc atomic
        arrived++;
#pragma acc loop vector
        for (int j = 0; j < 32; j++) {
#pragma acc atomic
            hits[j] += 1;
        }
    }
    int agree = 0;
    for (int j = 0; j < 32; j++)
        agree += hits[j] == arrived;
    printf("%d\n", agree);
}
