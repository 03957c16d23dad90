/* A search that reads one short row again and again gets a thread for each row, unless the rows are few. */
/* test: report for each point, a group of threads shares the inner loops (behind a check at launch)
 * test: no-report for each streamed, a group of threads shares the inner loops (behind */
#include "parts/arrays.h"

enum { ROOM = 2100, CENTRES = 14, FEATURES = 16 };
static float rows[ROOM][FEATURES], centres[CENTRES][FEATURES];
static int nearest[ROOM];

static void search(int n)
{
#pragma acc parallel loop
    for (int point = 0; point < n; point++) {
        float least = 1e30f;
        for (int c = 0; c < CENTRES; c++) {
            float distance = 0;
            for (int d = 0; d < FEATURES; d++)
                distance += (rows[point][d] - centres[c][d]) * (rows[point][d] - centres[c][d]);
            least = distance < least ? distance : least + 1;
        }
        nearest[point] = (int)least;
    }
    SHOW("search", nearest, ROOM);
}

static void other_rows_each_time(int n)
{
#pragma acc parallel loop
    for (int streamed = 0; streamed < n; streamed++) {
        float least = 1e30f;
        for (int c = 0; c < CENTRES; c++) {
            float length = 0;
            for (int d = 0; d < FEATURES; d++)
                length += rows[streamed * CENTRES + c][d];
            least = length < least ? length : least + 1;
        }
        nearest[streamed] = (int)least;
    }
    SHOW("streamed", nearest, ROOM);
}

int main(void)
{
    for (int i = 0; i < ROOM; i++)
        FILL(rows[i], FEATURES, 5 * i);
    for (int c = 0; c < CENTRES; c++)
        FILL(centres[c], FEATURES, 99 * c);
    search(ROOM);
    search(30);
    other_rows_each_time(100);
}
