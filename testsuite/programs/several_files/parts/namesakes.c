/* The names of names_stay_apart.c, with other meanings. */
#include <stdio.h>
#include <stdlib.h>

typedef double value;
enum { SCALE = 3 };
#pragma pack(1)
struct cell {
    char mark;
    value amount;
};
#pragma pack()
struct hidden {
    int secret;
};

static const char origin[] __attribute__((used)) = "namesakes";
static const value weights[2] = {10, 20};
static int calls = 100, shadowed = 6;
int totals[8];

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

void add_in_region(int n)
{
#pragma acc parallel loop copy(totals)
    for (int i = 0; i < n; i++)
        totals[i] += (int)weigh(i);
    count();
}

struct hidden *make_hidden(void)
{
    static struct hidden only = {42};
    return &only;
}

int read_hidden(const struct hidden *hidden)
{
    return abs(hidden->secret);
}

void describe_namesakes(void)
{
    printf("%s %zu %d %d %s\n", origin, sizeof(struct cell), count(), shadowed, __FILE__);
}
