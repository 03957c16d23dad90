/* An iteration must see what it has just stored, however the store is spelled. */
/* test: tolerance 0
 * test: report 'kept' is a running sum; 'items' is filtered in place
 * test: report 'smooth' is a running sum, in another order
 * test: report depends on the rounding of 'floored'
 * test: report depends on the rounding of 'wrapped'
 * test: report depends on the rounding of 'stored' */
#include "parts/data.h"

typedef struct {
    int x, y, v[2];
} Item;

/* While nothing has been dropped, items[k] is items[i]. */
#define FILTER(name, k, change, seen)                                                                        \
    static void name(int n)                                                                                  \
    {                                                                                                        \
        int k = 0;                                                                                           \
        ARRAY(int, out, n, 0, 9);                                                                            \
        Item *items = calloc(n + 1, sizeof *items);                                                          \
        for (int i = 0; i < n; i++)                                                                          \
            items[i] = (Item){scattered(i, 20), i, {i, -i}};                                                 \
        _Pragma("acc kernels copy(items[0:n + 1], out[0:n + 2])") for (int i = 0; i < n; i++)                \
        {                                                                                                    \
            if (i < 9 || items[i].x > 3) {                                                                   \
                items[k].y = items[i].y;                                                                     \
                change;                                                                                      \
                out[k] = seen;                                                                               \
                k++;                                                                                         \
            }                                                                                                \
        }                                                                                                    \
        free(items);                                                                                         \
        FINISH(out, n);                                                                                      \
    }

FILTER(unchanged, kept, (void)0, items[i].x)
FILTER(member_array, k, items[k].v[0] = 77, items[i].v[0])
FILTER(member_pointer, k, *items[k].v = 77, items[i].v[0])
FILTER(arrow, k, (items + k)->x++, items[i].x)

static void rounding(int n)
{
    ARRAY(float, x, n, 0, 9);
    ARRAY(float, y, n, 0, 9);
    ARRAY(float, z, n, 0, 9);
    ARRAY(int, bin, n, 0, 9);
    float smooth = 0, floored = 0, wrapped = 0, stored = 0;
#pragma acc kernels copy(x[0:n + 2], y[0:n + 2], z[0:n + 2], bin[0:n + 2])
    {
        for (int i = 0; i < n; i++) {
            smooth += floorf(x[i]);
            x[i] = fabsf(smooth);
        }
        for (int i = 0; i < n; i++) {
            floored += 0.1f;
            y[i] = __builtin_floorf(floored);
        }
        for (int i = 0; i < n; i++) {
            wrapped += 0.1f;
            y[i] += fmodf(wrapped, 1) * 16;
        }
        for (int i = 0; i < n; i++) {
            stored += 0.1f;
            z[i] = stored;
            bin[i] = (int)z[i];
            z[i] = 0;
        }
    }
    FINISH(x, n);
    FINISH(y, n);
    FINISH(z, n);
    FINISH(bin, n);
}

int main(void)
{
    FOR_EACH_SIZE(n)
    {
        unchanged(n);
        member_array(n);
        member_pointer(n);
        arrow(n);
        rounding(n);
    }
}
