/* Near misses: `seq` loops whose order shows, or may. */
/* test: no-report inner-loops: */
#include "parts/arrays.h"

enum { N = 6, M = 100, ROOM = N * M };
static int a[ROOM], b[ROOM], last[N];

#define EACH_ELEMENT                                                                                         \
    _Pragma("acc parallel loop") for (int i = 0; i < N; i++)                                                 \
        _Pragma("acc loop seq") for (int j = 1; j < M; j++)

static void through_memory(void)
{
    EACH_ELEMENT
    b[i * M + j] = b[i * M + j - 1] + a[i * M + j];
    SHOW("forwards", b, ROOM);
    EACH_ELEMENT
    b[i * M + j - 1] = b[i * M + j] + 1;
    SHOW("backwards", b, ROOM);
    EACH_ELEMENT
    b[i * M + a[j]] = j;
    SHOW("indirect", b, ROOM);
    EACH_ELEMENT
    {
#pragma acc atomic capture
        b[i * M + j] = last[i]++;
    }
    SHOW("tickets", b, ROOM);
}

static void through_variables(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int held = 0, kept = 0, aliased = 0, *alias = &aliased, window[2] = {0, 0}, j;
#pragma acc loop seq
        for (int k = 0; k < M; k++) {
            if (a[i * M + k] > 3)
                held = k;
            b[i * M + k] = held;
        }
#pragma acc loop seq
        for (int k = 0; k < M; k++) {
            kept = a[i * M + k] + k;
            b[i * M + k] += kept;
        }
#pragma acc loop seq
        for (int k = 0; k < M; k++) {
            aliased = k;
            b[i * M + k] += *alias;
        }
#pragma acc loop seq
        for (int k = 0; k < M; k++) {
            window[k % 2] = a[i * M + k];
            b[i * M + k] += window[0] - window[1];
        }
#pragma acc loop seq
        for (j = 0; j < M - i; j++)
            b[i * M + j]++;
#pragma acc loop seq
        for (int k = 0; k < M; k++) {
            if (a[i * M + k] == 6)
                break;
            b[i * M + k]++;
        }
        last[i] = kept + j;
    }
    SHOW("variables", b, ROOM);
    SHOW("last", last, N);
}

static void output(void)
{
#pragma acc parallel loop
    for (int i = 0; i < 1; i++)
#pragma acc loop seq
        for (int j = 0; j < 40; j++)
            printf("%d\n", j);
}

int main(void)
{
    FILL(a, ROOM, 1);
    through_memory();
    through_variables();
    output();
}
