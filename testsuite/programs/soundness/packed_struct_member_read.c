/* A region reads members of a packed header struct. */
#include <stdio.h>
struct __attribute__((packed)) Header {
    char tag;
    double scale;
    int n;
};
int main(void)
{
    struct Header h = {1, 2.5, 100};
    double y[100];
#pragma acc parallel loop
    for (int i = 0; i < h.n; i++)
        y[i] = h.scale * i;
    printf("%g\n", y[99]);
}
