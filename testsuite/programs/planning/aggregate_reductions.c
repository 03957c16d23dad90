/* Reductions into arrays, sections, elements, structs and complex numbers, at each level. */
/* test: also --disable=all -O0 */
/* test: report the sum into 'bins' is done with atomics */
#include <complex.h>
#include <stdio.h>

enum { N = 2500, ROWS = 140 };
struct moments {
    double sum[2];
    short count;
    struct {
        long cubes;
    } high;
};

int main(void)
{
    int lowest[3][2] = {{5, 9000}, {9000, 9000}, {9000, 9000}}, length = 40;
    unsigned char flags[7] = {0x80};
    long bins[50] = {1, 2, 3, 4}, by_row[ROWS] = {0}, columns[4] = {0};
    struct moments moments = {{0.5, 1}, 3, {4}};
    double complex turn = 2;
    float complex drift = I;

#pragma acc parallel loop reduction(min : lowest)                                                            \
    reduction(| : flags[1 : 5]) reduction(+ : moments, drift) reduction(* : turn)
    for (int i = 0; i < N; i++) {
        int value = (i * 7919 + 13) % 8009;
        if (value < lowest[i % 3][i % 2])
            lowest[i % 3][i % 2] = value;
        flags[1 + i % 5] |= 1 << i % 7 & (i > 2400 ? 0xff : 1);
        moments.sum[i % 2] += i;
        moments.count++;
        moments.high.cubes += (long)i * i * i;
        turn *= i % 500 == 0 ? 1 + I : 1;
        drift += i % 4 - I;
    }
#pragma acc parallel reduction(+ : bins[2 : length])
#pragma acc loop
    for (int i = 0; i < N; i++)
        bins[2 + i * i % length] += i;

#pragma acc parallel loop gang copy(by_row)
    for (int r = 0; r < ROWS; r++) {
        int pair[2] = {r, 1};
#pragma acc loop vector reduction(+ : by_row[r]) reduction(^ : pair)
        for (int c = 0; c < 3 * r; c++) {
            by_row[r] += c;
            pair[c % 2] ^= c * c;
        }
        by_row[r] += pair[0] - pair[1];
    }
    /* The clause is on the inner loop only, though the outer one shares the array too. */
#pragma acc parallel loop copy(columns)
    for (int r = 0; r < ROWS; r++)
#pragma acc loop reduction(+ : columns[0 : 4])
        for (int c = 0; c < 37; c++)
            columns[c % 4] += by_row[r] % (c + 1);

    for (int k = 0; k < 6; k++)
        printf("%d %d\n", lowest[k / 2][k % 2], flags[k]);
    for (int k = 0; k < 50; k++)
        printf("%ld %ld %ld\n", bins[k], by_row[k + 90], columns[k % 4]);
    printf("%.1f %.1f %d %ld\n", moments.sum[0], moments.sum[1], moments.count, moments.high.cubes);
    printf("%.1f %.1f %.1f %.1f\n", creal(turn), cimag(turn), crealf(drift), cimagf(drift));
}
