/* A subscript comes from twenty unrolled mixing rounds, each in a variable of its own. */
#include <stdio.h>
#define ROUND(to, from) unsigned to = from ^ (from >> 3) ^ (from << 5);
#define FIVE(p, from)                                                                                        \
    ROUND(p##1, from) ROUND(p##2, p##1) ROUND(p##3, p##2) ROUND(p##4, p##3) ROUND(p##5, p##4)
static void gather(int n, int *out, const int *in)
{
#pragma acc parallel loop copyout(out[0:n]) copyin(in[0:n])
    for (int i = 0; i < n; i++) {
        unsigned x = i;
        FIVE(a, x) FIVE(b, a5) FIVE(c, b5) FIVE(d, c5) out[i] = in[d5 % n];
    }
}
int main(void)
{
    int in[100], out[100];
    for (int i = 0; i < 100; i++)
        in[i] = i;
    gather(100, out, in);
    printf("%d\n", out[50]);
}
