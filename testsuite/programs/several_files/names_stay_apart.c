/* Statics, typedefs, tags and enumerators that share their names with those of other files. */
/* test: sources parts/namesakes.c parts/plain_namesakes.c */
/* test: report are planned together */
/* test: no-report stays apart */
#include <math.h>
#include <stdio.h>

typedef int value;
enum { SCALE = 2 };
struct cell {
    char mark;
    value amount;
};
struct hidden; /* each of the other files completes it in its own way */

static const char origin[] __attribute__((used)) = "main";
static const value weights[2] = {1, 2};
static int calls;
extern int totals[];
int shadowed = 5; /* static elsewhere */

struct hidden *make_hidden(void);
int read_hidden(const struct hidden *hidden);
void add_in_region(int n);
int unprototyped();
int other_type(int *values); /* defined with a pointer to const */
void describe_namesakes(void);
void describe_plain_namesakes(void);

#pragma acc routine seq
static value weigh(value x)
{
    return x * SCALE + weights[1];
}

static int count(void)
{
    static int own;
    return ++calls + 10 * ++own;
}

int main(void)
{
    struct cell cells[8];
#pragma acc parallel loop copyout(cells)
    for (int i = 0; i < 8; i++)
        cells[i] = (struct cell){'m', weigh(i)};
    for (int t = 0; t < 3; t++) {
        add_in_region(8);
        count();
    }
    printf("%s %d %zu %d %d %d\n", origin, cells[7].amount, sizeof cells, count(), totals[7], shadowed);
    printf("%d %d %d %g\n", read_hidden(make_hidden()), unprototyped(3, 0.5), other_type(totals), sqrt(16));
    describe_namesakes();
    describe_plain_namesakes();
}
