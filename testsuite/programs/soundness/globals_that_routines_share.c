/* A region and its routines see one copy of a global: as a loop's index, a swapped pointer or a struct. */
/* test: also --disable=all */
#include <stdio.h>
#include <stdlib.h>

enum { N = 100 };
static double out[N];

static int step;
static double *now, *next;
static struct {
    double x, y, z;
} place = {1, 2, 3};
#pragma acc declare create(step, now, next) copyin(place)

static int seed = 1, scale = 2;

static void show(const char *name, const double *values)
{
    double total = 0;
    for (int i = 0; i < N; i++)
        total += values[i] * (i % 7 + 1);
    printf("%s: %g\n", name, total);
}

#pragma acc routine seq
static double force(int i)
{
    return 0.5 * step + i;
}

#pragma acc routine seq
static double work_in_steps(int count)
{
    double sum = 0;
    for (step = 0; step < count; step++)
        sum += force(1);
    return sum;
}

static void global_is_an_index(void)
{
#pragma acc kernels
    {
        for (step = 0; step < 5; step++)
            for (int i = 0; i < N; i++)
                out[i] += force(i);
        for (step = 0; step < 3; step++)
            for (int i = 0; i < N; i++)
                out[i] *= 0.5;
    }
    show("region's index", out);
#pragma acc serial
    out[0] = work_in_steps(10);
#pragma acc update self(step)
    printf("routine's index: %g %d\n", out[0], step);
}

#pragma acc routine seq
static void flip(void)
{
    double *kept = now;
    now = next;
    next = kept;
}

static void advance(void)
{
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        next[i] = now[(i + 1) % N] + 1;
}

static void pointers_are_swapped(void)
{
    now = calloc(N, sizeof *now);
    next = calloc(N, sizeof *next);
    for (int i = 0; i < N; i++)
        now[i] = i;
#pragma acc data copy(now[0:N], next[0:N])
    for (int t = 0; t < 4; t++) {
        advance();
#pragma acc serial
        flip();
    }
    show("swapped", now);
    free(now);
    free(next);
}

#pragma acc routine seq
static void push(int axis)
{
    *(axis ? &place.x : &place.y) += 1;
}

static void member_changes_through_its_address(void)
{
#pragma acc serial
    for (int i = 0; i < N; i++) {
        push(i % 2);
        out[i] = place.x + 2 * place.y;
    }
    show("member", out);
}

#pragma acc routine seq
static int draw(int *state)
{
    return *state = (*state * 5 + 3) % 101;
}

#pragma acc routine seq
static double with_seed(int value)
{
    return value + 1000.0 * seed;
}

#pragma acc routine seq
static double scaled(int width, double table[][width], int row, int column)
{
    return scale * table[row][column];
}

static void undeclared_globals_are_passed(int width)
{
#pragma acc serial copy(seed)
    for (int i = 0; i < N; i++)
        out[i] = with_seed(draw(&seed));
    show("read after the arguments", out);
    double table[width][width];
    for (int i = 0; i < N; i++)
        table[i / width][i % width] = i;
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
        out[i] = scaled(width, table, i % width, i / width);
    show("beside an extent", out);
}

static double *front, *back;
#pragma acc declare create(front, back)

static void region_swaps_for_later_regions(void)
{
    front = calloc(N, sizeof *front);
    back = calloc(N, sizeof *back);
    double sum = 0;
#pragma acc enter data copyin(front[0:N], back[0:N])
    for (int t = 0; t < 4; t++) {
#pragma acc parallel loop present(front, back)
        for (int i = 0; i < N; i++)
            back[i] = front[(i + 1) % N] + i;
#pragma acc serial
        {
            double *kept = front;
            front = back;
            back = kept;
        }
    }
#pragma acc parallel loop reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += front[i];
#pragma acc exit data delete(front[0:N], back[0:N])
    printf("swapped by a region: %g\n", sum);
    free(front);
    free(back);
}

static struct {
    double *values;
} settings;

#pragma acc routine seq
static double setting(int which)
{
    return settings.values[which];
}

static void fill(double **values)
{
    *values = calloc(N + 1, sizeof **values);
    for (int i = 0; i <= N; i++)
        (*values)[i] = i;
}

static void argument_changes_only_a_local(void)
{
    fill(&settings.values);
#pragma acc data copyin(settings.values[0:N + 1])
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
        int state = i;
        out[i] = setting(draw(&state));
    }
    show("local state", out);
    free(settings.values);
}

static double *older, *newer;
#pragma acc declare create(older, newer)

static void host_swaps_by_itself(void)
{
    double sum = 0;
    older = calloc(N, sizeof *older);
    newer = calloc(N, sizeof *newer);
#pragma acc data copyin(older[0:N], newer[0:N])
    {
#pragma acc serial present(older[0:N], newer[0:N])
        for (int t = 0; t < 2; t++) {
            newer[t] = older[t] + 1;
            double *kept = older;
            older = newer;
            newer = kept;
        }
        double *kept = older;
        older = newer;
        newer = kept;
#pragma acc parallel loop reduction(+ : sum)
        for (int i = 0; i < N; i++)
            sum += older[i] * (i + 1);
    }
    printf("swapped by the host: %g\n", sum);
    free(older);
    free(newer);
}

int main(void)
{
    global_is_an_index();
    pointers_are_swapped();
    member_changes_through_its_address();
    undeclared_globals_are_passed(10);
    region_swaps_for_later_regions();
    argument_changes_only_a_local();
    host_swaps_by_itself();
}
