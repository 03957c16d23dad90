/* Near misses: a part of the struct or array passes from one iteration to the next, or outlives the loop. */
/* test: no-report gets its own */
#include "parts/arrays.h"

#include <string.h>

enum { N = 100 };
typedef struct {
    int x, y;
} Pair;
typedef struct {
    unsigned low : 4, high : 4;
} Nibbles;
static int a[N], b[N];

#define EACH _Pragma("acc kernels") for (int i = 0; i < N; i++)

static void set_if_large(Pair *pair, int value)
{
    if (value < 3)
        return;
    pair->x = value;
}

static int *second(Pair *pair)
{
    return &pair->y;
}

static void fill(int *out, int count, int value)
{
    count--;
    for (int k = 0; k < count; k++)
        out[k] = value;
}

static void fill_until(int *out, int value)
{
    for (int k = 0; k < 3; k++) {
        if (k > value)
            break;
        out[k] = value;
    }
}

static void carried(void)
{
    Pair one_branch = {0}, one_member = {0}, early_return = {0}, returned = {0}, fallen = {0}, skipped = {0};
    EACH
    {
        if (a[i] > 3)
            one_branch.x = i;
        one_member.x = one_member.y + 1;
        one_member.y = one_member.x;
        set_if_large(&early_return, a[i]);
        returned.x = i;
        *second(&returned) += returned.x;
        switch (a[i]) {
        case 0:
            fallen.x = i;
            /* fall through */
        case 1:
            b[i] = fallen.x;
        }
        (void)(a[i] > 2 && (skipped.x = i));
        b[i] += one_branch.x + one_member.x + early_return.x + returned.y + skipped.x;
    }
    SHOW("carried", b, N);
}

static void partly_filled(void)
{
    int shortened[3] = {1, 2, 3}, broken[3] = {0}, half[4] = {0}, chosen[7] = {0};
    Nibbles nibbles = {0, 0};
    EACH
    {
        fill(shortened, 3, i);
        fill_until(broken, a[i]);
        memset(half, 0, sizeof half / 2);
        chosen[a[i]] = i;
        nibbles.low = 1;
        b[i] = shortened[2]++ + broken[2] + half[3]++ + chosen[3] + nibbles.high++;
    }
    SHOW("partly", b, N);
}

static void outliving(void)
{
    Pair read_after, aliased, *alias = &aliased;
    EACH
    {
        read_after.x = i;
        aliased.x = 2 * i;
        b[i] = read_after.x + aliased.x;
    }
    printf("%d %d\n", read_after.x, alias->x);
}

int main(void)
{
    FILL(a, N, 1);
    carried();
    partly_filled();
    outliving();
}
