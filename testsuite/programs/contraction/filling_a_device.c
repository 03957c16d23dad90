/* Products large enough for a real card to use register tiles, in every operand order, at odd sizes and
 * alignments. The entries are small integers, so a checksum of the whole result is exact. */
/* test: needs gpu */
/* test: self-checking */
/* test: report contraction */
/* test: also --disable=tensor-cores */
#include <assert.h>
#include <stdlib.h>

enum { LARGEST = 1600, ROOM = LARGEST * LARGEST + 8 };

#define PRODUCT float_plain
#define T float
#define A_IK a[i * depth + k]
#define B_KJ b[k * n + j]
#include "parts/checked_product.h"

#define PRODUCT float_transposed
#define T float
#define A_IK a[k * m + i]
#define B_KJ b[j * depth + k]
#include "parts/checked_product.h"

#define PRODUCT double_by_rows
#define T double
#define A_IK a[i * depth + k]
#define B_KJ b[j * depth + k]
#include "parts/checked_product.h"

#define PRODUCT double_by_columns
#define T double
#define A_IK a[k * m + i]
#define B_KJ b[k * n + j]
#include "parts/checked_product.h"

int main(void)
{
    static const int shapes[][4] = {{1536, 1536, 256, 0}, {1531, 1499, 333, 1}, {700, 1599, 1001, 2}};
    void (*const products[])(int, int, int, int) = {float_plain, float_transposed, double_by_rows,
                                                    double_by_columns};
    for (int p = 0; p < 4; p++)
        for (int s = 0; s < 3; s++)
            products[p](shapes[s][0], shapes[s][1], shapes[s][2], shapes[s][3]);
}
