/* Conversions of C99 that CUDA's printf does not list (it has only h, l and ll), and its result. */
/* test: also --check */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
int main(void)
{
    size_t z = 42;
    ptrdiff_t t = -7;
    intmax_t j = 99;
    int written = 0;
#pragma acc serial copy(written)
    {
        printf("zu %zu then %d\n", z, 1);
        printf("td %td then %d\n", t, 2);
        printf("jd %jd then %d\n", j, 3);
        printf("hhd %hhd then %d\n", 300, 4);
        printf("star %*d %.*f then %d\n", 5, 6, 2, 1.5, 5);
        printf("F %F then %d\n", 1.5, 6);
        written = printf("hello %d\n", 12345);
    }
    printf("written %d\n", written);
}
