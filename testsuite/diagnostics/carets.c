/* Carets point into the line as it was written, whatever the preprocessor made of it. */
#include <math.h>
#define SIZE (100 * 100)
#define AT(i, j) grid[(i) * SIZE + (j)]
#define BROKEN (1 + inside_macro)
#define OFFLOAD _Pragma("acc update device(in_operator)")

void f(double *grid)
{
    grid[SIZE]   =   /* é */ SIZE + M_PI * after_macros;
	AT(1, in_argument) =	after_tab;
    grid[0] = 2 * BROKEN;
#  pragma   acc update   device(grid[0:SIZE]) \
        if(SIZE > on_second_line)
    OFFLOAD
}
