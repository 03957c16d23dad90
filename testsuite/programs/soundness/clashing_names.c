/* Names that are apart in C, and that meet in C++ or in the stubs that nvcc generates. */
#include <stdio.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>

struct point {
    int x, y;
} point = {1, 2};
union cell {
    int number;
    float real;
};
static int cell(int i)
{
    return i + 1;
}
struct colour {
    int level;
};
enum { colour = 5 };
enum shade { DARK, LIGHT } shade = LIGHT;
static const struct table {
    int entries[3];
} table = {{4, 5, 6}};
static struct linked {
    int gain;
} linked = {2};
typedef struct {
    int value;
} gain_device, gain__device, twice__device, scaled_device;
struct gain_declared {
    int value;
};
int gain = 3;
struct {
    int value;
} unnamed = {8};
static struct {
    int value;
} anonymous = {9};
#pragma acc declare copyin(gain, shade, unnamed, anonymous) link(linked)

#pragma acc routine seq
int twice(int i)
{
    return 2 * i;
}

static int scaled(int i)
{
    return gain * i + table.entries[i % 3] + linked.gain + (int)shade + unnamed.value + anonymous.value;
}

static int as_parameters(struct point *p, union cell *c, struct colour hue, struct stat *status,
                         struct timezone *zone)
{
    int sum = 0;
#pragma acc parallel loop reduction(+ : sum) copyin(p[0:1], c[0:1], status[0:1], zone[0:1], linked)
    for (int i = 0; i < 10; i++)
        sum += p->x + point.y + c->number + cell(i) + hue.level + colour + scaled(i) + twice(i) +
               (int)status->st_size + zone->tz_dsttime;
    return sum + stat("", status) + (int)(0 * timezone);
}

static int generated_names(gain_device a, gain__device *b, twice__device *c, scaled_device *d,
                           struct gain_declared *e)
{
    struct local {
        int value;
    } local = {1}, *other = &local;
    struct {
        int value;
    } nameless[2] = {{1}, {2}};
    int sum = 0, program = 2, file_clashing_names = 3;
#pragma acc parallel loop reduction(+ : sum) copyin(b[0:1], c[0:1], d[0:1], e[0:1], other[0:1])
    for (int i = 0; i < 10; i++)
        sum += a.value + b->value + c->value + d->value + e->value + other->value + nameless[i % 2].value +
               program + file_clashing_names + twice(i);
    return sum;
}
struct program {
    int value;
} * program;
static int acc2cuda = 1;
struct file_clashing_names {
    int value;
} file_clashing_names[2];
#pragma acc declare create(file_clashing_names, program)

/* Its kernel is named after it and the line. */
static int f(struct program *p)
{
    int sum = 0;
#line 100
#pragma acc parallel loop reduction(+ : sum) copyin(p[0:1])
    for (int i = 0; i < 10; i++)
        sum += p->value + file_clashing_names[0].value + acc2cuda;
    return sum;
}
struct f_101 {
    int value;
};
typedef int launch_f_101;

int main(void)
{
    static struct stat status;
    static struct timezone zone;
    gain_device one = {1};
    printf("%d\n", as_parameters(&point, &(union cell){7}, (struct colour){3}, &status, &zone));
    printf("%d\n", generated_names(one, &one, &one, &one, &(struct gain_declared){2}));
    printf("%d\n", f(&(struct program){4}) + (struct f_101){1}.value + (launch_f_101)1);
    return 0;
}
