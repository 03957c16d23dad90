/* Loops that resemble scans or counters, and must keep their order. */
/* test: no-report runs in parallel
 * test: no-report counters:
 * test: report loop i runs on one thread */
#include "parts/data.h"

enum { N = 7000 };

static void feedback(int *a, int *b, float *x, int n)
{
    int s = 0, k = 0;
    float product = 1, sum = 0;
#pragma acc kernels copy(a[0:N], b[0:N], x[0:N])
    {
        for (int i = 0; i < n; i++)
            b[i] = s = (s / 2 + a[i]);
        for (int i = 0; i < n; i++)
            if (a[i] > 2 && k < 100)
                b[k++] = i;
        for (int i = 0; i < n; i++) {
            s += a[i];
            if (s > 20)
                s = 0;
            b[i] += s;
        }
        for (int i = 0; i < n; i++)
            x[i] = product *= a[i] % 2 ? -1.0F : 1.0F;
        for (int i = 0; i < n; i++) {
            sum += 0.1F;
            b[i] += (int)sum;
        }
        for (int i = 2; i < n; i++)
            a[i] = a[i - 2] + 1;
        for (int i = 1; i < n; i++)
            if (b[i] % 2)
                a[i] = a[i - 1] + 1;
        for (int i = 1; i < n; i++)
            b[i] = a[i] - b[i - 1];
    }
    printf("%d %d\n", s, k);
}

static void shared_elements(int *a, int *b, int n)
{
    int k = 0, ahead = 0, either = N / 2, twice = 0, s = 0;
    unsigned char small = 0;
#pragma acc kernels copy(a[0:N], b[0:N])
    {
        for (int i = 0; i < n; i++) {
            b[k] = i;
            k += a[i] % 2;
        }
        for (int i = 0; i < n; i++)
            if (a[i] % 3 == 0) {
                b[ahead] += i;
                b[ahead + 1] = 1;
                ahead++;
            }
        for (int i = 0; i < n / 2; i++)
            if (a[i] % 2)
                b[either++] = i;
            else if (a[i] % 3)
                b[either--] = i;
        for (int i = 0; i < n; i++)
            if (a[i] % 2)
                b[small++] += i;
        for (int i = 0; i < n; i++)
            if (a[i] % 2) {
                b[twice] += i;
                if (i % 3)
                    continue;
                twice++;
            }
        for (int i = 0; i < n; i++) {
            if (i % 2)
                a[i] = 1;
            s += a[i] % 5;
            b[i] += s;
        }
    }
    printf("%d %d %d %d %d %d\n", k, ahead, either, small, twice, s);
}

static void doubtful_choices(int *a, int *b, int n)
{
    int best = -1, place = -1, records = 0;
#pragma acc kernels copy(a[0:N], b[0:N])
    {
        for (int i = 0; i < n; i++)
            if (a[i] > best) {
                best = a[i] + 1;
                place = i;
            }
        for (int i = 0; i < n; i++)
            if (b[i] > best) {
                best = b[i];
                records++;
            }
        for (int i = 0; i < n; i++) {
            if (b[i] > b[place])
                place = i;
            b[i] /= 2;
        }
    }
    printf("%d %d %d\n", best, place, records);
}

static void overtaking(int *a, int *b, int n)
{
    int k = 0, twice = 0, after = 0;
#pragma acc kernels copy(a[0:N], b[0:N])
    {
        for (int i = 1; i < n; i++)
            if (a[i] != a[i - 1])
                a[k++] = a[i] + 1;
        for (int i = 0; i < n / 2; i++)
            if (b[i] % 2) {
                b[twice++] = b[i];
                b[twice++] = i;
            }
        for (int i = 0; i < n; i++)
            if (i < 9 || i % 2) {
                a[after++] = a[i] + 1;
                b[i] += a[i];
            }
    }
    printf("%d %d %d\n", k, twice, after);
}

int main(int argc, char **argv)
{
    (void)argv;
    int n = N - argc;
    ARRAY(int, a, N, 0, 9);
    ARRAY(int, b, N, 0, 9);
    ARRAY(float, x, N, 0, 9);
    feedback(a, b, x, n);
    SHOW(b, N);
    shared_elements(a, b, n);
    SHOW(b, N);
    doubtful_choices(a, b, n);
    overtaking(a, b, n);
    FINISH(a, N);
    FINISH(b, N);
    FINISH(x, N);
}
